package amaze.diagnose;

import amaze.history.RunRecord;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Json;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gives each expensive statement of a workload the first cause that the evidence shows. It only
 * reads.
 */
public final class Diagnoser {
  public static final int USUAL_STATEMENTS = 20;
  public static final double USUAL_LEAST_SHARE = 0.01;

  private final DatabaseContext server;
  private final IndexOffer indexes;
  private final Workload workload;
  private final Deadline deadline;
  private final IndexScripts scripts;
  private final List<Cause> causes;

  /** A statement with the time of all its calls. */
  private record Entry(Statement statement, double milliseconds, Supplier<Finding> finding) {}

  public Diagnoser(DatabaseContext server, IndexOffer indexes, Deadline deadline) {
    this.server = server;
    this.indexes = indexes;
    this.workload = indexes.whatIf().workload();
    this.deadline = deadline;
    SizeModel sizes = indexes.whatIf().sizes();
    this.scripts = new IndexScripts(server, indexes.advised(), sizes.fillFactors());
    // Wrong estimates come first, since every plan rests on them. Then comes what an index would
    // only hide.
    this.causes =
        List.of(
            new StaleStatistics(),
            new CorrelatedColumns(),
            new ForeignKeyCheck(),
            new NumericParameter(scripts),
            new UnusableIndex(scripts),
            new DeepOffset(),
            new BloatedTable(),
            new StaleVisibilityMap(),
            new BloatedIndex(sizes),
            new Spill(),
            new IndexBehindStaleStatistics(scripts),
            new MissingIndex(0.5),
            new ManyCheapCalls(workload),
            new WritesManyRows(),
            new ReadsMostOfTable(),
            new MissingIndex(IndexOffer.NOTABLE_RATIO),
            new NoKnownCause());
  }

  /**
   * The rows of amaze_diagnose, those with most time first.
   *
   * @param leastShare of the workload's time. A statement whose calls are slow needs none
   */
  public List<ObjectNode> rows(int most, double leastShare) {
    List<Entry> entries = new ArrayList<>();
    for (List<PlannedStatement> classes : workload.statements()) {
      double milliseconds = classes.stream().mapToDouble(PlannedStatement::milliseconds).sum();
      if (workload.share(milliseconds) >= leastShare
          || classes.get(0).callMilliseconds()
              >= PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS) {
        entries.add(new Entry(classes.get(0).statement(), milliseconds, () -> diagnose(classes)));
      }
    }
    for (SkippedStatement skipped : workload.missed()) {
      if (workload.isMeasured() && workload.share(skipped.milliseconds()) >= leastShare) {
        entries.add(
            new Entry(
                skipped.statement(), skipped.milliseconds(), () -> notExamined(skipped.reason())));
      }
    }
    return entries.stream()
        .sorted(Comparator.comparingDouble(entry -> -entry.milliseconds()))
        .limit(most)
        .map(this::row)
        .toList();
  }

  private ObjectNode row(Entry entry) {
    Finding finding = entry.finding().get();
    return Json.object()
        .put("query", ForeignKeyCheck.causeOf(entry.statement(), workload).text())
        .put("time_pct", RunRecord.percent(workload.share(entry.milliseconds())))
        .put("cause", finding.cause())
        .put("evidence", finding.evidence())
        .put("fix", finding.fix().isEmpty() ? null : String.join("\n", finding.fix()));
  }

  /** The classes of its calls come in the order of their time, and the first stands for all. */
  private Finding diagnose(List<PlannedStatement> classes) {
    try {
      Optional<ExpensiveStatement> statement =
          deadline.passed()
              ? Optional.empty()
              : ExpensiveStatement.of(
                  server, classes.get(0), indexes.bestFor(classes, server, scripts, deadline));
      return statement
          .flatMap(
              its ->
                  causes.stream()
                      .takeWhile(any -> !deadline.passed())
                      .flatMap(cause -> cause.find(its).stream())
                      .findFirst())
          .orElseGet(
              () ->
                  notExamined(
                      deadline.passed()
                          ? "the time limit was reached"
                          : "it can no longer be planned"));
    } catch (AmazeException failure) {
      return notExamined(failure.throwIfFatal().withoutValues());
    }
  }

  private static Finding notExamined(String why) {
    return Finding.withoutFix("not examined", "amaze could not examine it: " + why + ".");
  }
}
