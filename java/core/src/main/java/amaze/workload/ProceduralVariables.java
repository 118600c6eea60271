package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.SqlState;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.repair.Edits;
import java.util.Optional;

/**
 * A statement inside a PL/pgSQL function names the function's variables. Each name that the server
 * cannot resolve becomes a parameter.
 *
 * <pre>WHERE wallet_id = w.id AND batch = p_batch  ->  WHERE wallet_id = $1 AND batch = $2</pre>
 */
final class ProceduralVariables {
  private static final int MOST_VARIABLES = 100;

  private ProceduralVariables() {}

  static Tokens replace(Sandbox sandbox, ExecutionRole runAs, Tokens statement) {
    Tokens current = statement;
    for (int i = 0; i < MOST_VARIABLES; i++) {
      Optional<PrepareError> prepareError =
          PrepareError.about(sandbox, runAs, current, Token::text);
      if (prepareError.isEmpty() || !isVariable(prepareError.get(), current)) {
        break;
      }
      int start = prepareError.get().token();
      String parameter = "$" + (current.parameters().size() + 1);
      current = new Edits(current).replace(start, current.afterName(start), parameter).result();
    }
    return current;
  }

  /**
   * A record's field draws the error of a missing table, as does a table that is really missing.
   */
  private static boolean isVariable(PrepareError error, Tokens statement) {
    int start = error.token();
    boolean dotted = statement.get(start + 1).is(".");
    return statement.get(start).isName()
        && !statement.get(start - 1).is("join", "into", "update", "using", "only", "table", "set")
        && (dotted
            ? error.error().is(SqlState.UNDEFINED_TABLE) && !statement.get(start - 1).is("from")
            : error.error().is(SqlState.UNDEFINED_COLUMN));
  }
}
