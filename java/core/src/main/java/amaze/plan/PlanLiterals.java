package amaze.plan;

import amaze.sql.Lexer;
import amaze.sql.Token;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The literals of one plan, numbered. Another plan of the same statement can be stored with these
 * numbers in place of its literals, and only the first plan can restore them.
 *
 * <pre>
 * "Index Cond": "(email = 'ann@example.com'::text)"
 * "Index Cond": "(email = {0}::text)"
 * </pre>
 */
final class PlanLiterals {
  /** No text from PostgreSQL has this character. */
  private static final char MARK = '\0';

  private static final Pattern PLACEHOLDER = Pattern.compile(MARK + "(-?\\d+)" + MARK);
  private static final String UNKNOWN = MARK + "-1" + MARK;

  private final List<String> literals = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  /** From the output of EXPLAIN (FORMAT JSON). */
  PlanLiterals(JsonNode plan) {
    mapped(plan, text -> replaced(text, this::add));
  }

  /** None if the plan has a literal that the first plan lacks, such as the end of a LIKE range. */
  Optional<String> erase(String plan) {
    UnaryOperator<String> number = literal -> "" + MARK + numbers.getOrDefault(literal, -1) + MARK;
    JsonNode erased = mapped(Json.parse(plan), text -> replaced(text, number));
    return hasUnknown(erased) ? Optional.empty() : Optional.of(erased.toString());
  }

  String restore(String erased) {
    return mapped(
            Json.parse(erased),
            text ->
                PLACEHOLDER
                    .matcher(text)
                    .replaceAll(
                        found ->
                            Matcher.quoteReplacement(
                                literals.get(Integer.parseInt(found.group(1))))))
        .toString();
  }

  private String add(String literal) {
    if (numbers.putIfAbsent(literal, literals.size()) == null) {
      literals.add(literal);
    }
    return literal;
  }

  private static boolean hasUnknown(JsonNode node) {
    return node.isTextual()
        ? node.asText().contains(UNKNOWN)
        : node.valueStream().anyMatch(PlanLiterals::hasUnknown);
  }

  private static String replaced(String sql, UnaryOperator<String> replacement) {
    StringBuilder result = new StringBuilder();
    Lexer lexer = new Lexer(sql);
    int copied = 0;
    Token previous = Token.END;
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      if (isLiteral(token) && !previous.is("SubPlan", "InitPlan")) {
        result.append(sql, copied, lexer.start()).append(replacement.apply(token.text()));
        copied = lexer.end();
      }
      previous = token;
    }
    return result.append(sql, copied, sql.length()).toString();
  }

  private static boolean isLiteral(Token token) {
    return switch (token.kind()) {
      case STRING, NUMBER, UNCLOSED, META_COMMAND -> true;
      default -> token.is("true", "false");
    };
  }

  /** A copy in which each text but the names of objects has been changed. */
  private static JsonNode mapped(JsonNode node, UnaryOperator<String> change) {
    if (node.isObject()) {
      ObjectNode copy = Json.object();
      node.forEachEntry(
          (key, value) ->
              copy.set(
                  key,
                  key.endsWith(" Name") || key.equals("Alias") ? value : mapped(value, change)));
      return copy;
    }
    if (node.isArray()) {
      ArrayNode copy = Json.array();
      node.forEach(each -> copy.add(mapped(each, change)));
      return copy;
    }
    return node.isTextual() ? TextNode.valueOf(change.apply(node.asText())) : node;
  }
}
