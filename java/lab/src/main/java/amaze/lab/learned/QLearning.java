package amaze.lab.learned;

import ai.djl.ndarray.NDArray;
import amaze.lab.SeededRandom;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deep Q-learning with a dueling network and a double estimate, as in Stable Baselines, which
 * TRAP's authors use for DQN and DRLindex. The replay is uniform, where Lan et al. also have a
 * prioritised one. It is not part of a checkpoint, so a training that was resumed ends with other
 * weights.
 */
final class QLearning implements Learner {
  private static final int MEMORY = 50_000;
  private static final int BATCH = 128;
  private static final int MOVES_TO_AN_UPDATE = 24;

  /** The chance of a random move falls from 1 to the least within this share of the training. */
  private static final double EXPLORING = 0.3;

  private static final double LEAST_EXPLORATION = 0.1;

  private record Experience(Transition transition, Optional<Transition> next) {}

  private final Networks networks;
  private final List<Experience> memory = new ArrayList<>();

  QLearning(Networks networks) {
    this.networks = networks;
  }

  @Override
  public int explore(float[] scores, BitSet legal, double progress, Random random) {
    return random.nextDouble() < Math.max(LEAST_EXPLORATION, 1 - progress / EXPLORING)
        ? ActionSamplers.any(legal, random)
        : ActionSamplers.best(scores, legal);
  }

  @Override
  public void learn(List<List<Transition>> episodes, double progress, Random random) {
    int before = memory.size();
    for (List<Transition> episode : episodes) {
      for (int i = 0; i < episode.size(); i++) {
        memory.add(new Experience(episode.get(i), episode.stream().skip(i + 1).findFirst()));
      }
    }
    int updates = 1 + (memory.size() - before) / MOVES_TO_AN_UPDATE;
    memory.subList(0, Math.max(0, memory.size() - MEMORY)).clear();
    try (Networks frozen = networks.copy()) {
      for (int i = 0; i < updates; i++) {
        update(
            Stream.generate(() -> SeededRandom.of(memory, random)).limit(BATCH).toList(), frozen);
      }
    }
  }

  private void update(List<Experience> batch, Networks frozen) {
    List<Transition> later =
        batch.stream().map(each -> each.next().orElse(each.transition())).toList();
    List<float[]> scores = networks.scores(Transition.states(later));
    List<Integer> places = IntStream.range(0, batch.size()).boxed().toList();
    List<Integer> best =
        places.stream().map(i -> ActionSamplers.best(scores.get(i), later.get(i).legal())).toList();
    float[] ahead = frozen.weights().use(tensors -> worth(tensors, later, best).toFloatArray());
    List<Transition> transitions = batch.stream().map(Experience::transition).toList();
    ToDoubleFunction<Integer> aim =
        i ->
            transitions.get(i).reward()
                + (batch.get(i).next().isPresent() ? RlAdvisorSpec.GAMMA * ahead[i] : 0);
    networks
        .weights()
        .descend(
            tensors -> {
              NDArray worth =
                  worth(tensors, transitions, transitions.stream().map(Transition::move).toList());
              return worth.sub(Perceptron.column(worth, places, aim)).square().mean();
            });
  }

  /**
   * Of one move at each transition: the state's value, and the move's lead over the mean legal one.
   */
  private NDArray worth(
      Map<String, NDArray> tensors, List<Transition> transitions, List<Integer> moves) {
    NDArray scores = Networks.ACTOR.apply(tensors, Transition.states(transitions));
    List<float[]> leads = new ArrayList<>();
    for (int i = 0; i < transitions.size(); i++) {
      BitSet legal = transitions.get(i).legal();
      leads.add(ActionSamplers.row(networks.moves(), legal, -1f / legal.cardinality(), 0));
      leads.get(i)[moves.get(i)]++;
    }
    return scores
        .mul(Perceptron.matrix(scores, leads, row -> row))
        .sum(new int[] {1}, true)
        .add(Networks.CRITIC.apply(tensors, Transition.states(transitions)));
  }
}
