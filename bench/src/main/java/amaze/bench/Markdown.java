package amaze.bench;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report as text and tables. */
final class Markdown {
  private static final String UNKNOWN = "-";

  private record Column<T>(String title, boolean numeric, Function<T, Optional<String>> cell) {}

  private Markdown() {}

  static String of(Report report) {
    StringBuilder text = new StringBuilder("## " + escaped(report.title()) + "\n\n");
    text.append(report.database().server())
        .append(". The tables take ")
        .append(new Bytes(report.database().tableBytes()))
        .append(".\n");
    text.append(
        String.format(
            Locale.ROOT,
            "Each distinct plan is timed once, as %s. A query that takes over %s s counts as that cap.%n",
            report.runs() == 1 ? "one run" : "the best of " + report.runs() + " runs",
            Double.toString(report.capSeconds()).replaceFirst("\\.0$", "")));
    text.append(baseline("queries", report.seen()))
        .append(baseline("unseen queries", report.unseen()));
    Noise noise = report.noise();
    if (noise != null) {
      text.append(
          String.format(
              Locale.ROOT,
              "Noise: %d plans were timed again, and differed by %.1f%% of their total time (median %.1f%%, worst %.0f%%, net %+.1f%%).%n",
              noise.plans(),
              noise.weightedPct(),
              noise.medianPct(),
              noise.worstPct(),
              noise.driftPct()));
    }
    text.append(table(rowColumns(), report.rows())).append(summary(report.summary()));
    if (!report.remarks().isEmpty()) {
      text.append(
          report.remarks().stream()
              .map(remark -> "- " + escaped(remark) + ".\n")
              .collect(joining("", "\n", "")));
    }
    return text.toString();
  }

  private static String baseline(String which, @Nullable Score score) {
    return score == null
        ? ""
        : String.format(
            Locale.ROOT,
            "Without new indexes the %d %s take %.2f s%s.%n",
            score.querySeconds().size(),
            which,
            score.seconds(),
            score.capped().isEmpty()
                ? ""
                : ", with " + escaped(String.join(", ", score.capped())) + " at the cap");
  }

  private static List<Column<Row>> rowColumns() {
    return List.of(
        new Column<>("Budget", true, row -> Optional.of(row.advice().budget())),
        new Column<>("Advisor", false, row -> Optional.of(row.advice().advisor())),
        new Column<>(
            "Time left s", true, row -> seen(row).flatMap(score -> number(score.seconds(), 2))),
        new Column<>(
            "Improvement %",
            true, row -> seen(row).flatMap(score -> number(score.improvementPct(), 1))),
        new Column<>(
            "Benefit to cost s/MB",
            true,
            row -> seen(row).flatMap(score -> number(score.benefitToCost(), 3))),
        new Column<>(
            "Planner saving %",
            true, row -> seen(row).flatMap(score -> number(score.plannerSavingPct(), 1))),
        new Column<>("Predicted saving %", true, row -> number(row.predictedSavingPct(), 1)),
        new Column<>(
            "Indexes", true, row -> Optional.of(Integer.toString(row.advice().set().size()))),
        new Column<>(
            "Built MB",
            true,
            row ->
                Optional.ofNullable(row.builtBytes())
                    .flatMap(bytes -> number(bytes / 0x1p20, 1))
                    .map(size -> size + (row.overBudget() ? " (over budget)" : ""))),
        new Column<>("Worst size error %", true, row -> number(row.worstSizeErrorPct(), 0)),
        new Column<>("Regressed", false, row -> seen(row).map(Markdown::regressed)),
        new Column<>(
            "Advice s",
            true,
            row ->
                effort(row)
                    .flatMap(
                        effort ->
                            number(effort.seconds(), 1)
                                .map(time -> time + (effort.cutShort() ? " (limit)" : "")))),
        new Column<>(
            "Training s",
            true,
            row -> effort(row).flatMap(effort -> number(effort.trainingSeconds(), 0))),
        new Column<>(
            "Planner calls",
            true,
            row -> effort(row).map(effort -> Long.toString(effort.plannerCalls()))),
        new Column<>("Model", false, row -> llm(row).map(Advice.ModelUse::model)),
        new Column<>(
            "Valid replies",
            true,
            row ->
                llm(row).map(use -> (use.questions() - use.notTaken()) + " of " + use.questions())),
        new Column<>(
            "Corrected", true, row -> llm(row).map(use -> Integer.toString(use.corrected()))),
        new Column<>(
            "Built-in steps",
            true,
            row ->
                llm(row).map(use -> use.builtInSteps() + (use.safetyNet() ? " (safety net)" : ""))),
        new Column<>(
            "Input tokens", true, row -> llm(row).map(use -> Long.toString(use.inputTokens()))),
        new Column<>(
            "Unseen: time left s",
            true,
            row -> unseen(row).flatMap(score -> number(score.seconds(), 2))),
        new Column<>(
            "Unseen: improvement %",
            true, row -> unseen(row).flatMap(score -> number(score.improvementPct(), 1))),
        new Column<>("Unseen: regressed", false, row -> unseen(row).map(Markdown::regressed)));
  }

