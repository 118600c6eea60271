package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.catalog.Bytes;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class ReportTest {
  private static final long MB = 1 << 20;

  @Test
  void scoresAsThePaperDoes() {
    Score score = Score.of(measured(0, 10, 1, 0.1, 5), measured(4 * MB, 2, 1.5, 0.15, 4.45));

    assertThat(score.seconds()).isCloseTo(8.1, within(1e-9));
    assertThat(score.improvementPct()).isCloseTo(100 * 8 / 16.1, within(1e-9));
    assertThat(score.benefitToCost()).isCloseTo(2, within(1e-9));
    assertThat(score.regressed()).isEqualTo(Map.of("q1", 1.5));
  }

  @Test
  void callsWeighTimesCostsAndRegressions() {
    BiFunction<Double, Double, Measurement> workload =
        (report, write) ->
            new Measurement(
                Map.of(
                    "report",
                        new Measurement.Query(1000 * report, new Timed(report, false, null), 1),
                    "write", new Measurement.Query(1, new Timed(write, false, null), 2000)),
                Map.of(),
                null);

    Score score = Score.of(workload.apply(2.0, 0.001), workload.apply(1.0, 0.002));

    assertThat(score.seconds()).isCloseTo(5, within(1e-9));
    assertThat(score.improvementPct()).isCloseTo(-25, within(1e-9));
    assertThat(score.plannerSavingPct()).isCloseTo(25, within(1e-9));
    assertThat(score.regressed()).containsOnlyKeys("write");
  }

  @Test
  void aQueryIsSkippedOnlyIfItFailsWithoutTheSet() {
    Measurement fails =
        new Measurement(
            Map.of("q0", new Measurement.Query(0, new Timed(20, false, "no"), 1)), Map.of(), null);

    assertThat(Score.of(fails, measured(0, 1)).seconds()).isZero();
    assertThat(Score.of(measured(0, 1), fails).seconds()).isEqualTo(20);
    assertThat(Score.of(measured(0, 1), fails).plannerSavingPct()).isZero();
  }

  @Test
  void theWorstSizeErrorIsOfBtreesAndKeepsItsSign() {
    Map<String, Measurement.Built> built =
        Map.of(
            "CREATE INDEX ON t (a)", new Measurement.Built(100, true),
            "CREATE INDEX ON t (b)", new Measurement.Built(100, true),
            "CREATE INDEX ON t USING gin (c)", new Measurement.Built(100, false));
    List<Advice.Item> items =
        List.of(
            new Advice.Item("CREATE INDEX x ON t (a);", 110L, null),
            new Advice.Item("CREATE INDEX y ON t (b);", 80L, null),
            new Advice.Item("CREATE INDEX z ON t USING gin (c);", 900L, null));

    Row row =
        Row.of(
            new Advice("mine", "2%", items, null, null),
            new Bytes(299),
            Optional.of(new Measurement(Map.of(), built, null)),
            Optional.empty(),
            Optional.empty());

    assertThat(row.worstSizeErrorPct()).isEqualTo(-20);
    assertThat(row.overBudget()).isTrue();
    assertThat(Summary.of(List.of(row)).findings())
        .containsExactly("The set of mine at 2% is over its budget");
  }

  @Test
  void peersAreThePublishedBaselinesAndFiles() {
    Summary summary =
        Summary.of(
            List.of(
                row("amaze", "2%", 2, 1),
                row("amaze+recorded", "2%", 6, 1),
                row("extend", "2%", 8, 4),
                row("extend+sizes", "2%", 1, 4),
                row("amaze", "10%", 4, 1),
                row("drop", "10%", 5, 9),
                row("mine (file)", "10%", 4, 0),
                row("amaze", "20%", 3, 1)));

    assertThat(lines(summary, "amaze"))
        .extracting(Summary.Line::published)
        .containsExactly(
            new Summary.Match("extend", 0.25, 0),
            new Summary.Match("mine (file)", 1, 0),
            null,
            new Summary.Match(null, 0.5, 0));
    Summary.Line all = lines(summary, "amaze").get(3);
    assertThat(all.trueSizes()).isEqualTo(new Summary.Match(null, 2, 0));
    assertThat(all.adviceRatio()).isCloseTo(0.25, within(1e-9));
    assertThat(all.savingShare()).isNull();
    assertThat(lines(summary, "amaze+recorded").get(1).savingShare()).isCloseTo(0.5, within(1e-9));
    assertThat(summary.findings())
        .containsExactly(
            "amaze at 2% is 100% behind extend+sizes",
            "amaze+recorded at 2% is 500% behind extend+sizes");
  }

  @Test
  void sumsRegressionsAndKeepsTheWorstPromise() {
    Summary summary =
        Summary.of(
            List.of(
                row("amaze", "2%", 13, 1),
                row("extend", "2%", 12.5, 1),
                row("amaze", "10%", 15, 1),
                row("extend", "10%", 10, 1)));

    Summary.Line all = lines(summary, "amaze").get(2);
    assertThat(all.regressed()).isEqualTo(2);
    assertThat(all.published()).extracting(Summary.Match::regressed).isEqualTo(1);
    assertThat(all.overPromise()).isCloseTo(50, within(1e-9));
    assertThat(summary.findings()).containsExactly("amaze at 10% is 50% behind extend");
  }

  @Test
  void comparesAnalyzesWithEachOtherAndAdviceTimesOnTheSameStatements() {
    Summary summary =
        Summary.of(
            List.of(
                row("amaze", "2%", 5, 1),
                row("amaze+values", "2%", 1, 3),
                row("amaze+analyze2", "2%", 4, 1),
                row("amaze+analyze3", "2%", 6, 1),
                row("extend", "2%", 8, 4),
                row("extend+values", "2%", 1, 30),
                row("amaze", "10%", 4, 1)));

    assertThat(summary.spreads()).containsExactly(new Summary.Spread("2%", List.of(5.0, 4.0, 6.0)));
    assertThat(summary.spreads().get(0).pct()).isCloseTo(50, within(1e-9));
    assertThat(lines(summary, "amaze+values").get(0).adviceRatio()).isCloseTo(0.1, within(1e-9));
    assertThat(lines(summary, "amaze").get(0).published())
        .isEqualTo(new Summary.Match("extend", 0.625, 0));
  }

  @Property(tries = 50)
  void anyNameLeavesThePlotWellFormed(@ForAll String name) throws Exception {
    String svg =
        Plot.of(name, List.of(row("amaze", "2%", 2, 1), row("<b> & '%s\"" + name, "2%", 12, 1)));

    Document parsed =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));

    assertThat(parsed.getElementsByTagName("polyline").getLength()).isEqualTo(2);
    assertThat(parsed.getDocumentElement().getTextContent()).contains("<b> & '%s\"");
  }

  private static List<Summary.Line> lines(Summary summary, String advisor) {
    return summary.lines().stream().filter(line -> line.advisor().equals(advisor)).toList();
  }

  /** Without indexes the workload takes 10 s. */
  private static Row row(String advisor, String budget, double seconds, double adviceSeconds) {
    Measurement with = measured(MB, seconds);
    return Row.of(
        new Advice(
            advisor,
            budget,
            List.of(),
            new Advice.AdviceCost("", "", adviceSeconds, 0, false, List.of(), null, null),
            null),
        new Bytes(MB),
        Optional.of(with),
        Optional.of(Score.of(measured(0, 10), with)),
        Optional.empty());
  }

  private static Measurement measured(long bytes, double... seconds) {
    Map<String, Measurement.Query> queries = new TreeMap<>();
    for (double each : seconds) {
      queries.put(
          "q" + queries.size(), new Measurement.Query(100, new Timed(each, false, null), 1));
    }
    return new Measurement(queries, Map.of("index", new Measurement.Built(bytes, true)), null);
  }
}
