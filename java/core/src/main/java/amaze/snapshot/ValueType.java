package amaze.snapshot;

import amaze.db.Database;
import amaze.db.Row;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type, as the scalars that its values hold: an array's elements, a range's bounds, the lexemes
 * of text search, or a document's keys and leaves.
 */
record ValueType(String sql, Container container, Scalar scalar, String scalarSql) {
  enum Container {
    NONE,
    ARRAY,
    RANGE,
    LEXEMES,
    JSON
  }

  private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.|\"\")*+)\"";
  private static final Pattern ELEMENT = Pattern.compile(QUOTED + "|[^{},]++", Pattern.DOTALL);
  private static final Pattern BOUND =
      Pattern.compile(QUOTED + "|[^{}\\[\\](),]++", Pattern.DOTALL);
  private static final Pattern LEXEME = Pattern.compile("'((?:[^']++|'')*+)'");

  /** By its OID or its name. */
  static ValueType of(Database database, String type) {
    Row row =
        database.row(
            ScratchDatabase.sql("value-types.sql")
                .replace(":types", ScratchDatabase.sql("types.sql")),
            type);
    Container container = Container.valueOf(row.text("container"));
    // An array of documents would need both.
    boolean nested = container != Container.JSON && row.text("scalar").startsWith("json");
    return new ValueType(
        row.text("sql"),
        container,
        nested ? Scalar.OTHER : Scalar.named(row.text("scalar")),
        row.text("element_sql"));
  }

  /** The type of one of its scalars. */
  ValueType element() {
    return new ValueType(scalarSql, Container.NONE, scalar, scalarSql);
  }

  /** A value as the server prints it, with another text for each of its scalars. */
  String rewritten(String value, UnaryOperator<String> change) {
    return switch (container) {
      case NONE -> change.apply(value);
      case ARRAY -> members(ELEMENT, value.replaceFirst("^\\[[^=]*=", ""), "NULL", change);
      case RANGE -> members(BOUND, value, "empty", change);
      case LEXEMES ->
          LEXEME
              .matcher(value)
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          "'"
                              + change
                                  .apply(found.group(1).replace("''", "'"))
                                  .replace("\\", "\\\\")
                                  .replace("'", "''")
                              + "'"));
      case JSON ->
          Json.tryParse(value)
              .map(document -> document(document, change).toString())
              .orElse("null");
    };
  }

  private static String members(
      Pattern member, String value, String absent, UnaryOperator<String> change) {
    return member
        .matcher(value)
        .replaceAll(
            found -> {
              if (found.group().equals(absent)) {
                return absent;
              }
              String text =
                  found.group(1) == null
                      ? found.group()
                      : found.group(1).replaceAll("(?s)\\\\(.)|\"(\")", "$1$2");
              return Matcher.quoteReplacement(
                  '"' + change.apply(text).replaceAll("[\"\\\\]", "\\\\$0") + '"');
            });
  }

  /** Only equality counts inside a document, so a number becomes a text too. */
  private static JsonNode document(JsonNode node, UnaryOperator<String> change) {
    if (node.isObject()) {
      ObjectNode object = Json.object();
      node.forEachEntry((key, value) -> object.set(change.apply(key), document(value, change)));
      return object;
    }
    if (node.isArray()) {
      ArrayNode array = Json.array();
      node.forEach(each -> array.add(document(each, change)));
      return array;
    }
    return node.isBoolean() || node.isNull() ? node : TextNode.valueOf(change.apply(node.asText()));
  }
}
