package amaze.workload;

import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.repair.Edits;
import amaze.workload.repair.SquashedLists;
import amaze.workload.repair.TextRepair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Puts real values back in a normalised text. Only literals are ever copied: a sampled text may
 * hold other statements too, or be cut short, and none of that is planned.
 */
final class LiteralSubstitution {

  private final String text;
  private final Tokens query;

  /** By place in the query. */
  private final Map<Integer, String> values = new HashMap<>();

  LiteralSubstitution(String text, Tokens tokens) {
    this.text = text;
    this.query = StatementText.query(tokens).orElse(Tokens.of(""));
  }

  /** From the first place where a text reads as the statement does, but for its literals. */
  void takeLiteralsOf(String sampled) {
    Tokens call = Tokens.of(sampled);
    IntStream.range(0, call.size())
        .mapToObj(start -> literals(call.from(start)))
        .flatMap(Optional::stream)
        .findFirst()
        .ifPresent(values::putAll);
  }

  /**
   * For the one place that reads {@code column operator $1}. The most frequent value of an equality
   * is better than that of one call, but the end of a range must stay with its other end.
   *
   * @param constant with its type, as in {@code 'held'::text}
   */
  void takeConstant(String column, String operator, String constant) {
    Tokens typed = Tokens.of(constant);
    Tokens value = typed.slice(0, typed.find("::")).unwrapped();
    List<Integer> places =
        IntStream.range(0, query.size())
            .filter(i -> query.get(i).isName() && query.get(i).name().equals(column))
            .filter(i -> query.get(i + 1).is(operator))
            .mapToObj(i -> query.reads(i + 2, "any", "(") ? i + 4 : i + 2)
            .toList();
    // A long constant is cut short, and then has no type.
    if (places.size() != 1 || typed.find("::") == typed.size() || value.get(0).is("null")) {
      return;
    }
    int place = places.get(0);
    Token after = query.get(place + 1);
    if (query.get(place).isParameter()
        && after.kind() != Token.Kind.OPERATOR
        && afterLiteral(value, 0) == value.size()
        && (operator.equals("=") || !values.containsKey(place))) {
      boolean quoted = value.get(0).kind() == Token.Kind.STRING;
      values.put(place, quoted ? value.text() : Quoting.literal(value.text()));
    }
  }

  /** None if no value is known. The parameters that are left get drawn values later. */
  Optional<String> sql() {
    Edits edits = new Edits(query);
    values.forEach(edits::replace);
    Tokens filled = edits.result();
    if (filled.parameters().isEmpty()) {
      return Optional.of(filled.text()).filter(any -> !values.isEmpty());
    }

    // The mark of a squashed list is a comment, which tokens do not keep.
    return values.isEmpty() || SquashedLists.areIn(text)
        ? Optional.empty()
        : Optional.of(TextRepair.applyAll(filled).text());
  }

  private Optional<Map<Integer, String>> literals(Tokens call) {
    Map<Integer, String> found = new HashMap<>();
    int next = 0;
    for (int i = 0; i < query.size(); i++) {
      int end = query.get(i).isParameter() ? afterLiteral(call, next) : next;
      // One parameter can stand for a whole list.
      while (end > next
          && query.get(i + 1).is(")", "]")
          && call.get(end).is(",")
          && afterLiteral(call, end + 1) > end + 1) {
        end = afterLiteral(call, end + 1);
      }
      if (end > next) {
        found.put(i, call.slice(next, end).text());
        next = end;
      } else if (!call.get(next++).is(query.get(i).text())) {
        return Optional.empty();
      }
    }
    return Optional.of(found);
  }

  /** The start itself where no literal is there. */
  private static int afterLiteral(Tokens tokens, int start) {
    if (tokens.get(start).is("-", "+") && tokens.get(start + 1).kind() == Token.Kind.NUMBER) {
      return start + 2;
    }
    Token token = tokens.get(start);
    return token.isLiteral() || token.is("null", "true", "false") ? start + 1 : start;
  }
}
