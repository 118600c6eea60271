package amaze.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.ModelFile;
import amaze.indicator.RegressionIndicator;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class TrainingTest {
  private static List<Query> queries;

  @BeforeAll
  static void read() throws IOException {
    Measurements measurements = new Measurements();
    new CommandLine(measurements).parseArgs("--measurements", "measurements.jsonl.gz");
    queries = measurements.queries().stream().filter(query -> !query.isOnlyReported()).toList();
  }

  @Test
  void aModelTellsRegressionsInADatabaseThatItHasNotSeen() {
    Fold fold = Fold.of("shop", queries);
    assertThat(Scored.auc(fold.slower(fold.model())))
        .isGreaterThan(0.88)
        .isGreaterThan(Scored.auc(fold.slower(any -> true, MeasuredPlanPair::promised)));
  }

  /** Fails if the features have changed and the model was not trained again. */
  @Test
  void theShippedModelFitsTheMeasurements() {
    RegressionIndicator shipped = ModelFile.shipped();
    List<Scored> scores =
        Query.outcomes(queries).stream()
            .map(each -> new Scored(shipped.odds(each).slower(), each.isSlower()))
            .toList();

    assertThat(Scored.auc(scores)).isGreaterThan(0.95);
    assertThat(scores.stream().mapToDouble(Scored::score).average().orElseThrow())
        .isCloseTo(Scored.share(scores), within(0.015));
  }

  @Test
  void aTieCountsHalfInTheArea() {
    assertThat(
            Scored.auc(
                List.of(
                    new Scored(0.9, true),
                    new Scored(0.5, true),
                    new Scored(0.5, false),
                    new Scored(0.1, false))))
        .isEqualTo(0.875);
  }
}
