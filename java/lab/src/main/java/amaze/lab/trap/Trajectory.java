package amaze.lab.trap;

import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ReferenceTreeCursor;
import amaze.drift.perturb.TokenEdit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The decisions that have made one perturbed statement. */
final class Trajectory {
  /**
   * A new decoder changes about this many slots, so that it does not spend all edits on the first.
   */
  private static final double FIRST_CHANGES = 3;

  private final Vocabulary vocabulary;
  private final int[] statement;
  private final double oddsOfKeeping;
  private final List<Decision> decisions = new ArrayList<>();
  private final List<Integer> chosen = new ArrayList<>();
  private int previous = Vocabulary.KEEP;

  Trajectory(Vocabulary vocabulary, ReferenceTree tree, Constraint constraint, int epsilon) {
    oddsOfKeeping =
        Math.max(
            1, PerturbationPlan.none(tree, constraint, epsilon).openSlots() / FIRST_CHANGES - 1);
    this.vocabulary = vocabulary;
    statement = vocabulary.numbers(tree);
  }

  int[] statement() {
    return statement;
  }

  Decision facing(ReferenceTreeCursor walk) {
    Map<Integer, Float> mask = new TreeMap<>();
    walk.changes().forEach(change -> mask.put(vocabulary.number(change.word()), 0f));
    if (walk.mayKeep()) {
      mask.put(Vocabulary.KEEP, (float) Math.log(oddsOfKeeping * mask.size()));
    }
    return new Decision(previous, vocabulary.number(walk.slot().word()), mask);
  }

  void add(Decision decision, Optional<TokenEdit> change) {
    decisions.add(decision);
    chosen.add(change.map(TokenEdit::word).map(vocabulary::number).orElse(Vocabulary.KEEP));
    previous = change.isPresent() ? chosen.get(chosen.size() - 1) : decision.slot();
  }

  int length() {
    return decisions.size();
  }

  Decision decision(int step) {
    return step < length() ? decisions.get(step) : Decision.IDLE;
  }

  int chosen(int step) {
    return chosen.get(step);
  }
}
