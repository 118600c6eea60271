package amaze.catalog;

import amaze.db.Row;
import amaze.db.Session;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One tenant's table, as far as it can be read for thousands of tenants at once. Of one that is too
 * small for an index, only the name and the size are known.
 *
 * @param shape equal for tables that have the same columns
 * @param indexes a text for each valid index, which is equal for the same index in another schema
 * @param checks equal for tables that have the same CHECK constraints
 */
public record TableCopy(
    long oid,
    String schema,
    String name,
    String sql,
    String owner,
    boolean readable,
    double rows,
    long pages,
    int partitions,
    String shape,
    Set<String> indexes,
    String checks,
    Map<String, Values> values) {
  /** The planner reads a smaller table about as fast without an index. */
  public static final int FEWEST_PAGES = 8;

  /**
   * What ANALYZE found in a column.
   *
   * @param skew the share of the rows that have its most common value, or NULL
   * @param common where that share is large, those of the most common values by their digests
   */
  public record Values(double distinct, int width, double skew, Map<String, Double> common) {}

  /** Those of these schemas, with the statistics of the given columns of each name. */
  public static List<TableCopy> read(
      Session session, Map<String, Set<String>> columnsByTable, Collection<String> schemas) {
    ObjectNode columns = Json.object();
    columnsByTable.forEach((table, names) -> columns.set(table, Json.array(names)));
    return session
        .database()
        .query(
            Resources.sql(TableCopy.class, "table-copies.sql"),
            Json.array(columnsByTable.keySet()),
            Json.array(schemas),
            session.caller().role(),
            columns,
            FEWEST_PAGES)
        .stream()
        .map(TableCopy::of)
        .toList();
  }

  public boolean isSmall() {
    return pages < FEWEST_PAGES;
  }

  /** The whole table, with what is not known of it taken from one that has the same shape. */
  public Table like(Table model) {
    Table.Storage storage = model.storage();
    return new Table(
        oid,
        schema,
        name,
        sql,
        owner,
        readable,
        new Table.Storage(
            rows,
            rows,
            pages,
            storage.partitioned(),
            partitions,
            storage.toasted(),
            storage.analyzed(),
            storage.statisticsAge()),
        model.columns().stream().map(column -> like(column, model)).toList(),
        model.indexes());
  }

  private Column like(Column column, Table model) {
    // As for ANALYZE, values that are this many grow with the table.
    double share = column.distinct() / Math.max(1, model.storage().rows());
    Values own =
        values.getOrDefault(
            column.name(),
            new Values(
                share > 0.1 ? share * rows : column.distinct(), column.width(), 0, Map.of()));
    String prefix = quotedSchema(model.sql());
    return new Column(
        column.name(),
        column.sql(),
        column.type().startsWith(prefix)
            ? quotedSchema(sql) + column.type().substring(prefix.length())
            : column.type(),
        column.length(),
        column.alignment(),
        own.width() > 0 ? own.width() : column.width(),
        own.distinct(),
        column.correlation(),
        column.sortable(),
        column.deduplicable(),
        column.unbounded());
  }

  /** With the dot after it. */
  private static String quotedSchema(String table) {
    return Tokens.of(table).get(0).text() + ".";
  }

  private static TableCopy of(Row row) {
    double rows = Math.max(row.number("rows"), row.number("pages"));
    Map<String, Values> values = new HashMap<>();
    row.json("statistics")
        .forEachEntry(
            (column, figures) -> {
              double distinct = figures.path(0).asDouble();
              Map<String, Double> common = new HashMap<>();
              figures.path(3).forEachEntry((digest, share) -> common.put(digest, share.asDouble()));
              values.put(
                  column,
                  new Values(
                      distinct < 0 ? -distinct * rows : distinct,
                      figures.path(1).asInt(),
                      figures.path(2).asDouble(),
                      common));
            });
    return new TableCopy(
        row.integer("oid"),
        row.text("schema"),
        row.text("name"),
        Catalog.qualifiedName(row),
        row.text("owner"),
        row.isTrue("readable"),
        rows,
        row.integer("pages"),
        (int) row.integer("partitions"),
        row.optional("shape").orElse(""),
        Set.copyOf(Json.texts(row.json("indexes"))),
        row.optional("checks").orElse(""),
        values);
  }
}
