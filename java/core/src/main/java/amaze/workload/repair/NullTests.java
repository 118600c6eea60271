package amaze.workload.repair;

import amaze.sql.Token;
import amaze.sql.Tokens;

/**
 * A null test that comes first keeps the server from typing a bound parameter by its later use. So
 * the test gets a parameter of its own, as it has where literals were sent.
 *
 * <pre>$1 IS NULL OR owner = $1  ->  $2 IS NULL OR owner = $1</pre>
 */
final class NullTests implements TextRepair {
  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    int unused = statement.lastParameter() + 1;
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).isParameter()
          && statement.get(i - 1).kind() != Token.Kind.OPERATOR
          && (statement.reads(i + 1, "is", "null")
              || statement.reads(i + 1, "is", "not", "null"))) {
        edits.replace(i, "$" + unused++);
      }
    }
    return edits.result();
  }
}
