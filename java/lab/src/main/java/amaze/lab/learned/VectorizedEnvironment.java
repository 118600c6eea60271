package amaze.lab.learned;

import ai.djl.ndarray.NDManager;
import amaze.baseline.Episode;
import amaze.index.Index;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Plays episodes by one variant's rules, many side by side, since a network is best asked in bulk.
 */
final class VectorizedEnvironment {
  /** As in SWIRL's configuration. */
  private static final int MOST_MOVES = 200;

  /** Later moves only fill the budget up, and teach little. */
  private static final int MOST_MOVES_IN_TRAINING = 20;

  /** Picks among the legal moves, from the scores of all. */
  interface Picker {
    int pick(float[] scores, BitSet legal);
  }

  /** One episode as far as it has got. */
  static final class Rollout {
    private final List<Integer> open;
    private final List<Transition> transitions = new ArrayList<>();
    private Episode state;
    private BitSet legal = new BitSet();

    private Rollout(Episode start, List<Integer> open) {
      state = start;
      this.open = open;
    }

    Episode end() {
      return state;
    }

    List<Transition> transitions() {
      return transitions;
    }
  }

  private final AdvisorVariant variant;
  private final TrainingProblem problem;
  private final ObservationEncoder encoder;
  private final List<Index> moves = new ArrayList<>();

  VectorizedEnvironment(
      AdvisorVariant variant,
      TrainingProblem problem,
      List<Index> singles,
      OperatorEmbeddings embeddings) {
    this.variant = variant;
    this.problem = problem;
    encoder = new ObservationEncoder(problem, singles, embeddings);
    moves.addAll(singles);
    for (Index first : variant.spec().width() > 1 ? singles : List.<Index>of()) {
      singles.stream()
          .filter(second -> second.table().equals(first.table()) && !second.equals(first))
          .forEach(
              second ->
                  moves.add(
                      Index.on(first.table(), first.columns().get(0), second.columns().get(0))));
    }
  }

  /** Networks of the size that this environment needs, which know nothing yet. */
  Networks networks(NDManager manager, Random random) {
    return new Networks(manager, encoder.width(), moves.size(), random);
  }

  /** With the best move each time, until none is left, and with exact costs. */
  List<Rollout> rollOutGreedily(List<Episode> starts, Networks networks) {
    return rollout(starts, networks, ActionSamplers::best, false);
  }

  /** In training, costs are {@link Episode#approximatelyWith approximate}. */
  List<Rollout> rollout(List<Episode> starts, Networks networks, Picker picker, boolean training) {
    List<Rollout> all = starts.stream().map(start -> new Rollout(start, open(start))).toList();
    List<Rollout> going = new ArrayList<>(all);
    for (int count = 0; count < (training ? MOST_MOVES_IN_TRAINING : MOST_MOVES); count++) {
      going.forEach(rollout -> rollout.legal = legal(rollout));
      going.removeIf(rollout -> rollout.legal.isEmpty());
      if (going.isEmpty()) {
        break;
      }
      List<float[]> states = going.stream().map(rollout -> encoder.of(rollout.state)).toList();
      List<float[]> scores = networks.scores(states);
      for (int i = 0; i < going.size(); i++) {
        Rollout rollout = going.get(i);
        int move = picker.pick(scores.get(i), rollout.legal);
        Episode before = rollout.state;
        rollout.state =
            training ? before.approximatelyWith(moves.get(move)) : before.with(moves.get(move));
        // An advisor that sees no plans needs no planner call to advise.
        double reward = training ? variant.spec().reward(before, rollout.state, problem) : 0;
        rollout.transitions.add(new Transition(states.get(i), rollout.legal, move, reward));
      }
    }
    return all;
  }

  private List<Integer> open(Episode start) {
    Predicate<Index> relevant =
        variant.prunes() ? variant.spec().relevant(start.queries(), problem) : any -> true;
    Set<Index> admitted = new HashSet<>(start.admitted(moves.stream().filter(relevant).toList()));
    return IntStream.range(0, moves.size())
        .filter(move -> admitted.contains(moves.get(move)))
        .boxed()
        .toList();
  }

  private BitSet legal(Rollout rollout) {
    BitSet legal = new BitSet();
    for (int move : rollout.open) {
      Index index = moves.get(move);
      legal.set(
          move,
          (!variant.prunes() || variant.spec().permits(rollout.state, index))
              && rollout.state.allows(index));
    }
    return legal;
  }
}
