package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.Optional;
import java.util.function.Function;

/** The server's error on preparing a statement, and the token that it points at. */
record PrepareError(AmazeException error, int token) {
  static final String PREPARE = "PREPARE " + Sandbox.PREPARED + " AS ";

  /** None if the server accepts the statement, with its tokens spelled this way. */
  static Optional<PrepareError> about(
      Sandbox sandbox, ExecutionRole runAs, Tokens statement, Function<Token, String> spelling) {
    return sandbox
        .locateError(runAs, PREPARE + statement.text(spelling))
        .map(
            error ->
                new PrepareError(error, tokenAt(error.position().orElse(0), statement, spelling)));
  }

  boolean same(PrepareError other) {
    return token == other.token && error.message().equals(other.error.message());
  }

  private static int tokenAt(int position, Tokens statement, Function<Token, String> spelling) {
    int end = PREPARE.length();
    for (int i = 0; i < statement.size(); i++) {
      String text = spelling.apply(statement.get(i));
      end += (i > 0 && statement.get(i).spaced() ? 1 : 0) + text.codePointCount(0, text.length());
      if (position < end) {
        return i;
      }
    }
    return statement.size();
  }
}
