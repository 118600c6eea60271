package amaze.bench;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Bytes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
            "Times are %s. Each distinct plan is timed once, %s, and a short one as the median of many. A call that takes over %s s counts as that cap.%n",
            report.cpuTime() ? "the backend's CPU time" : "wall time",
            switch (report.runs()) {
              case 1 -> "in one run";
              case 2 -> "as the faster of two runs";
              default -> "as the median of " + report.runs() + " runs";
            },
            Double.toString(report.capSeconds()).replaceFirst("\\.0$", "")));
    text.append(
        report.otherValues()
            ? "Advisors are compared on values that they have not seen.\n"
            : "Advisors are compared on the queries that they were given.\n");
    text.append(baseline("queries", report.score()))
        .append(baseline("queries with the advisors' values", report.seen()));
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
    return text.append(list(report.remarks())).toString();
  }

  private static String list(List<String> sentences) {
    return sentences.isEmpty()
        ? ""
        : sentences.stream()
            .map(each -> "- " + escaped(each) + ".\n")
            .collect(joining("", "\n", ""));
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
    Part<Row, Score> score = all.part(Row::score);
    Part<Row, Score> seen = all.part(Row::seen);
    return List.of(
        advice.right("Budget", Advice::budget),
        advice.left("Advisor", Advice::advisor),
        score.number("Time left s", 2, Score::seconds),
        score.number("Improvement %", 1, Score::improvementPct),
        score.number("Benefit to cost s/MB", 3, Score::benefitToCost),
        score.number("Planner saving %", 1, Score::plannerSavingPct),
        all.number("Predicted saving %", 1, Row::predictedSavingPct),
        advice.right("Indexes", each -> each.set().size()),
        new Column<>("Built MB", true, Markdown::built),
        all.number("Worst size error %", 0, Row::worstSizeErrorPct),
        score.left("Regressed", Markdown::regressed),
        cost.right("Advice s", it -> fixed(it.seconds(), 1) + (it.cutShort() ? " (limit)" : "")),
        cost.number("Training s", 0, Advice.AdviceCost::trainingSeconds),
        cost.right("Planner calls", Advice.AdviceCost::plannerCalls),
        llm.left("Model", Advice.ModelUse::model),
        llm.right("Valid replies", it -> it.questions() - it.notTaken() + " of " + it.questions()),
        llm.right("Corrected", Advice.ModelUse::corrected),
        llm.right(
            "Built-in steps", it -> it.builtInSteps() + (it.safetyNet() ? " (safety net)" : "")),
        llm.right("Input tokens", Advice.ModelUse::inputTokens),
        seen.number("Seen values: time left s", 2, Score::seconds),
        seen.number("Seen values: improvement %", 1, Score::improvementPct),
        seen.left("Seen values: regressed", Markdown::regressed));
  }

  private static Optional<String> built(Row row) {
    return Optional.ofNullable(row.builtBytes())
        .map(bytes -> fixed(bytes / 0x1p20, 1) + (row.overBudget() ? " (over budget)" : ""));
  }

  private static String summary(Summary summary) {
    if (summary.lines().isEmpty()) {
      return list(summary.findings());
    }
    Part<Summary.Line, Summary.Line> all = new Part<>(Optional::of);
    Part<Summary.Line, Summary.Match> published = all.part(Summary.Line::published);
    Part<Summary.Line, Summary.Match> trueSizes = all.part(Summary.Line::trueSizes);
    List<Column<Summary.Line>> columns =
        List.of(
            all.left("Advisor", Summary.Line::advisor),
            all.right("Budget", Summary.Line::budget),
            published.number("Time left / best peer's", 3, Summary.Match::ratio),
            published.left("Best peer", Summary.Match::bestPeer),
            trueSizes.number("/ best with true sizes", 3, Summary.Match::ratio),
            trueSizes.left("Best with true sizes", Summary.Match::bestPeer),
            all.right("Regressed", Summary.Line::regressed),
            published.right("Under the best peer", Summary.Match::regressed),
            trueSizes.right("Under the best with true sizes", Summary.Match::regressed),
            all.number("Promised less measured, points", 1, Summary.Line::overPromise),
            all.number("Saving / amaze's", 2, Summary.Line::savingShare),
            all.number("Time left / amaze's", 3, Summary.Line::timeShare),
            all.number("Advice time / extend's", 2, Summary.Line::adviceRatio));
    Part<Summary.Spread, Summary.Spread> spread = new Part<>(Optional::of);
    List<Column<Summary.Spread>> spreadColumns =
        List.of(
            spread.right("Budget", Summary.Spread::budget),
            spread.left(
                "Time left s, by ANALYZE",
                each -> each.seconds().stream().map(it -> fixed(it, 2)).collect(joining(", "))),
            spread.number("Spread %", 1, Summary.Spread::pct));
    return table(columns, summary.lines())
        + "\nThe peers are the baselines with HypoPG's sizes, and the sets from files. \"All\" has the geometric mean of ratios, the sum of regressions, the worst promise, and the ratio of summed savings.\n"
        + table(spreadColumns, summary.spreads())
        + (summary.findings().isEmpty()
            ? "\nNo timed set is over its budget, and no row of amaze is over 5% behind a timed peer.\n"
            : list(summary.findings()));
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
