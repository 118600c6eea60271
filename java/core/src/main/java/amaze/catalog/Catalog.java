package amaze.catalog;

import static java.util.stream.Collectors.groupingBy;

import amaze.db.Caller;
import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The user's tables, each read when a plan first names it. */
public final class Catalog {
  private static final String FIND = Resources.sql(Catalog.class, "find-table.sql");
  private static final String TABLE = Resources.sql(Catalog.class, "table.sql");
  private static final String COLUMNS = Resources.sql(Catalog.class, "columns.sql");
  private static final String PLAIN_TABLES = Resources.sql(Catalog.class, "plain-tables.sql");

  /** Each is locked, as by a SELECT, until its batch has been read. */
  private static final int BATCH = 50;

  private final Session session;
  private final Database database;
  private final Sandbox sandbox;
  private final Map<List<String>, Optional<Table>> byName = new HashMap<>();
  private final Map<String, Boolean> sortable = new HashMap<>();
  private final Map<Long, Table> byOid = new HashMap<>();

  public Catalog(Session session, Sandbox sandbox) {
    this.session = session;
    this.database = session.database();
    this.sandbox = sandbox;
  }

  /**
   * The table that takes the indexes of this relation: itself, or the root of its partitions.
   * Catalogs, views, foreign tables and amaze's history have none.
   */
  public Optional<Table> table(String schema, String name) {
    return byName.computeIfAbsent(
        List.of(schema, name),
        key ->
            database.query(FIND, schema, name).stream()
                .findFirst()
                .flatMap(row -> Layout.hypertableOf(database, row.integer("oid")))
                .map(oid -> byOid.computeIfAbsent(oid, this::load)));
  }

  /**
   * Reads the tables that statements may mean by these names, many at once. To plan the catalog's
   * queries takes far longer than to run them. From a batch that meets a lock on, they are left to
   * {@link #table}.
   */
  public void readAhead(Set<String> names, Deadline deadline) {
    List<Long> oids =
        database.query(PLAIN_TABLES, Json.array(names)).stream()
            .map(row -> row.integer("oid"))
            .toList();
    // With a schema for each tenant most of them are not meant.
    if (oids.size() < BATCH || oids.size() > names.size()) {
      return;
    }
    try {
      for (int from = 0; from < oids.size() && !deadline.passed(); from += BATCH) {
        load(oids.subList(from, Math.min(oids.size(), from + BATCH)))
            .forEach(table -> byOid.putIfAbsent(table.oid(), table));
      }
    } catch (AmazeException failure) {
      failure.throwIfFatal();
    }
  }

  /** A table that the caller has named, as the caller's own SQL would find it. */
  public Table named(String sqlName) {
    return named(sqlName, this::table);
  }

  /** The same, but a partition without partitions is itself, and not its root. */
  public Table namedOrPartition(String sqlName) {
    return named(
        sqlName,
        (schema, name) ->
            database
                .first(
                    "SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " WHERE n.nspname = ?::name AND c.relname = ?::name AND c.relispartition AND c.relkind = 'r'",
                    schema,
                    name)
                .map(row -> withOid(row.integer("oid")))
                .or(() -> table(schema, name)));
  }

  /** A table, or one partition by itself. */
  public Table withOid(long oid) {
    return byOid.computeIfAbsent(oid, this::load);
  }

