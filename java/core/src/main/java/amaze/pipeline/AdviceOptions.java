package amaze.pipeline;

import amaze.advisor.Limits;
import amaze.advisor.WriteLimit;
import amaze.candidate.IndexWidthLimit;
import amaze.catalog.Bytes;
import amaze.db.replica.PlanningServers;
import amaze.llm.LlmSettings;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a caller has asked of a search, but for the workload and the budget. */
public record AdviceOptions(
    AdvisorChoice advisor,
    TableFilter tables,
    IndicatorSource indicator,
    Duration timeLimit,
    int maxIndexes,
    Optional<Integer> maxColumns,
    double minSaving,
    boolean countsSmallGains,
    WriteLimit writeLimit,
    int maxSteps,
    int connections) {
  /** The options that every command which searches takes. */
  public static final List<String> NAMES =
      List.of(
          "tables",
          "skip_tables",
          "max_columns",
          "min_saving_pct",
          WriteLimit.OPTION,
          "max_steps",
          "connections",
          IndicatorSource.OPTION,
          PlanningServers.OPTION);

  public static final AdviceOptions DEFAULT =
      parse(Arguments.NONE, Arguments.NONE, ModelOptions.NO_MODEL);

  public static AdviceOptions parse(Arguments arguments, Arguments options, LlmSettings llm) {
    AdvisorChoice advisor = AdvisorChoice.parse(arguments, options, llm);
    int connections = options.integer("connections", 1, 2).orElse(2);
    Optional<Double> minSaving =
        options.number("min_saving_pct", 0, 100).map(percent -> percent / 100);
    Optional<Double> overhead = options.number(WriteLimit.OPTION, 0, 10_000);
    if (overhead.isPresent() && advisor.isBaseline()) {
      throw AmazeException.invalid(
          advisor.name() + " does not count the cost of writes",
          "Leave out " + WriteLimit.OPTION + ", or use the default advisor.");
    }
    return new AdviceOptions(
        advisor,
        new TableFilter(options),
        new IndicatorSource(arguments, options),
        arguments
            .duration("time_limit")
            .or(() -> options.duration("time_limit"))
            .orElse(Duration.ofMinutes(5)),
        arguments.integer("max_indexes", 0, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE),
        options.integer("max_columns", 1, 8),
        minSaving.orElse(Limits.USUAL_MIN_SAVING),
        minSaving.isEmpty(),
        overhead.map(percent -> WriteLimit.of(percent / 100)).orElse(WriteLimit.NONE),
        options.integer("max_steps", 1, 200).orElse(10),
        advisor.isBaseline() ? 1 : connections);
  }

  /** The time limit runs from here. */
  public Deadline start() {
    return Deadline.after(timeLimit);
  }

  Limits limits(Bytes budget) {
    return new Limits(budget, maxIndexes, minSaving, countsSmallGains, writeLimit, maxSteps);
  }

  public IndexWidthLimit width() {
    return maxColumns.map(most -> new IndexWidthLimit(most, most)).orElse(IndexWidthLimit.USUAL);
  }
}
