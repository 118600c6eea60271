package amaze.diagnose;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.plan.Clause;
import amaze.plan.Plan;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/**
 * The storage of one table or partition, and counts on a sample of its blocks. A sample is read
 * with the caller's rights, and there is none unless the caller may read every row.
 */
final class Heap {
  private static final String FACTS = Resources.sql(Heap.class, "heap.sql");
  private static final String INDEX = Resources.sql(Heap.class, "index.sql");
  private static final double SAMPLED_BLOCKS = 1_500;

  /** No more than ANALYZE reads. */
  private static final long MOST_BLOCKS_AT_END = 30_000;

  /** A row's header and its line pointer, and the mean padding at its end. */
  private static final int ROW_OVERHEAD = 32;

  /**
   * What passes a condition, scaled from the sample to the table.
   *
   * @param share of the live rows
   * @param blocks those that hold such a row
   * @param sampledBlocks those of them that the sample has
   */
  record Count(double share, double rows, double blocks, double sampledBlocks) {}

  /** One of its indexes. */
  record IndexFile(String name, String sql, double pages, boolean rebuildable) {}

  private final DatabaseContext server;
  private final String schema;
  private final Row facts;

  private Heap(DatabaseContext server, String schema, Row facts) {
    this.server = server;
    this.schema = schema;
    this.facts = facts;
  }

  static Optional<Heap> of(DatabaseContext server, String schema, String name) {
    return server
        .session()
        .database()
        .first(FACTS, schema, name)
        // The coordinator has none of the rows of a distributed table.
        .filter(
            any ->
                server
                    .catalog()
                    .table(schema, name)
                    .filter(table -> table.storage().layout().isDistributed())
                    .isEmpty())
        .map(row -> new Heap(server, schema, row));
  }

  /** Its name with its schema, quoted. */
  String sql() {
    return qualified(facts);
  }

  String quotedSchema() {
    return Quoting.oneLine(facts.text("schema"));
  }

  double pages() {
    return Math.max(1, facts.number("pages"));
  }

  /** As of the last VACUUM or ANALYZE, which is what the planner goes by. */
  double visibleShare() {
    return Math.min(1, facts.number("visible_pages") / pages());
  }

  double deadRows() {
    return facts.number("dead_rows");
  }

  double rowsInsertedSinceVacuum() {
    return facts.number("inserted_rows");
  }

  double rowsModifiedSinceAnalyze() {
    return facts.number("modified_rows");
  }

  /** Whether its statistics target has been lowered, so that ANALYZE may miss frequent values. */
  boolean isCoarse(Column column) {
    return Json.texts(facts.json("coarse_columns")).contains(column.name());
  }

  boolean hasExtendedStatistics(List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return facts
        .json("extended_statistics")
        .valueStream()
        .anyMatch(each -> Json.texts(each).containsAll(names));
  }

  Optional<IndexFile> index(String name) {
    return server
        .session()
        .database()
        .first(INDEX, schema, name)
        .map(
            row ->
                new IndexFile(
                    name, qualified(row), row.number("pages"), row.isTrue("rebuildable")));
  }

  /** The blocks of the sample. */
  double sampledBlocks() {
    return pages() * fraction();
  }

  /** What follows FROM to read the sample, which has the same blocks each time. */
  String sample() {
    return "ONLY " + sql() + " TABLESAMPLE SYSTEM (" + 100 * fraction() + ") REPEATABLE (0)";
  }

  /** The condition names nothing outside pg_catalog. */
  Optional<Count> count(String condition) {
    return ask("SELECT json_build_array(count(*), count(*) FILTER (WHERE passes), count(DISTINCT (place::text::point)[0])"
            + (" FILTER (WHERE passes)) FROM (SELECT ctid AS place, "
                + condition
                + " AS passes FROM "
                + sample()
                + ") AS sample"))
        .filter(counts -> counts.get(0).asDouble() > 0)
        .map(
            counts ->
                new Count(
                    counts.get(1).asDouble() / counts.get(0).asDouble(),
                    counts.get(1).asDouble() / fraction(),
                    counts.get(2).asDouble() / fraction(),
                    counts.get(2).asDouble()));
  }

  Optional<Double> liveRows() {
    return ask("SELECT to_json(count(*)) FROM " + sample())
        .map(count -> count.asDouble() / fraction());
  }

  /**
   * The chance that two different rows agree in all of these expressions, which commas separate.
   */
  Optional<Double> agreement(String list) {
    return ask("SELECT to_json(coalesce(sum(n * (n - 1)) / nullif(sum(n) * (sum(n) - 1), 0), 0)) FROM (SELECT count(*)::float8 AS n FROM "
            + (sample() + " WHERE ROW(" + list + ") IS NOT NULL GROUP BY " + list + ") AS groups"))
        .map(JsonNode::asDouble);
  }

  /**
   * The pages that its live rows would fill. A value that is stored apart counts as if it were not.
   */
  Optional<Double> neededPages(Table table) {
    String bytes =
        table.columns().stream()
            .map(column -> " + coalesce(pg_column_size(" + column.sql() + "), 0)")
            .collect(joining("", ROW_OVERHEAD + "::bigint", ""));
    double room = server.session().blockSize() * facts.number("fillfactor") / 100;
    // Rows do not span pages, so a page can lose the room of one row.
    return ask("SELECT to_json(coalesce(sum(1.0 / greatest(1, floor("
            + room
            + " / ("
            + bytes
            + ")))), 0)) FROM "
            + sample())
        .map(pages -> Math.max(1, pages.asDouble() / fraction()));
  }

  /** Whether its last third has no live row, so that VACUUM can give those pages back. */
  boolean endsInEmptyPages() {
    long third = Math.round(pages() / 3);
    String start = "'(" + (facts.integer("pages") - third) + ",0)'";
    return facts.isTrue("truncates")
        && third <= MOST_BLOCKS_AT_END
        && ask("SELECT to_json(count(*) = 0) FROM (SELECT FROM ONLY "
                + sql()
                + " WHERE ctid >= "
                + start
                + " LIMIT 1) AS found")
            .filter(JsonNode::asBoolean)
            .isPresent();
  }

  /** The share of the rows that the planner expects to pass a condition. */
  Optional<Double> plannedShare(String condition) {
    return plan(condition, "on")
        .flatMap(some -> plan("true", "on").map(all -> some.rows() / Math.max(1, all.rows())));
  }

  /** The name of a built index that finds just the rows of a condition. */
  Optional<String> indexFor(String condition) {
    return plan(condition, "off")
        .filter(plan -> plan.nodes().stream().noneMatch(node -> node.has(Clause.FILTER)))
        .flatMap(plan -> plan.nodes().stream().flatMap(node -> node.index().stream()).findFirst());
  }

  private Optional<Plan> plan(String condition, String sequentialScans) {
    ExecutionRole reader =
        ExecutionRole.of(server.session().caller().role()).with("row_security", "off");
    return ExpensiveStatement.explain(
        server,
        reader.with("enable_seqscan", sequentialScans),
        "SELECT FROM ONLY " + sql() + " WHERE " + condition);
  }

  private Optional<JsonNode> ask(String query) {
    return server.sampledStatistics().askOnce(query);
  }

  private double fraction() {
    return Math.min(1, SAMPLED_BLOCKS / pages());
  }

  private static String qualified(Row row) {
    return Quoting.oneLine(row.text("schema")) + "." + Quoting.oneLine(row.text("name"));
  }
}
