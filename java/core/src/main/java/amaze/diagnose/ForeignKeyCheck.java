package amaze.diagnose;

import amaze.text.Phrases;
import amaze.workload.PlannedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import java.util.List;
import java.util.Optional;

/**
 * The server searches a child table for each key that leaves its parent, and no index serves that
 * search.
 */
final class ForeignKeyCheck implements Cause {
  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    if (!statement.planned().statement().isForeignKeyCheck()) {
      return Optional.empty();
    }
    return statement
        .gain()
        .flatMap(
            gain ->
                statement.inMainScan(
                    scan ->
                        Optional.of(
                            gain.finding(
                                "foreign key check",
                                "The server runs the check of %s. No index serves it, so each check reads the %s blocks of %s."
                                    .formatted(
                                        label(statement.planned().statement()),
                                        Phrases.rounded(scan.heap().pages()),
                                        scan.heap().sql())))));
  }

  /** The statement that causes a check, if only one does. Any other statement stands for itself. */
  static Statement causeOf(Statement check, Workload workload) {
    if (!check.isForeignKeyCheck()) {
      return check;
    }
    String label = label(check);
    List<PlannedStatement> writers =
        workload.planned().stream()
            .filter(each -> !each.statement().isForeignKeyCheck())
            .filter(
                each ->
                    each.writes().stream()
                        .anyMatch(
                            write ->
                                write.deletes() && label.endsWith(" in " + write.table().sql())))
            .toList();
    return PlannedStatement.count(writers) == 1 ? writers.get(0).statement() : check;
  }

  /** The words of the comment with which amaze starts the text of a check. */
  private static String label(Statement check) {
    return check
        .text()
        .substring("/* ".length(), Math.max("/* ".length(), check.text().indexOf(" */")));
  }
}
