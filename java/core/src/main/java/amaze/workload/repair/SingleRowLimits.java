package amaze.workload.repair;

import amaze.sql.Token;
import amaze.sql.Tokens;

/**
 * A subquery that stands for one value can only have had a LIMIT of 1, and EXISTS reads no more.
 * The rows of a call, from which other limits are drawn, say nothing about these.
 *
 * <pre>SELECT (SELECT b FROM u ORDER BY c LIMIT $1) FROM t  ->  ... LIMIT 1) FROM t</pre>
 */
final class SingleRowLimits implements TextRepair {
  private static final String[] BEFORE_VALUE = {"exists", "select", "when", "then", "else", "by"};
  private static final String[] CLAUSES = {"select", "from", "using", "by", "set", "returning"};

  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).isParameter()
          && statement.get(i - 1).is("limit")
          && statement.get(i + 1).is(")")
          && isValue(statement, statement.partner(i + 1))) {
        edits.replace(i, "1");
      }
    }
    return edits.result();
  }

  private static boolean isValue(Tokens statement, int open) {
    Token before = statement.get(open - 1);
    if (before.is(",")) {
      int start = open - 1;
      while (start > 0 && !statement.get(start).is(CLAUSES) && !statement.get(start).is("(")) {
        start = Math.min(start, statement.partner(start)) - 1;
      }
      return !statement.get(start).is("from", "using");
    }
    return before.is(BEFORE_VALUE)
        || before.kind() == Token.Kind.OPERATOR
        || statement.reads(open - 2, "coalesce", "(");
  }
}
