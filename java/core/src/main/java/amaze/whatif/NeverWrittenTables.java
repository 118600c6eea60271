package amaze.whatif;

import amaze.catalog.BlockSample;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.whatif.writes.MaintenanceCost;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import amaze.workload.Write;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The tables that nothing has written since the load that filled them. The workload, the table's
 * counters and its rows must all say so.
 *
 * <p>The counters cannot tell a load from years of single inserts, and they miss what came before a
 * reset or ran on the primary. The rows can: each names the transaction that wrote it.
 */
public final class NeverWrittenTables implements Predicate<Table> {
  private static final String COUNTERS = Resources.sql(NeverWrittenTables.class, "writes.sql");
  private static final String WRITERS = Resources.sql(NeverWrittenTables.class, "writers.sql");

  /** The indexes of a smaller table would save too few pages to be worth a look. */
  private static final int FEWEST_PAGES = 128;

  private static final int MOST_PARTITIONS = 200;
  private static final double SAMPLED_PAGES = 100;

  /** Each transaction of a load has written at least this share of the rows. */
  private static final double LOAD_SHARE = 0.1;

  /** The counted inserts are those of one load if they are within this factor of the rows. */
  private static final double ONE_LOAD = 1.5;

  private final DatabaseContext server;
  private final Set<Table> onlyRead;
  private final Map<Table, Boolean> answers = new HashMap<>();

  public NeverWrittenTables(DatabaseContext server, Workload workload) {
    this.server = server;
    this.onlyRead = new HashSet<>(workload.tables());
    // Nothing is known of the writes to the tables that such a one stands for.
    onlyRead.removeIf(table -> !workload.tenants().copiesOf(table).isEmpty());
    for (PlannedStatement statement : workload.planned()) {
      boolean hasRun = statement.statement().measured().isPresent();
      for (Write write : statement.writes()) {
        if (!hasRun || !MaintenanceCost.isFirstLoad(write, statement.statement().calls())) {
          onlyRead.remove(write.table());
        }
      }
    }
  }

  @Override
  public boolean test(Table table) {
    return onlyRead.contains(table)
        && table.storage().layout().parts().isEmpty()
        && table.storage().pages() >= FEWEST_PAGES
        && table.storage().partitions() <= MOST_PARTITIONS
        && answers.computeIfAbsent(
            table,
            any ->
                server
                    .session()
                    .samples()
                    .answer(
                        "one load in " + table.sql(),
                        () -> Optional.of(BooleanNode.valueOf(holdsOneLoad(table))))
                    .filter(JsonNode::asBoolean)
                    .isPresent());
  }

  /** A table that is locked, or that the caller may not read whole, counts as written. */
  private boolean holdsOneLoad(Table table) {
    try {
      List<Row> leaves = server.session().database().query(COUNTERS, table.oid(), table.oid());
      double inserted = leaves.stream().mapToDouble(leaf -> leaf.number("inserted")).sum();
      double rows = table.storage().rows();
      // An empty partition waits for rows.
      if (inserted > ONE_LOAD * rows
          || leaves.stream().anyMatch(leaf -> leaf.isTrue("changed") || leaf.isTrue("empty"))) {
        return false;
      }
      JsonNode writers = writers(table, leaves);
      boolean countersSawTheLoad = inserted * ONE_LOAD >= rows;
      return writers.path("first_rows").asInt() == leaves.size()
          && (countersSawTheLoad
              ? writers.path("least_share").asDouble() >= LOAD_SHARE
              : writers.path("transactions").asInt() == 1 && inserted == 0);
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
  }

  private JsonNode writers(Table table, List<Row> leaves) {
    double fraction = SAMPLED_PAGES / (double) table.storage().pages();
    List<String> ends =
        leaves.stream()
            .map(
                leaf ->
                    ("SELECT xmin, ctid FROM ONLY %1$s WHERE ctid = '(0,1)' UNION ALL"
                            + " SELECT xmin, NULL FROM ONLY %1$s WHERE ctid >= '(%2$s,0)'")
                        .formatted(leaf.text("name"), leaf.text("last_page")))
            .toList();
    ExecutionRole reader =
        ExecutionRole.of(server.session().caller().role())
            .with("row_security", "off")
            .with("enable_tidscan", "on");
    String query =
        WRITERS.formatted(BlockSample.sample(table, fraction, 0), String.join(" UNION ALL ", ends));
    return Json.parse(server.sandbox().text(reader, query));
  }
}
