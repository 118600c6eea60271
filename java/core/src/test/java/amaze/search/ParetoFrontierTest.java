package amaze.search;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.search.ParetoFrontier.Point;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ParetoFrontierTest {
  @Test
  void aGainThatIsMostlyRiskDoesNotShutOutASaferConfiguration() {
    Score risky = new Score(1, 9, 10, 1);
    Score safe = new Score(7, 8, 20, 1);
    ParetoFrontier tolerant = new ParetoFrontier(Matrices.NOTHING, 8);
    ParetoFrontier strict = new ParetoFrontier(Matrices.NOTHING, 1);
    for (Score score : List.of(risky, safe)) {
      tolerant.offer(new Point(new BitSet(), score));
      strict.offer(new Point(new BitSet(), score));
    }

    assertThat(tolerant.answer(20).score()).isEqualTo(risky);
    assertThat(strict.answer(20).score()).isEqualTo(safe);
  }

  /** Configurations of any size arrive in any order, while the budgets are settled one by one. */
  @Property(seed = "1", tries = 300)
  void eachAnswerFollowsTheDefinitionAndStaysOnceSettled(@ForAll long seed) {
    Random random = new Random(seed);
    ParetoFrontier frontier = new ParetoFrontier(Matrices.NOTHING, Double.POSITIVE_INFINITY);
    List<Score> offered = new ArrayList<>(List.of(Matrices.NOTHING.score()));
    List<Score> expected = new ArrayList<>(offered);
    for (int end = 10; end <= 40; end += 10) {
      frontier.settle(end - 10);
      for (int i = 0; i < 12; i++) {
        int bytes = random.nextInt(1, end + 5);
        double predicted = bytes + random.nextDouble(15);
        Score score = new Score(predicted - random.nextDouble(15), predicted, bytes, 1);
        offered.add(score);
        frontier.offer(new Point(new BitSet(), score));
        assertThat(frontier.wouldTake(score)).isFalse();
      }
      while (expected.size() <= end) {
        double promised = expected.get(expected.size() - 1).predicted();
        expected.add(
            offered.stream()
                .filter(score -> score.bytes() <= expected.size() && score.predicted() >= promised)
                .max(Comparator.comparingDouble(Score::objective))
                .orElseThrow());
      }
      for (int budget = 0; budget <= end; budget++) {
        assertThat(frontier.answer(budget).score()).isEqualTo(expected.get(budget));
      }
    }
  }
}
