package amaze.diagnose;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A scan needs an index that does not exist, and stale statistics keep the planner from seeing that
 * it would help.
 */
record IndexBehindStaleStatistics(IndexScripts scripts) implements Cause {
  private static final double FEW_BLOCKS_SHARE = 0.2;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    return statement.inMainScan(
        scan ->
            scan.isSequential() && statement.touches(scan.heap().pages())
                ? scan.tests().stream()
                    .flatMap(test -> StaleStatistics.misestimate(statement, scan, test).stream())
                    .flatMap(wrong -> finding(statement, wrong).stream())
                    .findFirst()
                : Optional.empty());
  }

  private Optional<Finding> finding(ExpensiveStatement statement, Misestimate wrong) {
    TableScan scan = wrong.scan();
    DatabaseContext server = statement.server();
    Column column = wrong.columns().get(0);
    Index index = Index.on(scan.table(), column);
    double rows = Math.max(wrong.countedRows(), statement.planned().rowsFound().orElse(0.0));
    if (!column.sortable()
        || rows > FEW_BLOCKS_SHARE * scan.heap().pages()
        || server.existingIndexes().cover(index)) {
      return Optional.empty();
    }
    String evidence =
        wrong.sentence()
            + " "
            + statement.blocksSentence()
            + StaleStatistics.caveats(statement, scan)
            + " It needs an index too, which the planner would not use before ANALYZE."
            + server.hazards().of(index).stream().map(hazard -> " " + hazard).collect(joining());
    List<String> fix = new ArrayList<>(List.of(StaleStatistics.analyze(scan)));
    fix.addAll(scripts.of(index));
    return Optional.of(new Finding(StaleStatistics.NAME, evidence, fix));
  }
}
