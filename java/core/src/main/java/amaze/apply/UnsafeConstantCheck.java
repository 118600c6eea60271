package amaze.apply;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.db.Session;
import amaze.index.Index;
import amaze.index.Key;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The server evaluates an index's expressions as the table's owner, but reads their constants as
 * the session. Reading one that holds a domain's value runs that domain's CHECK, which can undo SET
 * ROLE. So a definition is first read in the sandbox, and one with such a constant is not built.
 */
final class UnsafeConstantCheck {
  private UnsafeConstantCheck() {}

  /** The type of such a constant. Throws the server's error where it cannot read the definition. */
  static Optional<String> unsafeType(DatabaseContext server, Index index) {
    if (index.isPlain()) {
      return Optional.empty();
    }
    Session session = server.session();
    String role = session.forExpressionsOf(index.table().owner()).role();
    ExecutionRole reader = new ExecutionRole(role, DdlJob.searchPath(session));
    String test =
        Stream.concat(index.keys().stream().map(Key::sql), index.predicate().stream())
            .map(sql -> "(" + sql + ") IS NULL")
            .collect(joining(" AND "));
    Tokens tokens = Tokens.of(server.planner().deparsed(reader, index.table(), test));
    String question = Resources.sql(UnsafeConstantCheck.class, "runs-code.sql");
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).isLiteral() && tokens.get(i + 1).is("::"))
        .mapToObj(i -> tokens.slice(i + 2, tokens.afterType(i + 2)).text())
        .distinct()
        .filter(
            type ->
                server
                    .sandbox()
                    .text(reader, question.replace(":type", Quoting.literal(type)))
                    .equals("true"))
        .findFirst();
  }
}
