package amaze.workload;

import amaze.db.Row;
import amaze.db.Session;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A foreign key from a child table to its parent.
 *
 * @param name as SQL
 * @param parent the oid of the parent, or of the root of its partitions
 * @param indexed whether an index of the child finds the rows that refer to one key
 */
record ForeignKey(
    String name,
    Child child,
    long parent,
    String parentName,
    List<Pair> columns,
    Action onDelete,
    Action onUpdate,
    boolean deferred,
    boolean indexed) {

  /** The table that refers. Its checks run with its owner's rights. */
  record Child(String schema, String name, String sql, boolean partitioned, String owner) {}

  /**
   * A column of the child, and how it is compared with the parent's.
   *
   * @param type that of the parent's value, where it is not the column's own
   */
  record Pair(String name, String sql, String referenced, String operator, Optional<String> type) {}

  /** What happens to the child's rows when their key goes. */
  enum Action {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT;

    /** From its letter in pg_constraint. */
    static Action of(String letter) {
      return switch (letter) {
        case "r" -> RESTRICT;
        case "c" -> CASCADE;
        case "n" -> SET_NULL;
        case "d" -> SET_DEFAULT;
        default -> NO_ACTION;
      };
    }
  }

  /** But for those whose child is in one of these schemas. */
  static List<ForeignKey> all(Session session, Set<String> without) {
    return session
        .database()
        .query(Resources.sql(ForeignKey.class, "foreign-keys.sql"), Json.array(without))
        .stream()
        .map(ForeignKey::of)
        .toList();
  }

  List<String> columnNames() {
    return columns.stream().map(Pair::name).toList();
  }

  private static ForeignKey of(Row row) {
    return new ForeignKey(
        Quoting.oneLine(row.text("name")),
        new Child(
            row.text("schema"),
            row.text("child"),
            Quoting.oneLine(row.text("quoted_schema"))
                + "."
                + Quoting.oneLine(row.text("quoted_child")),
            row.isTrue("partitioned"),
            row.text("owner")),
        row.integer("parent"),
        row.text("parent_name"),
        row.json("columns").valueStream().map(ForeignKey::pair).toList(),
        Action.of(row.text("on_delete")),
        Action.of(row.text("on_update")),
        row.isTrue("deferred"),
        row.isTrue("indexed"));
  }

  private static Pair pair(JsonNode json) {
    return new Pair(
        json.path("name").asText(),
        Quoting.oneLine(json.path("quoted").asText()),
        json.path("referenced").asText(),
        json.path("operator").asText(),
        Optional.ofNullable(json.path("type").textValue()));
  }
}
