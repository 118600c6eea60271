package amaze.apply;

import static java.util.Objects.requireNonNull;

import amaze.db.Database;
import amaze.db.Row;
import amaze.index.unused.BuiltIndex;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that brings a dropped index back: its statement with its tablespace, and the name, comment
 * and statistics targets of it and of its partitions' indexes.
 */
public record IndexDefinition(JsonNode json) {
  /** By OID. One that was dropped meanwhile is missing. */
  public static Map<Long, IndexDefinition> of(Database database, Collection<BuiltIndex> indexes) {
    Map<Long, String> statements = new HashMap<>();
    indexes.forEach(index -> statements.put(index.oid(), index.definition()));
    Map<Long, IndexDefinition> found = new HashMap<>();
    for (Row row :
        database.query(
            Resources.sql(IndexDefinition.class, "definitions.sql"), statements.keySet())) {
      String statement = requireNonNull(statements.get(row.integer("root")));
      ObjectNode json =
          Json.object()
              .put(
                  "create",
                  row.optional("tablespace")
                      .map(name -> withTablespace(statement, name))
                      .orElse(statement));
      found.put(row.integer("root"), new IndexDefinition(json.set("members", row.json("members"))));
    }
    return found;
  }

  /** The clause goes before the predicate. */
  static String withTablespace(String statement, String quotedName) {
    Tokens tokens = Tokens.of(statement);
    int at = tokens.find("where", ";");
    return tokens.slice(0, at).text()
        + " TABLESPACE "
        + quotedName
        + (tokens.get(at).is(";") ? "" : " ")
        + tokens.from(at).text();
  }

  String create() {
    return json.path("create").asText();
  }

  /** The statements for a DBA. A partitioned index cannot be built concurrently. */
  public String undo(boolean partitioned) {
    List<String> statements = new ArrayList<>();
    statements.add(
        partitioned
            ? create()
            : create().replaceFirst("^CREATE (UNIQUE )?INDEX ", "$0CONCURRENTLY "));
    JsonNode own = members().get(0);
    // That comment would make it amaze's again.
    boolean hasComment =
        comment().filter(text -> !text.startsWith("Built by amaze for run ")).isPresent();
    settings(own, hasComment).forEach(sql -> statements.add(sql + ";"));
    return String.join(" ", statements);
  }

  Optional<String> comment() {
    return Optional.ofNullable(members().get(0).path("comment").textValue());
  }

  /** The index itself comes first. */
  List<JsonNode> members() {
    return Json.elements(json.path("members"));
  }

  static String nameOf(JsonNode member) {
    return member.path("schema").asText() + "." + member.path("name").asText();
  }

  /** What CREATE INDEX cannot say of one member. */
  static List<String> settings(JsonNode member, boolean withComment) {
    List<String> statements = new ArrayList<>();
    if (withComment) {
      statements.add(
          commentOn(nameOf(member), Optional.ofNullable(member.path("comment").textValue())));
    }
    member
        .path("statistics")
        .forEachEntry(
            (column, target) ->
                statements.add(
                    "ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s"
                        .formatted(nameOf(member), Integer.parseInt(column), target.asInt())));
    return statements;
  }

  static String commentOn(String index, Optional<String> comment) {
    return "COMMENT ON INDEX " + index + " IS " + comment.map(Quoting::literal).orElse("NULL");
  }
}
