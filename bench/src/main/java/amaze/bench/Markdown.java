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

  /** Makes columns from a part of a row, which may be missing. */
  private record Part<T, P>(Function<T, Optional<P>> of) {
    <Q> Part<T, Q> part(Function<P, Q> getter) {
      return new Part<>(row -> of.apply(row).map(getter));
    }

    Column<T> number(String title, int decimals, Function<P, Double> figure) {
      return part(figure).right(title, value -> fixed(value, decimals));
    }

    Column<T> right(String title, Function<P, ?> cell) {
      return new Column<>(title, true, row -> of.apply(row).map(cell).map(Object::toString));
    }

    Column<T> left(String title, Function<P, String> cell) {
      return new Column<>(title, false, row -> of.apply(row).map(cell));
    }
  }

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
    Part<Row, Row> all = new Part<>(Optional::of);
    Part<Row, Advice> advice = all.part(Row::advice);
    Part<Row, Advice.AdviceCost> cost = advice.part(Advice::effort);
    Part<Row, Advice.ModelUse> llm = cost.part(Advice.AdviceCost::llm);
    Part<Row, Score> seen = all.part(Row::seen);
    Part<Row, Score> unseen = all.part(Row::unseen);
    return List.of(
        advice.right("Budget", Advice::budget),
        advice.left("Advisor", Advice::advisor),
        seen.number("Time left s", 2, Score::seconds),
        seen.number("Improvement %", 1, Score::improvementPct),
        seen.number("Benefit to cost s/MB", 3, Score::benefitToCost),
        seen.number("Planner saving %", 1, Score::plannerSavingPct),
        all.number("Predicted saving %", 1, Row::predictedSavingPct),
        advice.right("Indexes", each -> each.set().size()),
        new Column<>("Built MB", true, Markdown::built),
        all.number("Worst size error %", 0, Row::worstSizeErrorPct),
        seen.left("Regressed", Markdown::regressed),
        cost.right("Advice s", it -> fixed(it.seconds(), 1) + (it.cutShort() ? " (limit)" : "")),
        cost.number("Training s", 0, Advice.AdviceCost::trainingSeconds),
        cost.right("Planner calls", Advice.AdviceCost::plannerCalls),
        llm.left("Model", Advice.ModelUse::model),
        llm.right("Valid replies", it -> it.questions() - it.notTaken() + " of " + it.questions()),
        llm.right("Corrected", Advice.ModelUse::corrected),
        llm.right(
            "Built-in steps", it -> it.builtInSteps() + (it.safetyNet() ? " (safety net)" : "")),
        llm.right("Input tokens", Advice.ModelUse::inputTokens),
        unseen.number("Unseen: time left s", 2, Score::seconds),
        unseen.number("Unseen: improvement %", 1, Score::improvementPct),
        unseen.left("Unseen: regressed", Markdown::regressed));
  }

  private static Optional<String> built(Row row) {
    return Optional.ofNullable(row.builtBytes())
        .map(bytes -> fixed(bytes / 0x1p20, 1) + (row.overBudget() ? " (over budget)" : ""));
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
    Part<Summary.Line, Summary.Line> all = new Part<>(Optional::of);
    Part<Summary.Line, Summary.Match> seen = all.part(Summary.Line::seen);
    Part<Summary.Line, Summary.Match> unseen = all.part(Summary.Line::unseen);
    List<Column<Summary.Line>> columns =
        List.of(
            all.right("Budget", Summary.Line::budget),
            seen.number("Time left, amaze / best peer", 3, Summary.Match::ratio),
            seen.left("Best peer", Markdown::peer),
            unseen.number("Unseen: amaze / best peer", 3, Summary.Match::ratio),
            unseen.left("Unseen: best peer", Markdown::peer),
            all.number("Advice time, amaze / extend", 2, Summary.Line::adviceRatio),
            all.number("Saving, recorded / texts", 2, Summary.Line::recordedShare));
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
    table.append(MarkdownTable.line(columns.stream().map(Column::title)));
    table.append(MarkdownTable.line(columns.stream().map(each -> each.numeric() ? "--:" : "---")));
    for (T row : rows) {
      Stream<String> cells = columns.stream().map(each -> each.cell().apply(row).orElse(UNKNOWN));
      table.append(MarkdownTable.line(cells.map(Markdown::escaped)));
    }
    return table.toString();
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

  /** Never a negative zero. */
  private static String fixed(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value)
        .replaceFirst("^-([0.]+)$", "$1");
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\|<*`\\[]", "\\\\$0").replaceAll("\\R", " ");
  }
}
