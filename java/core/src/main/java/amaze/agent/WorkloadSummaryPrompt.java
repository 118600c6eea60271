package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.candidate.ColumnCandidate;
import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.index.Index;
import amaze.llm.PromptRedactor;
import amaze.llm.TokenBoundedText;
import amaze.text.Phrases;
import amaze.whatif.PlanTimes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a model is told of the workload, the same in every prompt of a run. As in section 5 of the
 * paper it goes by column, so that it does not grow with the number of statements.
 */
final class WorkloadSummaryPrompt {
  private static final int MOST_COLUMNS = 40;

  /** An index on a smaller table has a high utility only because it is tiny. */
  private static final int FEW_PAGES = 8;

  private final TuningProblem problem;
  private final PromptRedactor redactor;
  private final List<ColumnCandidate> columns;

  WorkloadSummaryPrompt(TuningProblem problem, PromptRedactor redactor) {
    this.problem = problem;
    this.redactor = redactor;
    this.columns = ranked(problem);
  }

  /** Those with most utility get the room. */
  void writeColumns(TokenBoundedText text, double share) {
    List<ColumnCandidate> best = columns.subList(0, Math.min(MOST_COLUMNS, columns.size()));
    text.list(
        "Columns, "
            + (best.size() < columns.size()
                ? "the " + best.size() + " most useful of " + columns.size()
                : "most useful first")
            + " (name|operators|distinct values/rows|distribution)",
        best,
        this::line,
        share,
        0);
  }

  /** The paper's raw workload: the tables, and the statements that take most time. */
  void writeStatements(TokenBoundedText text) {
    text.list(
        "Tables",
        problem.workload().tables(),
        table ->
            redactor.sql(
                table.sql()
                    + table.columns().stream().map(Column::sql).collect(joining(", ", " (", ")"))),
        0.25,
        0);
    text.list(
        "Statements",
        problem.workload().statements(),
        classes -> redactor.sql(classes.get(0).statement().text()),
        1,
        0);
  }

  private String line(ColumnCandidate column) {

    return String.join(
        "|",
        redactor.sql(column.table().sql() + "." + column.column().sql()),
        String.join(",", column.operators()),
        Phrases.rounded(column.column().distinct())
            + "/"
            + Phrases.rounded(column.table().storage().rows()),
        problem
            .server()
            .distribution(column.table(), column.column())
            .map(this::remarks)
            .orElse(""));
  }

  /** Only what sets it apart from values that are spread evenly. */
  private String remarks(ColumnStatistics found) {
    List<String> remarks = new ArrayList<>();
    if (found.nullShare() >= 0.1) {
      remarks.add(Phrases.percent(found.nullShare()) + " null");
    }
    double top = found.common().isEmpty() ? 0 : found.common().get(0).share();
    if (top >= 0.05 && top * found.distinct() > 1.5) {
      remarks.add(Phrases.percent(top) + " one value");
    } else if (top * found.distinct() >= 10) {
      remarks.add("top value " + Phrases.rounded(top * found.distinct()) + " times the mean");
    }
    if (Math.abs(found.correlation()) >= 0.9) {
      remarks.add("stored in order");
    }
    if (redactor.showsValues()) {
      remarks.add(
          Stream.of(0.0, 0.25, 0.5, 0.75, 1.0)
              .flatMap(fraction -> found.quantile(fraction).stream())
              .map(redactor::value)
              .collect(joining(" ", "quartiles ", "")));
      found.common().stream()
          .limit(3)
          .map(common -> "often " + redactor.value(common.value()))
          .forEach(remarks::add);
    }
    return String.join(", ", remarks);
  }

  private static List<ColumnCandidate> ranked(TuningProblem problem) {
    Map<Index, Double> utility = new HashMap<>();
    for (Candidate candidate : problem.candidates()) {
      Index index = candidate.index();
      double own =
          ColumnCandidate.utility(
              problem.whatIf().seen().bestEffect(index, PlanTimes.PREDICTED),
              problem.size(List.of(index)));
      index
          .columns()
          .forEach(column -> utility.merge(Index.on(index.table(), column), own, Math::max));
    }
    return ColumnCandidate.of(problem.workload(), table -> true).stream()
        .sorted(
            Comparator.comparing(
                    (ColumnCandidate column) -> column.table().storage().pages() < FEW_PAGES)
                .thenComparingDouble(column -> -utility.getOrDefault(column.index(), 0.0)))
        .toList();
  }
}