  private static String summary(Summary summary) {
    if (Stream.of(summary.ratio(), summary.adviceRatio(), summary.recordedShare())
        .allMatch(Objects::isNull)) {
      return "";
    }
    List<Summary.Line> lines = new ArrayList<>(summary.budgets());
    lines.add(
        new Summary.Line(
            "All",
            overall(summary.ratio()),
            overall(summary.unseenRatio()),
            summary.adviceRatio(),
            summary.recordedShare()));
    List<Column<Summary.Line>> columns =
        List.of(
            new Column<>("Budget", true, line -> Optional.of(line.budget())),
            new Column<>(
                "Time left, amaze / best peer",
                true,
                line ->
                    Optional.ofNullable(line.seen()).flatMap(match -> number(match.ratio(), 3))),
            new Column<>(
                "Best peer", false, line -> Optional.ofNullable(line.seen()).map(Markdown::peer)),
            new Column<>(
                "Unseen: amaze / best peer",
                true,
                line ->
                    Optional.ofNullable(line.unseen()).flatMap(match -> number(match.ratio(), 3))),
            new Column<>(
                "Unseen: best peer",
                false,
                line -> Optional.ofNullable(line.unseen()).map(Markdown::peer)),
            new Column<>(
                "Advice time, amaze / extend", true, line -> number(line.adviceRatio(), 2)),
            new Column<>(
                "Saving, recorded / texts", true, line -> number(line.recordedShare(), 2)));
    return table(columns, lines)
        + "\nThe peers are the baselines with HypoPG's sizes, and the sets from files. \"All\" is the geometric mean, and for savings the ratio of their sums.\n";
  }

  private static Summary.@Nullable Match overall(@Nullable Double ratio) {
    return ratio == null ? null : new Summary.Match(UNKNOWN, 0, ratio);
  }

  private static String peer(Summary.Match match) {
    return match.bestPeer() + (match.peers() == 0 ? "" : ", of " + match.peers());
  }

  /** Without the columns that have no value. */
  private static <T> String table(List<Column<T>> all, List<T> rows) {
    List<Column<T>> columns =
        all.stream()
            .filter(column -> rows.stream().anyMatch(row -> column.cell().apply(row).isPresent()))
            .toList();
    if (columns.isEmpty()) {
      return "";
    }
    StringBuilder table = new StringBuilder("\n");
    table.append(line(columns.stream().map(Column::title)));
    table.append(line(columns.stream().map(column -> column.numeric() ? "--:" : "---")));
    rows.forEach(
        row ->
            table.append(
                line(
                    columns.stream()
                        .map(column -> escaped(column.cell().apply(row).orElse(UNKNOWN))))));
    return table.toString();
  }

  private static String line(Stream<String> cells) {
    return cells.collect(joining(" | ", "| ", " |\n"));
  }

  private static String regressed(Score score) {
    return score.regressed().entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(
            worst ->
                String.format(
                    Locale.ROOT,
                    "%d (%s %.1fx)",
                    score.regressed().size(),
                    worst.getKey(),
                    worst.getValue()))
        .orElse("0");
  }

  private static Optional<Score> seen(Row row) {
    return Optional.ofNullable(row.seen());
  }

  private static Optional<Score> unseen(Row row) {
    return Optional.ofNullable(row.unseen());
  }

  private static Optional<Advice.AdviceCost> effort(Row row) {
    return Optional.ofNullable(row.advice().effort());
  }

  private static Optional<Advice.ModelUse> llm(Row row) {
    return effort(row).map(Advice.AdviceCost::llm);
  }

  private static Optional<String> number(@Nullable Double value, int decimals) {
    return Optional.ofNullable(value)
        .map(
            known ->
                String.format(Locale.ROOT, "%." + decimals + "f", known)
                    .replaceFirst("^-([0.]+)$", "$1"));
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\|<*`\\[]", "\\\\$0").replaceAll("\\R", " ");
  }
}
