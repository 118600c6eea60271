package amaze.workload.repair;

import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.SortKey;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An expression that GROUP BY, ORDER BY or DISTINCT ON repeats loses its literals in one place
 * only, and then no longer matches itself. The place that kept them puts them back.
 *
 * <pre>
 * SELECT date_trunc($1, at) ... GROUP BY date_trunc('day', at)
 * SELECT date_trunc('day', at) ... GROUP BY date_trunc('day', at)
 * </pre>
 *
 * Where both places lost them, both get the same parameters.
 */
final class GroupedConstants implements TextRepair {
  private static final String[] CLAUSE_ENDS =
      "having window order limit offset fetch for union intersect except rows range )".split(" ");

  @Override
  public Tokens apply(Tokens statement) {
    List<Tokens> keys = new ArrayList<>();
    for (int i = 0; i < statement.size(); i++) {
      if (statement.reads(i, "distinct", "on", "(")) {
        addKeys(statement.inside(i + 2), keys);
      } else if (statement.get(i).is("group", "order") && statement.get(i + 1).is("by")) {
        Tokens rest = statement.from(i + 2);
        addKeys(rest.slice(0, rest.find(CLAUSE_ENDS)), keys);
      }
    }
    // Those with literals go last, so that they have the last word.
    keys.sort(Comparator.comparing(key -> key.list().stream().anyMatch(Token::isLiteral)));
    Edits edits = new Edits(statement);
    for (Tokens key : keys) {
      for (int start = 0; start + key.size() <= statement.size(); start++) {
        if (repeats(statement.from(start), key)) {
          copyConstants(key, statement, start, edits);
        }
      }
    }
    return edits.result();
  }

  private static void addKeys(Tokens clause, List<Tokens> keys) {
    for (Tokens item : clause.split(",")) {
      addKey(SortKey.of(item.from(item.reads(0, "grouping", "sets") ? 2 : 0)).value(), keys);
    }
  }

  private static void addKey(Expression key, List<Tokens> keys) {
    if (key.is(Syntax.ROW) || key.isNamed(Syntax.CALL, "rollup", "cube")) {
      key.arguments().forEach(member -> addKey(member, keys));
    } else if (isMixed(key.tokens())) {
      keys.add(key.tokens().unwrapped());
    }
  }

  private static boolean isMixed(Tokens key) {
    return key.list().stream().anyMatch(Token::isName)
        && key.list().stream().anyMatch(GroupedConstants::isConstant);
  }

  private static boolean repeats(Tokens place, Tokens key) {
    for (int i = 0; i < key.size(); i++) {
      boolean normalised = place.get(i).isParameter() && isConstant(key.get(i));
      if (!normalised && !place.get(i).is(key.get(i).text())) {
        return false;
      }
    }
    return true;
  }

  private static void copyConstants(Tokens key, Tokens statement, int start, Edits edits) {
    for (int i = 0; i < key.size(); i++) {
      if (statement.get(start + i).isParameter()) {
        edits.replace(start + i, key.get(i).text());
      }
    }
  }

  private static boolean isConstant(Token token) {
    return token.isLiteral() || token.isParameter() || token.is("null", "true", "false");
  }
}
