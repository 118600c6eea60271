package amaze.snapshot;

import amaze.db.Database;
import amaze.db.Row;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A database's objects as SQL, from its catalog. pg_dump would need the server's version, and the
 * right to read every table.
 */
final class SchemaDump {
  private static final String NO_BODY =
      " LANGUAGE plpgsql AS $$BEGIN RAISE feature_not_supported USING message = 'a snapshot lacks this function''s body'; END$$";
  private static final String NO_TRIGGER =
      " LANGUAGE plpgsql AS $$BEGIN RETURN coalesce(NEW, OLD); END$$";

  private final List<Row> rows;
  private final boolean values;
  private final Set<String> named = new HashSet<>();

  /** The roles are those of the statements, the busiest first. */
  SchemaDump(Database database, List<String> roles, List<String> statements, boolean values) {
    this.values = values;
    rows =
        database.query(ScratchDatabase.sql("schema.sql"), Quoting.array(roles)).stream()
            .map(row -> values ? row : withoutDefaultValues(row))
            .toList();
    List<String> texts = new ArrayList<>(statements);
    rows.stream()
        .filter(row -> !row.text("kind").matches("function|default|trigger|schema|extension"))
        .forEach(row -> texts.add(row.text("sql")));
    while (!texts.isEmpty()) {
      texts.forEach(text -> named.addAll(Tokens.of(text).names()));
      texts.clear();
      for (Row function : of("function")) {
        JsonNode body = function.json("body");
        if (hasBody(function) && named.add("body of " + function.text("sql"))) {
          texts.add(body.path("source").asText() + body.path("standard").asText(""));
        }
      }
    }
  }

  List<String> schemas() {
    return of("schema").stream().map(row -> row.text("name")).toList();
  }

  ArrayNode extensions() {
    ArrayNode extensions = Json.array();
    of("extension")
        .forEach(
            row ->
                extensions
                    .addObject()
                    .put("name", row.text("name"))
                    .put("schema", row.text("sql")));
    return extensions;
  }

  ArrayNode objects() {
    ArrayNode objects = Json.array();
    for (Row row : rows) {
      String kind = row.text("kind");
      if (!kind.matches("schema|extension")) {
        objects
            .addObject()
            .put("kind", kind)
            .put("name", row.text("name"))
            .put("sql", kind.equals("function") ? head(row) + body(row) : row.text("sql"));
      }
    }
    return objects;
  }

  /** Only a function that the planner may run or inline for a statement needs its body. */
  private boolean hasBody(Row function) {
    JsonNode body = function.json("body");
    return body.isObject() && named.contains(body.path("name").asText());
  }

  /** Without its body, a function needs no values for its arguments' defaults either. */
  private String head(Row function) {
    Tokens tokens = Tokens.of(function.text("sql"));
    int end = tokens.after(tokens.find("("));
    return values || hasBody(function)
        ? function.text("sql")
        : tokens.slice(0, end).text(token -> token.isLiteral() ? "NULL" : token.text())
            + " "
            + tokens.from(end).text();
  }

  private String body(Row function) {
    if (function.text("sql").contains("() RETURNS trigger ")) {
      return NO_TRIGGER;
    }
    if (!hasBody(function)) {
      return NO_BODY;
    }
    JsonNode body = function.json("body");
    String language = " LANGUAGE " + body.path("language").asText();
    // Tokens have no comments.
    return body.hasNonNull("standard")
        ? language + " " + body.path("standard").asText()
        : language + " AS " + Quoting.literal(Tokens.of(body.path("source").asText()).text());
  }

  /** No plan depends on a default. One that rows have taken is a value of the table. */
  private static Row withoutDefaultValues(Row row) {
    String sql = row.text("sql");
    if (!row.text("kind").equals("default")
        || sql.matches("(?s).* SET DEFAULT nextval\\('[^']*'::regclass\\)")) {
      return row;
    }
    Tokens tokens = Tokens.of(sql);
    return tokens.list().stream().anyMatch(Token::isLiteral)
        ? row.with("sql", tokens.slice(0, tokens.find("default")).text() + " DEFAULT NULL")
        : row;
  }

  private List<Row> of(String kind) {
    return rows.stream().filter(row -> row.text("kind").equals(kind)).toList();
  }
}
