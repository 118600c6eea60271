package amaze.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.indicator.ClassifierHead;
import amaze.indicator.Encoder;
import amaze.indicator.Features;
import amaze.indicator.Layer;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.ModelFile;
import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class TrainingTest {
  private static List<Query> queries;

  @BeforeAll
  static void read() throws IOException {
    Measurements measurements = new Measurements();
    new CommandLine(measurements).parseArgs("--measurements", "measurements.jsonl.gz");
    queries = measurements.queries();
  }

  @Test
  void gradientsAreThoseOfTheLoss() {
    Random random = new Random(1);
    Encoder encoder = Encoder.of(Features.OF_A_NODE, (in, out) -> Layer.random(in, out, random));
    ClassifierHead head = ClassifierHead.of((in, out) -> Layer.random(in, out, random));
    MeasuredPlanPair outcome =
        Query.outcomes(queries).stream()
            .filter(each -> each.after().nodes().size() > 8)
            .findFirst()
            .orElseThrow();
    EncoderInput tree = NodeFeatureSet.SHIPPED.tree(outcome.after(), outcome.before());
    double[] change = outcome.change();
    Supplier<double[]> input =
        () ->
            ClassifierHead.input(
                new double[Encoder.WIDTH],
                tree.through(encoder).root(),
                change,
                new double[RatioDistribution.CLASSES]);

    Gradients gradients = new Gradients();
    double[] byInput = gradients.through(head, input.get(), outcome.ratio());
    gradients.through(encoder, tree.through(encoder), tree, Arrays.copyOf(byInput, Encoder.WIDTH));

    for (Layer layer : RegressionIndicator.layers(encoder, head)) {
      assertThat(Arrays.stream(gradients.of(layer)))
          .anyMatch(gradient -> Math.abs(gradient) > 1e-5);
      for (int i = 0; i < layer.weights().length; i++) {
        double loss = head.odds(input.get()).logLoss(outcome.ratio());
        layer.weights()[i] += 1e-7;
        double slope = (head.odds(input.get()).logLoss(outcome.ratio()) - loss) / 1e-7;
        layer.weights()[i] -= 1e-7;
        assertThat(gradients.of(layer)[i]).isCloseTo(slope, within(1e-5));
      }
    }
  }

  @Test
  void aModelTellsRegressionsInADatabaseThatItHasNotSeen() {
    Fold fold = Fold.of("tpcds", NodeFeatureSet.SHIPPED, queries, 1);
    assertThat(Scored.auc(fold.slower()))
        .isGreaterThan(0.8)
        .isGreaterThan(Scored.auc(fold.slowerBy(MeasuredPlanPair::promised)));
  }

  /** Fails if the features have changed and the model was not trained again. */
  @Test
  void theShippedModelFitsTheMeasurements() {
    RegressionIndicator shipped = ModelFile.shipped();
    List<Scored> scores =
        Query.outcomes(queries).stream()
            .map(
                each ->
                    new Scored(
                        shipped.against(each.before()).odds(each.after(), each.promised()).slower(),
                        each.isSlower()))
            .toList();

    assertThat(Scored.auc(scores)).isGreaterThan(0.85);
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
