package amaze.workload;

import amaze.sql.Lexer;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.workload.repair.Edits;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A sampled call as SQL that the planner treats as it did the call.
 *
 * <pre>
 * a bound value      a = $1       ->  a = CAST('7' AS integer)
 * a variable         a = w.id     ->  a = CAST('7' AS integer)
 * in a generic plan  a = $1       ->  a = CAST((SELECT CAST('7' AS integer)) AS integer)
 * </pre>
 */
final class CallText {
  private CallText() {}

  /** None unless it is a query. The JSON is that of append_calls() in sample_output.c. */
  static Optional<String> of(JsonNode call) {
    Map<Integer, String> values = new HashMap<>();
    for (JsonNode value : call.path("values")) {
      String type = value.path("type").asText();
      String constant =
          Edits.cast(
              value.has("text") ? Quoting.literal(value.get("text").asText()) : "NULL", type);
      values.put(
          value.path("number").asInt(),
          call.path("generic").asBoolean() ? Edits.opaque(constant, type) : constant);
    }
    return StatementText.query(Tokens.of(withParameters(call, values.keySet())))
        .map(
            query -> {
              Edits edits = new Edits(query);
              for (int i = 0; i < query.size(); i++) {
                String value =
                    query.get(i).isParameter() ? values.get(query.get(i).parameterNumber()) : null;
                if (value != null) {
                  edits.replace(i, value);
                }
              }
              return edits.result().renumbered().text();
            });
  }

  /** With a parameter for each variable that has one of these numbers. */
  private static String withParameters(JsonNode call, Set<Integer> known) {
    String text = call.path("text").asText();
    NavigableMap<Integer, Integer> numbers = new TreeMap<>();
    call.path("variables")
        .forEach(each -> numbers.put(each.path("offset").asInt(), each.path("number").asInt()));
    numbers.values().retainAll(known);
    for (Map.Entry<Integer, Integer> variable :
        numbers.headMap(text.codePointCount(0, text.length()), false).descendingMap().entrySet()) {
      int start = text.offsetByCodePoints(0, variable.getKey());
      Lexer name = new Lexer(text.substring(start));
      int end;
      do {
        name.next();
        end = name.end();
      } while (name.next().is("."));
      text =
          text.substring(0, start) + " $" + variable.getValue() + " " + text.substring(start + end);
    }
    return text;
  }
}
