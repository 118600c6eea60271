package amaze.catalog;

import amaze.db.Database;
import amaze.db.Row;
import amaze.text.Json;
import amaze.text.Resources;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The names by which a statement can reach a table, for where there is no plan to tell.
 *
 * @param tables the OIDs of the table, of those that it is a part of, and of its parts
 * @param views those that lead to any of these
 * @param callers the functions that may read it, and the tables whose triggers or policies may
 * @param pages its own, and those of its parts
 * @param pattern PostgreSQL's regular expression for a text that names one of its tables or views
 */
public record TableReach(
    Set<Long> tables,
    Set<String> tableNames,
    Set<String> views,
    Set<String> callers,
    double pages,
    String pattern) {
  private static final String SQL = Resources.sql(TableReach.class, "table-reach.sql");

  public static TableReach of(Database database, long table) {
    Row row = database.row(SQL, table);
    return new TableReach(
        texts(row, "tables").stream().map(Long::valueOf).collect(Collectors.toSet()),
        texts(row, "table_names"),
        texts(row, "views"),
        texts(row, "callers"),
        row.number("pages"),
        row.text("pattern"));
  }

  /** Whether these names of a statement have the table, or a view of it. */
  public boolean isNamedIn(Set<String> names) {
    return !Collections.disjoint(names, tableNames) || !Collections.disjoint(names, views);
  }

  /** Whether a statement with these names may read the table in clauses that it does not show. */
  public boolean isBehind(Set<String> names) {
    return !Collections.disjoint(names, views) || !Collections.disjoint(names, callers);
  }

  private static Set<String> texts(Row row, String column) {
    return Set.copyOf(Json.texts(row.json(column)));
  }
}
