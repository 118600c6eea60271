package amaze.drift.perturb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/**
 * The slots to perturb, which a search can add one at a time. Each has a number that picks among
 * the slot's legal tokens, whichever they turn out to be.
 */
public final class PerturbationPlan {
  private final ReferenceTree tree;
  private final Constraint constraint;
  private final int epsilon;
  private final List<Slot> open;
  private final Map<Slot, Integer> picks;

  private PerturbationPlan(
      ReferenceTree tree,
      Constraint constraint,
      int epsilon,
      List<Slot> open,
      Map<Slot, Integer> picks) {
    this.tree = tree;
    this.constraint = constraint;
    this.epsilon = epsilon;
    this.open = open;
    this.picks = picks;
  }

  /** The plan that changes nothing. */
  public static PerturbationPlan none(ReferenceTree tree, Constraint constraint, int epsilon) {
    List<Slot> open = new ArrayList<>();
    for (ReferenceTreeCursor walk = tree.walk(constraint, epsilon); !walk.isDone(); walk.keep()) {
      open.add(walk.slot());
    }
    return new PerturbationPlan(tree, constraint, epsilon, open, Map.of());
  }

  /** How many slots the constraint lets change. */
  public int openSlots() {
    return open.size();
  }

  /** With a random token for one more random slot. */
  public PerturbationPlan andOneMore(Random random) {
    if (open.isEmpty()) {
      return this;
    }
    Map<Slot, Integer> more = new HashMap<>(picks);
    more.put(open.get(random.nextInt(open.size())), random.nextInt(Integer.MAX_VALUE));
    return new PerturbationPlan(tree, constraint, epsilon, open, more);
  }

  /**
   * The paper's Random: it picks as many slots as there may be edits. It drops a pick that would
   * push an earlier one out, so that the end of a statement drifts as much as its start.
   */
  public PerturbationPlan drawn(Random random) {
    PerturbationPlan perturbation = this;
    for (int i = 0; i < epsilon; i++) {
      PerturbationPlan more = perturbation.andOneMore(random);
      perturbation =
          more.walk(Integer.MAX_VALUE, (walk, change) -> {}).distance() <= epsilon
              ? more
              : perturbation;
    }
    return perturbation;
  }

  public Perturbed result() {
    return replay((walk, change) -> {});
  }

  /** Shows each decision before it is made. A slot that stays has no change. */
  public Perturbed replay(BiConsumer<ReferenceTreeCursor, Optional<TokenEdit>> witness) {
    return walk(epsilon, witness);
  }

  private Perturbed walk(int edits, BiConsumer<ReferenceTreeCursor, Optional<TokenEdit>> witness) {
    ReferenceTreeCursor walk = tree.walk(constraint, edits);
    int last = 0;
    while (!walk.isDone()) {
      boolean stays = walk.mayKeep() && !picks.containsKey(walk.slot());
      // A slot that an earlier change has forced takes its pick from that change's.
      last =
          stays
              ? last
              : picks.getOrDefault(
                  walk.slot(), new SplittableRandom(last).nextInt(Integer.MAX_VALUE));
      Optional<TokenEdit> change =
          stays ? Optional.empty() : Optional.of(walk.changes().get(last % walk.changes().size()));
      witness.accept(walk, change);
      change.ifPresentOrElse(walk::take, walk::keep);
    }
    return walk.result();
  }
}