  private Table named(String sqlName, BiFunction<String, String, Optional<Table>> tables) {
    Caller caller = session.caller();
    String hint = "Name a table or materialized view as in SQL, such as 'sales.\"Order\"'.";
    JsonNode found;
    try {
      found =
          Json.parse(
              sandbox.text(
                  new ExecutionRole(caller.role(), caller.searchPath()),
                  "SELECT pg_catalog.to_json(object_names) FROM"
                      + " pg_catalog.pg_identify_object_as_address('pg_catalog.pg_class'::pg_catalog.regclass, "
                      + Quoting.literal(Quoting.forRegclass(sqlName))
                      + "::pg_catalog.regclass, 0)"));
    } catch (AmazeException failure) {
      throw failure.withHint(hint);
    }
    return tables
        .apply(found.path(0).asText(), found.path(1).asText())
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    Phrases.quoted(sqlName) + " cannot take an index",
                    isForeign(found.path(0).asText(), found.path(1).asText())
                        ? "It is a foreign table. Ask amaze on the server that has its rows."
                        : hint));
  }

  private boolean isForeign(String schema, String name) {
    return database.exists(
        "SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
            + " WHERE nspname = ?::name AND relname = ?::name AND relkind = 'f'",
        schema,
        name);
  }

  /** The size of all user tables and materialized views, without their indexes. */
  public Bytes sizeOfTables() {
    return new Bytes(database.row(Resources.sql(Catalog.class, "tables-size.sql")).integer("size"))
        .plus(Layout.sizeOfShards(database));
  }

  /** Whether a relation beside this table has that name already. */
  public boolean isTaken(Table neighbour, String name) {
    return !database
        .query(
            "SELECT 1 FROM pg_class c JOIN pg_class n USING (relnamespace)"
                + " WHERE n.oid = ?::oid AND c.relname = ?::name",
            neighbour.oid(),
            name)
        .isEmpty();
  }

  /** The same test for names that amaze gives, for many tables at once and as of now. */
  public BiPredicate<Table, String> takenNames() {
    Set<List<String>> taken =
        database
            .query(
                "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                    + " WHERE c.relname >= 'amaze_' AND c.relname < 'amazf'")
            .stream()
            .map(row -> List.of(row.text("nspname"), row.text("relname")))
            .collect(Collectors.toSet());
    return (table, name) -> taken.contains(List.of(table.schema(), name));
  }

  /** The names of those of these tables whose policies apply to the session's own role. */
  public List<String> underRowSecurity(Collection<Table> tables) {
    return tables.stream()
        .filter(
            table ->
                database
                    .row("SELECT row_security_active(?::oid) AS active", table.oid())
                    .isTrue("active"))
        .map(Table::sql)
        .toList();
  }

  /** Whether a type has a default B-tree operator class. */
  public boolean isSortable(String type) {
    return sortable.computeIfAbsent(
        type, any -> !database.query(Resources.sql(Catalog.class, "sortable.sql"), type).isEmpty());
  }

  /** Whether one of these names is a function that a user wrote in SQL or a procedural language. */
  public boolean hasUserFunction(Collection<String> names) {
    return !database
        .query(
            "SELECT 1 FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang"
                + " WHERE p.proname IN (SELECT json_array_elements_text(?::json)::name)"
                + " AND p.pronamespace <> 'pg_catalog'::regnamespace"
                + " AND l.lanname NOT IN ('c', 'internal') LIMIT 1",
            Json.array(names))
        .isEmpty();
  }

  private Table load(long oid) {
    return load(List.of(oid)).stream()
        .findFirst()
        .orElseThrow(
            () ->
                new AmazeException(
                    SqlState.UNDEFINED_TABLE, "a table has just been dropped", null));
  }

  private List<Table> load(List<Long> oids) {
    List<Row> tables =
        database.query(
            TABLE,
            session.caller().role(),
            Quoting.array(oids.stream().map(Object::toString).toList()));
    Function<String, String> all =
        field -> Quoting.array(tables.stream().map(row -> row.text(field)).toList());
    Map<String, List<Row>> columns =
        database.query(COLUMNS, all.apply("largest"), all.apply("oid")).stream()
            .collect(groupingBy(row -> row.text("oid")));
    Map<Long, Parts> parts = Parts.of(database, oids);
    return tables.stream()
        .map(row -> table(row, columns.getOrDefault(row.text("oid"), List.of())))
        .map(
            table ->
                Optional.ofNullable(parts.get(table.oid()))
                    .map(its -> Layout.complete(database, table, its))
                    .orElse(table))
        .toList();
  }

  /** From the columns quoted_schema and quoted_name. */
  static String qualifiedName(Row row) {
    return Quoting.oneLine(row.text("quoted_schema"))
        + "."
        + Quoting.oneLine(row.text("quoted_name"));
  }

  private static Table table(Row row, List<Row> columns) {
    double rows = row.number("rows");
    Map<String, String> indexes = new TreeMap<>();
    row.json("indexes").forEachEntry((name, definition) -> indexes.put(name, definition.asText()));
    return new Table(
        row.integer("oid"),
        row.text("schema"),
        row.text("name"),
        qualifiedName(row),
        row.text("owner"),
        row.isTrue("readable"),
        new Table.Storage(
            rows,
            row.number("live_rows"),
            row.integer("pages"),
            row.isTrue("partitioned"),
            (int) row.integer("partitions"),
            row.isTrue("toasted"),
            row.isTrue("analyzed"),
            row.optional("age").map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))),
        columns.stream().map(column -> column(column, rows)).toList(),
        indexes);
  }

  private static Column column(Row row, double rows) {
    double distinct = row.number("distinct");
    return new Column(
        row.text("name"),
        Quoting.oneLine(row.text("quoted")),
        row.text("type"),
        (int) row.integer("length"),
        (int) row.integer("alignment"),
        (int) row.integer("width"),
        distinct < 0 ? -distinct * rows : distinct,
        row.number("correlation"),
        row.isTrue("sortable"),
        row.isTrue("deduplicable"),
        row.isTrue("unbounded"));
  }
}
