package amaze.workload;

import amaze.sql.Lexer;
import amaze.sql.Quoting;
import amaze.sql.Script;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statements that a user has passed in, read as one session would run them. */
public final class SqlTextSource {
  private SqlTextSource() {}

  /** Each statement once, with a call for each time that it appears. SET search_path is obeyed. */
  public static List<Statement> of(List<String> texts, String role) {
    record Appearance(String sql, Optional<String> path) {}
    Map<Appearance, Long> calls = new LinkedHashMap<>();
    Optional<String> path = Optional.empty();
    for (String sql : texts.stream().flatMap(text -> Script.statements(text).stream()).toList()) {
      Tokens tokens = Tokens.of(sql);
      int name = tokens.get(1).is("local", "session") ? 2 : 1;
      if (tokens.get(0).is("set", "reset") && tokens.get(name).is("search_path")) {
        path = searchPath(tokens.from(name + 2));
      } else {
        calls.merge(new Appearance(withoutExplain(tokens).orElse(sql), path), 1L, Long::sum);
      }
    }
    return calls.entrySet().stream()
        .map(
            entry ->
                new Statement(
                    entry.getKey().sql(),
                    role,
                    entry.getValue(),
                    Optional.empty(),
                    entry.getKey().path(),
                    List.of()))
        .toList();
  }

  /** Whether a text starts as a query or some other command does. */
  public static boolean startsAsSql(String text) {
    Lexer lexer = new Lexer(text);
    Token first = lexer.next();
    while (first.is("(") || first.kind() == Token.Kind.META_COMMAND) {
      first = lexer.next();
    }
    Tokens start = Tokens.of(List.of(first));
    return StatementText.isCommand(start) || StatementText.query(start).isPresent();
  }

  /** The path that the values of a SET stand for. DEFAULT is none. */
  public static Optional<String> searchPath(Tokens schemas) {
    if (schemas.get(0).is("", "default")) {
      return Optional.empty();
    }
    return Optional.of(
        schemas.text(
            token -> token.text().startsWith("'") ? Quoting.name(token.value()) : token.text()));
  }

  /** People paste a slow statement as they last ran it. */
  private static Optional<String> withoutExplain(Tokens statement) {
    int start = statement.get(1).is("(") ? statement.after(1) : 1;
    while (statement.get(start).is("analyze", "analyse", "verbose")) {
      start++;
    }
    return statement.get(0).is("explain") && start < statement.size()
        ? Optional.of(statement.from(start).text())
        : Optional.empty();
  }
}
