package amaze.index.unused;

import amaze.db.Row;
import amaze.sql.Expression;
import amaze.sql.Tokens;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What decides which scans an index can serve.
 *
 * @param settings the storage parameters that change what the index holds
 * @param values the keys and the INCLUDE columns
 */
record IndexSignature(
    String method,
    String settings,
    List<KeyPart> keys,
    Set<String> values,
    Optional<String> predicate) {
  /** The bits of pg_index.indoption, DESC and NULLS FIRST. A backward scan flips both. */
  private static final int BACKWARD = 3;

  /**
   * One key.
   *
   * @param comparison its operator class with that one's options, and its collation
   */
  record KeyPart(String value, boolean expression, String comparison, int order) {
    KeyPart ordered(int flip) {
      return new KeyPart(value, expression, comparison, order ^ flip);
    }
  }

  static IndexSignature of(Row row) {
    List<KeyPart> keys = new ArrayList<>();
    Set<String> values = new HashSet<>();
    for (JsonNode column : row.json("columns")) {
      values.add(column.path("value").asText());
      if (column.path("key").asBoolean()) {
        keys.add(
            new KeyPart(
                column.path("value").asText(),
                column.path("expression").asBoolean(),
                column.path("comparison").asText(),
                column.path("order").asInt()));
      }
    }
    return new IndexSignature(
        row.text("method"), row.text("settings"), keys, values, row.optional("predicate"));
  }

  /** Whether it can serve every scan of the other, index-only and ordered ones too. */
  boolean covers(IndexSignature other) {
    return method.equals(other.method)
        && settings.equals(other.settings)
        && predicate.equals(other.predicate)
        && values.containsAll(other.values)
        && (method.equals("btree")
            ? startsWith(other.keys, 0) || startsWith(other.keys, BACKWARD)
            : keys.equals(other.keys));
  }

  /** How many of a foreign key's columns it can look up, when a referenced row changes. */
  long columnsServed(List<String> foreignKey) {
    boolean usable =
        (method.equals("btree") || method.equals("hash"))
            && predicate.stream()
                .flatMap(text -> Tokens.of(text).expression().conjuncts().stream())
                .allMatch(
                    test ->
                        test.isNamed(Expression.Syntax.IS, "IS NOT NULL")
                            && foreignKey.contains(test.left().text()));
    return usable ? keys.stream().takeWhile(key -> foreignKey.contains(key.value())).count() : 0;
  }

  /** Whether a predicate on one of the other's keys might use this one instead. */
  boolean sharesKeyWith(IndexSignature other) {
    return keys.stream()
        .map(KeyPart::value)
        .anyMatch(value -> other.keys.stream().map(KeyPart::value).anyMatch(value::equals));
  }

  boolean hasExpression() {
    return keys.stream().anyMatch(KeyPart::expression);
  }

  private boolean startsWith(List<KeyPart> prefix, int flip) {
    return prefix.size() <= keys.size()
        && IntStream.range(0, prefix.size())
            .allMatch(i -> keys.get(i).ordered(flip).equals(prefix.get(i)));
  }
}
