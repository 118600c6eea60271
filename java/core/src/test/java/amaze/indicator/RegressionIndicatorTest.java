package amaze.indicator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.plan.PlanFeatures;
import amaze.search.RiskPolicy;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RegressionIndicatorTest {
  private static final RegressionIndicator SHIPPED = ModelFile.shipped();

  @Test
  void aSearchForAFewRowsIsSafeAndKeepsItsSaving() {
    MeasuredPlanPair few = SamplePlanFeatures.outcome(10, 0);
    RatioDistribution score = SHIPPED.against(few.before()).odds(few.after(), few.promised());
    assertThat(score.slower()).isLessThan(0.03);
    assertThat(RiskPolicy.penalty(score)).isZero();
  }

  @Test
  void chancesFollowTheClasses() {
    RatioDistribution distribution =
        new RatioDistribution(new double[] {0.1, 0.1, 0.1, 0.2, 0.2, 0.2, 0.1});
    assertThat(distribution.slower()).isCloseTo(0.3, within(1e-9));
    assertThat(distribution.fallsShort(0.1)).isCloseTo(0.7, within(1e-9));
    assertThat(distribution.above(1)).isCloseTo(0.4, within(1e-9));
    assertThat(Stream.of(0.0, 1.0, 1.2, 1.21, 1e9).map(RatioDistribution::classOf))
        .containsExactly(0, 4, 4, 5, 6);
  }

  @Property(tries = 300, seed = "1")
  void anyStoredFiguresGiveAChanceAndNeverRaiseASaving(@ForAll @Size(41) List<Double> figures) {
    PlanFeatures before = stored(figures.subList(0, 20));
    PlanFeatures after = stored(figures.subList(20, 40));
    double promised = PlanFeatures.figure(figures.get(40));
    RatioDistribution score = SHIPPED.against(before).odds(after, promised);
    assertThat(score.slower()).isBetween(0.0, 1.0);
    assertThat(RiskPolicy.penalty(score)).isBetween(0.0, 1.0);
    assertThat(PlanFeatures.read(after.json()).orElseThrow().json()).isEqualTo(after.json());
  }

  @Test
  void whatIsNoTreeIsNoSketch() {
    assertThat(
            Stream.of(
                "null",
                "{}",
                "{\"nodes\": [[1]]}",
                "{\"nodes\": [[0], [0]]}",
                "{\"nodes\": [[0], [2]]}"))
        .allMatch(json -> PlanFeatures.read(Json.parse(json)).isEmpty());
  }

  private static PlanFeatures stored(List<Double> figures) {
    ObjectNode json = Json.object();
    ArrayNode node = json.putArray("nodes").addArray().add(0).add("Index Scan").add(127).add(2);
    figures.subList(0, 7).forEach(node::add);
    figures.subList(7, 20).forEach(node.addArray().add("t").add("a")::add);
    return PlanFeatures.read(json).orElseThrow();
  }
}
