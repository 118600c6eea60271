package amaze.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.plan.Sketch;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class IndicatorTest {
  private static final Indicator SHIPPED = ModelFile.shipped();

  @Test
  void aSearchForAFewRowsIsSafeAndKeepsItsSaving() {
    Outcome few = Sketches.outcome(10, 0);
    Caution caution = new Caution(SHIPPED, few.before());
    assertThat(caution.odds(few.after(), few.promised()).slower()).isLessThan(0.03);
    assertThat(caution.discounted(few.after(), few.promised())).isEqualTo(few.promised());
  }

  @Test
  void chancesFollowTheClasses() {
    Odds odds = new Odds(new double[] {0.1, 0.1, 0.1, 0.2, 0.2, 0.2, 0.1});
    assertThat(odds.slower()).isCloseTo(0.3, within(1e-9));
    assertThat(odds.fallsShort(0.1)).isCloseTo(0.7, within(1e-9));
    assertThat(odds.above(1)).isCloseTo(0.4, within(1e-9));
    assertThat(Stream.of(0.0, 1.0, 1.2, 1.21, 1e9).map(Odds::classOf))
        .containsExactly(0, 4, 4, 5, 6);
  }

  @Property(tries = 300, seed = "1")
  void anyStoredFiguresGiveAChanceAndNeverRaiseASaving(@ForAll @Size(25) List<Double> figures) {
    Sketch before = stored(figures.subList(0, 12));
    Sketch after = stored(figures.subList(12, 24));
    double promised = Sketch.figure(figures.get(24));
    Caution caution = new Caution(SHIPPED, before);
    assertThat(caution.odds(after, promised).slower()).isBetween(0.0, 1.0);
    assertThat(caution.discounted(after, promised)).isFinite().isGreaterThanOrEqualTo(promised);
    assertThat(Sketch.read(after.json()).orElseThrow().json()).isEqualTo(after.json());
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
        .allMatch(json -> Sketch.read(Json.parse(json)).isEmpty());
  }

  private static Sketch stored(List<Double> figures) {
    ObjectNode json = Json.object();
    ArrayNode node = json.putArray("nodes").addArray().add(0).add("Index Scan").add(127).add(2);
    figures.subList(0, 7).forEach(node::add);
    figures.subList(7, 12).forEach(node.addArray().add("t").add("a")::add);
    return Sketch.read(json).orElseThrow();
  }
}
