package amaze.autotune;

import amaze.catalog.TableReach;
import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.plan.ColumnUse;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells the planner's probes from real scans. To estimate a range or a merge join, the planner
 * reads a column's minimum or maximum from an index, and that counts as a scan of one entry. So
 * does a lookup of one row, and no counter separates the two. The statements decide, and in any
 * doubt the scans are real.
 *
 * @param otherTexts the statements that ran while the scans were counted, and that the workload
 *     lacks
 */
public record PlannerProbes(Session session, Workload workload, List<String> otherTexts) {
  /** In a smaller table, a lookup reads about as many pages as a sequential scan. */
  private static final int FEWEST_PAGES = 10;

  public static boolean couldBe(long scans, long entriesRead) {
    return scans > 0 && entriesRead == scans;
  }

  /**
   * Whether planning some statement probes this index, and no statement can have read it.
   *
   * @param called whether a statement ran while the scans were counted
   */
  public boolean explain(long indexOid, Predicate<Statement> called) {
    String sql =
        Resources.sql(PlannerProbes.class, "probes.sql")
            .replace(":schema", session.schemaOf("pg_stat_statements"));
    Database database = session.database();
    return database
        .first("SELECT indrelid FROM pg_index WHERE indexrelid = ?::oid", indexOid)
        .map(row -> TableReach.of(database, row.integer("indrelid")))
        .filter(table -> table.callers().isEmpty())
        .filter(
            table -> {
              Function<Session, Optional<Row>> ifAllSeen =
                  server ->
                      server
                          .database()
                          .first(sql, table.tables(), table.pattern(), Database.MARK, indexOid)
                          .filter(index -> !index.isTrue("has_unseen_readers"));
              return ifAllSeen
                      .apply(session)
                      .filter(index -> explain(index, table, called))
                      .isPresent()
                  && session.replicas().read(ifAllSeen).stream().allMatch(Optional::isPresent)
                  && session.replicas().whyIncomplete().isEmpty();
            })
        .isPresent();
  }

  /**
   * Whether its recorded calls read as many pages as its one table has. An index in amaze's plan of
   * it then comes from a guessed value, and is no sign of use.
   */
  static boolean readWholeTable(PlannedStatement statement) {
    double pages =
        statement.tables().distinct().mapToDouble(table -> (double) table.storage().pages()).sum();
    return statement.traits().hasOneRelation()
        && pages >= FEWEST_PAGES
        && statement.statement().blocksPerCall().filter(blocks -> blocks >= pages).isPresent();
  }

  private boolean explain(Row index, TableReach table, Predicate<Statement> called) {
    List<PlannedStatement> readers =
        workload.planned().stream().filter(each -> mayRead(each, index, table)).toList();
    // amaze plans statements that no longer run, and may lack the right to turn track_counts off.
    boolean probed =
        workload.planned().stream()
            .filter(each -> readers.isEmpty() || called.test(each.statement()))
            .anyMatch(
                each -> uses(each, index, table, ColumnUse.Purpose.RANGE, ColumnUse.Purpose.JOIN));
    Stream<String> unplanned =
        workload.missed().stream()
            .map(SkippedStatement::statement)
            .filter(called)
            .map(Statement::text);
    return probed
        && readers.stream().map(PlannedStatement::statement).noneMatch(called)
        && Stream.concat(unplanned, otherTexts.stream())
            .noneMatch(text -> table.isNamedIn(Tokens.of(text).names()));
  }

  /** With other values than amaze's, an equality or an order may read one entry too. */
  private static boolean mayRead(PlannedStatement statement, Row index, TableReach table) {
    boolean planned =
        !Collections.disjoint(statement.today().existing(), Json.texts(index.json("indexes")));
    return (planned && !readWholeTable(statement))
        || uses(statement, index, table, ColumnUse.Purpose.EQUALITY, ColumnUse.Purpose.SORT);
  }

  private static boolean uses(
      PlannedStatement statement, Row index, TableReach table, ColumnUse.Purpose... kinds) {
    return statement.accesses().stream()
        .filter(access -> table.tables().contains(access.table().oid()))
        .flatMap(access -> access.columns(kinds).stream())
        .anyMatch(column -> column.name().equals(index.text("first_column")));
  }
}
