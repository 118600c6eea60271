package amaze.diagnose;

import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Resources;
import amaze.workload.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A sort or a hash table does not fit work_mem, and is written to temporary files. */
final class Spill implements Cause {
  private static final double FEWEST_BLOCKS = 32;

  /** Of the blocks that it reads anyway. A smaller spill is not what its time goes to. */
  private static final double NOTABLE_SHARE = 0.1;

  /** What a row takes in memory beside its values. */
  private static final double ROW_OVERHEAD = 64;

  /**
   * Every sort and hash of a role's sessions may take this much. More is given to one session
   * alone.
   */
  private static final long MOST_MEGABYTES_FOR_ROLE = 64;

  private static final long MOST_MEGABYTES = 1024;
  private static final double MEGABYTE = 1 << 20;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    Optional<PlanNode> largest =
        statement.plan().nodes().stream()
            .filter(Spill::holdsRows)
            .max(Comparator.comparingDouble(Spill::bytes));
    if (largest.isEmpty() || statement.indexesLeave(0.15)) {
      return Optional.empty();
    }
    int blockSize = statement.server().session().blockSize();
    return temporaryBlocks(statement)
        .filter(blocks -> blocks >= Math.max(FEWEST_BLOCKS, NOTABLE_SHARE * statement.blocks()))
        .map(blocks -> finding(statement, largest.get(), blocks * blockSize));
  }

  private static Finding finding(ExpensiveStatement statement, PlanNode node, double written) {
    // Rows take more room in memory than in a file, and the planner's count of them can be far off.
    double needed = Math.max(2 * written, Math.min(6 * written, 1.25 * bytes(node)));
    long megabytes = Long.highestOneBit(Math.max(4, (long) Math.ceil(needed / MEGABYTE)) * 2 - 1);
    String evidence =
        "A call writes %s to temporary files, because its %s does not fit work_mem. About %d MB would hold it. "
            .formatted(
                new Bytes((long) written),
                node.is(NodeType.SORT) ? "sort" : "hash table",
                megabytes);
    String setting = "SET work_mem = '" + megabytes + "MB';";
    if (megabytes > MOST_MEGABYTES) {
      return Finding.withoutFix(
          "spill to disk",
          evidence + "That is too much to grant: sort or hash fewer rows or columns.");
    }
    if (megabytes > MOST_MEGABYTES_FOR_ROLE) {
      return new Finding(
          "spill to disk",
          evidence
              + "That is too much for every session, so set it in the one that runs this statement.",
          List.of(setting));
    }
    String database =
        statement
            .server()
            .session()
            .database()
            .row("SELECT current_database() AS name")
            .text("name");
    return new Finding(
        "spill to disk",
        evidence
            + "The fix holds for each sort and hash in the role's new sessions. SET LOCAL would confine it to one transaction.",
        List.of(
            "ALTER ROLE %s IN DATABASE %s %s"
                .formatted(
                    Quoting.oneLine(Quoting.name(statement.planned().statement().role())),
                    Quoting.oneLine(Quoting.name(database)),
                    setting)));
  }

  private static Optional<Double> temporaryBlocks(ExpensiveStatement statement) {
    Session session = statement.server().session();
    Statement recorded = statement.planned().statement();
    String sql =
        Resources.sql(Spill.class, "temporary-blocks.sql")
            .replace(":schema", session.schemaOf("pg_stat_statements"));
    return recorded
        .queryId()
        .flatMap(
            id -> AmazeException.attempt(() -> session.database().row(sql, id, recorded.role())))
        .flatMap(row -> row.optional("blocks"))
        .map(Double::parseDouble);
  }

  private static boolean holdsRows(PlanNode node) {
    return node.is(NodeType.SORT, NodeType.HASH)
        || node.operator().strategy() == PlanNode.Strategy.HASHED
        || node.operator().strategy() == PlanNode.Strategy.MIXED;
  }

  private static double bytes(PlanNode node) {
    return node.rows()
        * (node.estimate().width()
            + (node.is(NodeType.SORT, NodeType.HASH) ? 1 : 3) * ROW_OVERHEAD);
  }
}
