package amaze.lab.learned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDManager;
import amaze.lab.Torch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * On an episode of one move, which pays if it is the one that the state names. Move 2 is never
 * legal.
 */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = "amd64",
    disabledReason = "the native libraries are for Linux on x86-64")
class LearnerTest {
  private static final List<float[]> STATES = List.of(new float[] {1, 0}, new float[] {0, 1});
  private static final BitSet LEGAL = BitSet.valueOf(new long[] {0b011});

  private final NDManager manager = Torch.open(Path.of("target/djl"));
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    manager.close();
  }

  @Test
  void bothWaysLearnWhatPaysInEachState() {
    for (int paying : List.of(0, 1)) {
      assertThat(bestMoves(trained(Ppo::new, paying, 1))).containsExactly(paying, 1 - paying);
      assertThat(bestMoves(trained(QLearning::new, paying, 1))).containsExactly(paying, 1 - paying);
    }
  }

  @Test
  void transferTeachesWithoutAnyReward() {
    for (int paying : List.of(0, 1)) {
      List<Networks> sources = List.of(trained(Ppo::new, paying, 1));
      Networks student =
          trained(networks -> new Transfer(networks, sources, manager, random), 0, 0);

      assertThat(bestMoves(student)).containsExactly(paying, 1 - paying);
    }
  }

  @Test
  void anAdvantageLooksAheadWithinItsOwnEpisode() {
    List<List<Transition>> episodes =
        List.of(List.of(transition(0, 0, 1), transition(0, 0, 4)), List.of(transition(0, 0, 8)));

    assertThat(Ppo.advantages(episodes, new float[] {1, 2, 3}))
        .containsExactly(new double[] {(1 + 0.5 * 2 - 1) + 0.5 * 0.95 * 2, 2, 5}, within(1e-9));
  }

  private Networks trained(Function<Networks, Learner> way, int payingFirst, double pay) {
    Networks networks = new Networks(manager, 2, 3, random);
    try (Learner learner = way.apply(networks)) {
      for (int round = 0; round < 4; round++) {
        List<float[]> scores = networks.scores(STATES);
        List<List<Transition>> episodes = new ArrayList<>();
        for (int i = 0; i < 96; i++) {
          int move = learner.explore(scores.get(i % 2), LEGAL, 0, random);
          assertThat(move).isLessThan(2);
          episodes.add(List.of(transition(i % 2, move, move == (payingFirst + i) % 2 ? pay : 0)));
        }
        learner.learn(episodes, 0, random);
      }
    }
    return networks;
  }

  private static Transition transition(int state, int move, double reward) {
    return new Transition(STATES.get(state), LEGAL, move, reward);
  }

  private static List<Integer> bestMoves(Networks networks) {
    return networks.scores(STATES).stream()
        .map(scores -> ActionSamplers.best(scores, LEGAL))
        .toList();
  }
}
