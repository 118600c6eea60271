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

  private static final String MARK_IN_JSON = "\\u0000";
  private static final String UNKNOWN = MARK_IN_JSON + "-1" + MARK_IN_JSON;
  private static final Pattern PLACEHOLDER =
      Pattern.compile(Pattern.quote(MARK_IN_JSON) + "(\\d+)" + Pattern.quote(MARK_IN_JSON));

  private final List<String> literals = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  /** From the output of EXPLAIN (FORMAT JSON). */
  PlanLiterals(JsonNode plan) {
    mapped(plan, text -> replaced(text, this::add));
  }

  /** None if the plan has a literal that the first plan lacks, such as the end of a LIKE range. */
  Optional<String> erase(String plan) {
    UnaryOperator<String> number = literal -> "" + MARK + numbers.getOrDefault(literal, -1) + MARK;
    return Optional.of(mapped(Json.parse(plan), text -> replaced(text, number)).toString())
        .filter(erased -> !erased.contains(UNKNOWN));
  }

  String restore(String erased) {
    return PLACEHOLDER
        .matcher(erased)
        .replaceAll(
            found -> {
              String quoted =
                  TextNode.valueOf(literals.get(Integer.parseInt(found.group(1)))).toString();
              return Matcher.quoteReplacement(quoted.substring(1, quoted.length() - 1));
            });
  }

  private String add(String literal) {
    if (numbers.putIfAbsent(literal, literals.size()) == null) {
      literals.add(literal);
    }
    return literal;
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
