package amaze.lab.learned;

import amaze.advisor.TuningProblem;
import amaze.baseline.Query;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.workload.PlannedStatement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One problem's statements, and what the advisors may read of them. */
final class TrainingProblem {
  private final TuningProblem problem;
  private final double tableBytes;
  private final Map<Map.Entry<Integer, Set<Index>>, List<String>> words = new HashMap<>();

  TrainingProblem(TuningProblem problem) {
    this.problem = problem;
    tableBytes = Math.max(1, problem.server().catalog().sizeOfTables().value());
  }

  TuningProblem problem() {
    return problem;
  }

  PlannedStatement statement(Query query) {
    return problem.workload().planned().get(query.number());
  }

  /** Of the tables' size. */
  double share(long bytes) {
    return bytes / tableBytes;
  }

  Bytes bytes(double share) {
    return new Bytes((long) (share * tableBytes));
  }

  /** Those of the plan that uses these indexes. A statement that has lost its plan has none. */
  List<String> words(Query query, Set<Index> used) {
    return words.computeIfAbsent(
        Map.entry(query.number(), used), any -> read(statement(query), used));
  }

  private List<String> read(PlannedStatement statement, Set<Index> used) {
    List<Index> offered = used.stream().sorted(Comparator.comparing(Index::definition)).toList();
    try {
      return BagOfOperators.of(
          problem.server().planner().tryWith(statement.actor(), statement.sql(), offered).plan(),
          statement.tables().toList());
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return List.of();
    }
  }
}
