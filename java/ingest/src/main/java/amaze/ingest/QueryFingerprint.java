package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * What the calls of a statement have in common: all but its values and the lengths of its lists.
 *
 * <pre>
 * select * from t where a in (1, 2, 3) and b = -4 order by 1
 * SELECT * FROM t WHERE a IN ($1)      AND b = 5  ORDER BY 1
 * </pre>
 */
final class QueryFingerprint {
  private static final String[] SIZED_TYPES =
      "numeric decimal char character varchar varying bit float time timestamp timestamptz interval"
          .split(" ");
  private static final String[] BEFORE_OPERAND =
      "( [ , select where and or between when then else limit offset".split(" ");

  private QueryFingerprint() {}

  /** A digest, so that a shape takes little memory however long its statement is. */
  static UUID of(Tokens query) {
    BitSet values = values(query);
    BitSet repeated = new BitSet();
    StringBuilder shape = new StringBuilder();
    for (int i = 0; i < query.size(); i = repeated.nextClearBit(i + 1)) {
      Token token = query.get(i);
      if (values.get(i) || (isKeywordValue(token) && !query.get(i - 1).is("is", "not"))) {
        shape.append("$ ");
      } else if (!(values.get(i + 1) && isSign(query, i))) {
        shape.append(token.kind() == Token.Kind.WORD ? token.name() : token.text()).append(' ');
      }
      if (query.reads(i, "in", "(") || query.reads(i, "array", "[")) {
        markRepeats(query.inside(i + 1), i + 2, repeated);
      } else if (query.reads(i, "values", "(")) {
        int end = query.after(i + 1);
        while (query.reads(end, ",", "(")) {
          end = query.after(end + 1);
        }
        markRepeats(query.slice(i + 1, end), i + 1, repeated);
      }
    }
    return UUID.nameUUIDFromBytes(shape.toString().getBytes(UTF_8));
  }

  /** The text with its values. The parameters that are left count from 1 with no gaps. */
  static String renumbered(Tokens query) {
    Map<Integer, Integer> numbers = new HashMap<>();
    return query.text(
        token ->
            token.isParameter()
                ? "$" + numbers.computeIfAbsent(token.parameterNumber(), any -> numbers.size() + 1)
                : token.text());
  }

  /** Literals and parameters, but not those that name a column, a type or an expression. */
  private static BitSet values(Tokens query) {
    BitSet values = new BitSet();
    BitSet structure = new BitSet();
    for (int i = 0; i < query.size(); i++) {
      Token token = query.get(i);
      if (token.isParameter() || (token.isLiteral() && !structure.get(i))) {
        values.set(i);
      } else if (token.kind() == Token.Kind.OPERATOR && token.is("->", "->>", "#>", "#>>")) {
        structure.set(i + 1);
      } else if (token.kind() == Token.Kind.WORD && token.is("by")) {
        markPositions(query, i + 1, structure);
      } else if (token.kind() == Token.Kind.WORD && query.get(i + 1).is("(")) {
        if (token.is(SIZED_TYPES)) {
          structure.set(i + 1, query.after(i + 1));
        } else if (token.is("date_trunc", "date_part", "to_tsvector")) {
          structure.set(i + 2, query.get(i + 3).is(",", "::"));
        } else if (query.reads(i - 1, "distinct", "on")) {
          markPositions(query, i + 2, structure);
        }
      }
    }
    return values;
  }

  /** The numbers in ORDER BY 1, 2 DESC. */
  private static void markPositions(Tokens query, int start, BitSet structure) {
    for (int i = start;
        !query.get(i).is("", ")", "limit", "offset", "select", "by");
        i = query.after(i)) {
      if ((i == start || query.get(i - 1).is(","))
          && query.get(i).kind() == Token.Kind.NUMBER
          && query.get(i + 1).kind() != Token.Kind.OPERATOR) {
        structure.set(i);
      }
    }
  }

  /** The later members of a list that have the names of the first, with the comma before each. */
  private static void markRepeats(Tokens list, int offset, BitSet repeated) {
    if (list.get(0).is("select", "with", "values") || list.find(",") >= list.size()) {
      return;
    }
    List<Tokens> members = list.split(",");
    List<String> first = names(members.get(0));
    int comma = offset + members.get(0).size();
    for (Tokens member : members.subList(1, members.size())) {
      repeated.set(comma, comma + 1 + member.size(), names(member).equals(first));
      comma += 1 + member.size();
    }
  }

  private static List<String> names(Tokens member) {
    return member.list().stream()
        .filter(token -> token.isName() && !isKeywordValue(token) && !token.is("default"))
        .map(Token::name)
        .toList();
  }

  private static boolean isKeywordValue(Token token) {
    return token.is("null", "true", "false");
  }

  private static boolean isSign(Tokens query, int index) {
    Token before = query.get(index - 1);
    return query.get(index).is("-")
        && query.get(index + 1).kind() == Token.Kind.NUMBER
        && (before.kind() == Token.Kind.OPERATOR || before.is(BEFORE_OPERAND));
  }
}
