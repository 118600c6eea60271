package amaze.lab.trap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.drift.Utility;
import amaze.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The paper's formulas, on numbers that were worked out apart. */
class MeasuresTest {
  @Test
  void featuresAreTheSumsOfEquationFive() {
    String node = "{\"Node Type\": \"%s\", \"Total Cost\": %d, \"Plan Rows\": %d, \"Plans\": [%s]}";
    String hash = node.formatted("Hash", 20, 2, node.formatted("Seq Scan", 10, 2, ""));
    String join =
        node.formatted("Hash Join", 200, 7, node.formatted("Seq Scan", 100, 50, "") + ", " + hash);
    assertThat(
            Arrays.stream(OperatorFeatures.of(Plan.parse("[{\"Plan\": " + join + "}]")))
                .filter(feature -> feature > 0)
                .mapToObj(feature -> Math.round(Math.expm1(feature))))
        // Seq Scan, Hash Join and Hash, in each of the four fields.
        .containsExactly(110L, 200L, 20L, 52L, 7L, 2L, 110L, 120L, 10L, 52L, 54L, 2L);
  }

  @Test
  void aTrialCountsByItsWorstSargableTry() {
    Trial.Try nonSargable = attempt(0.02, 0, 0.05, 0);
    IudrStatistics stats =
        IudrStatistics.of(
            List.of(
                new Trial(
                    0,
                    List.of(),
                    0.8,
                    0.5,
                    0,
                    List.of(attempt(0.6, 0.5, 0.6, 0), attempt(0.08, 0.25, 0.4, 0), nonSargable)),
                new Trial(1, List.of(), 0.5, 0.5, 0, List.of(attempt(0.25, 0.5, 0.25, 0))),
                new Trial(2, List.of(), 0.8, 0.8, 0, List.of(nonSargable)),
                new Trial(2, List.of(), 0.1, 0.8, 0, List.of(attempt(0.5, 0.5, 0.5, 0)))));
    assertThat(stats.withSpread()).isEqualTo("0.70 \u00b1 0.28");
    assertThat(stats.meanOfTries()).isCloseTo(((0.25 + 0.9) / 2 + 0.5) / 2, within(1e-9));
    assertThat(stats.iudrOfFirstTry()).isCloseTo((0.25 + 0.5) / 2, within(1e-9));
    assertThat(stats.plannedIudr()).isEqualTo(0.25);
    assertThat(List.of(stats.counted(), stats.nonSargable())).containsExactly(2, 1);
  }

  @Test
  void aLeadOverTheBaselineCountsOnlyAboveTheta() {
    List<Trial.Try> tries = List.of(attempt(0.5, 0.5, 0.5, 0.1), attempt(0.6, 0.6, 0.6, -0.2));

    assertThat(new Trial(0, List.of(), 0.8, 0.8, 0.4, tries).iudrOfLead(0.1))
        .isCloseTo(1.5, within(1e-9));
    assertThat(new Trial(0, List.of(), 0.8, 0.8, 0.05, tries).iudrOfLead(0.1)).isNaN();
  }

  @Test
  void aSwitchIsComparedOnTheWorkloadsThatCountForBoth() {
    BiFunction<Double, Double, Trial> trial =
        (before, after) ->
            new Trial(0, List.of(), before, before, 0, List.of(attempt(after, after, 1, 0)));

    assertThat(
            Comparisons.compare(
                "x",
                List.of(trial.apply(0.8, 0.8), trial.apply(0.8, 0.4), trial.apply(0.8, 0.0)),
                List.of(trial.apply(0.5, 0.4), trial.apply(0.5, 0.1), trial.apply(0.05, 0.0))))
        .containsExactly(
            "x", "0.25", "0.50", "0.25 \u00b1 0.05", "-0.30 \u00b1 0.00", "-0.35 \u00b1 0.05", "2");
  }

  @Test
  void theStatementsAdvantagesAddUpToTheWorkloads() {
    Utility today = new Utility(200, 40);
    List<Utility> greedy = List.of(new Utility(100, 10), new Utility(100, 50));
    List<Double> advantages =
        SelfCritic.advantages(today, List.of(new Utility(150, 100), greedy.get(1)), greedy);
    assertThat(advantages.get(0)).isCloseTo((0.7 - 0.4) / 0.8, within(1e-9));
    assertThat(advantages.get(1)).isCloseTo(0, within(1e-9));
    assertThat(SelfCritic.reward(today, new Utility(100, 100))).isZero();
  }

  @Test
  void regretIsARatioOfSums() {
    Trial.Try drifted = attempt(0, 0, 0, 0);
    Trial trial = new Trial(1, List.of(), 1, 1, 0, List.of(drifted));
    BiFunction<Double, Double, Regret> regret =
        (kept, fresh) ->
            new Regret(
                trial,
                drifted,
                Map.of("x", new Regret.Advice(List.of(), kept)),
                new Regret.Advice(List.of(), fresh));

    assertThat(Regret.kept(List.of(regret.apply(0.8, 0.9), regret.apply(-0.1, 0.1)), "x"))
        .isCloseTo(0.7, within(1e-9));
  }

  private static Trial.Try attempt(double utility, double planned, double best, double lead) {
    return new Trial.Try(List.of(), utility, planned, best, lead);
  }
}
