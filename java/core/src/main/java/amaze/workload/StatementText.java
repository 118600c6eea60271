package amaze.workload;

import amaze.db.Database;
import amaze.spi.AmazeException;
import amaze.sql.Lexer;
import amaze.sql.NormalisedText;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the query in a statement's text. */
public final class StatementText {
  private static final String[] PLANNABLE = {
    "select", "with", "insert", "update", "delete", "merge", "table", "values"
  };

  private static final String[] OTHER_COMMANDS =
      ("abort alter analyse analyze begin call checkpoint close cluster comment commit copy create"
              + " deallocate declare discard do drop end execute explain fetch grant import listen load"
              + " lock move notify prepare reassign refresh reindex release reset revoke rollback"
              + " savepoint security set show start truncate unlisten vacuum")
          .split(" ");

  private static final Pattern OWN_FUNCTIONS =
      Pattern.compile(
          "amaze_(recommend|assess|evaluate|candidates|diagnose|explain|steps|prompts|train|check|samples|pljava_setup|unused|report"
              + "|apply|revert|verify|tune|(un)?schedule|workload_(save|add|drop|list))");

  private StatementText() {}

  public static boolean isQuery(String text) {
    return query(Tokens.of(text)).isPresent();
  }

  /** Whether a user has written it for amaze. The values of any other are never stored. */
  public static boolean isGiven(Statement statement) {
    return statement.measured().isEmpty()
        && statement.examples().isEmpty()
        && !statement.isForeignKeyCheck();
  }

  /** Why a statement could not be planned. The server's error may quote a value from a table. */
  static String reason(Statement statement, AmazeException failure) {
    return isGiven(statement) && !failure.isConfidential()
        ? failure.message()
        : failure.withoutValues();
  }

  /** Whether amaze has made this text for a foreign key. */
  public static boolean isForeignKeyCheck(String text) {
    return text.startsWith("/* " + ForeignKeyCheckQuery.LABEL);
  }

  /** A quick test that spares the normalising of other commands, and of what amaze has sent. */
  static boolean mayBeWorkload(String recorded) {
    Token first = new Lexer(recorded).next();
    return (first.is(PLANNABLE) || first.is("(", "prepare", "declare", "call"))
        && !recorded.contains(Database.MARK);
  }

  /** Whether a recorded text holds a query or calls a procedure, and is no call of amaze. */
  static boolean isWorkload(NormalisedText recorded) {
    Tokens tokens = Tokens.of(recorded.text());
    return !recorded.isComplete()
        || ((query(tokens).isPresent() || tokens.get(0).is("call"))
            && !isOwn(recorded.text(), tokens));
  }

  /** The query itself, or the one that PREPARE or DECLARE wraps. Other commands have none. */
  static Optional<Tokens> query(Tokens statement) {
    Tokens query = statement.slice(0, statement.find(";"));
    if (query.get(0).is("prepare", "declare")) {
      query = query.from(query.find(query.get(0).is("prepare") ? "as" : "for") + 1);
    }
    int first = 0;
    while (query.get(first).is("(")) {
      first++;
    }
    // A semicolon behind an open bracket would end the statement for the server, but not for us.
    boolean single = query.list().stream().noneMatch(token -> token.is(";"));
    return single && query.get(first).is(PLANNABLE) ? Optional.of(query) : Optional.empty();
  }

  /** Whether it starts as some SQL command does. If not, it is a query with a typing error. */
  static boolean isCommand(Tokens statement) {
    return statement.get(0).is(OTHER_COMMANDS);
  }

  /** Whether it is a call of amaze, or a statement that amaze has sent. */
  static boolean isOwn(String text, Tokens tokens) {
    return text.contains(Database.MARK)
        || IntStream.range(0, tokens.size())
            .anyMatch(
                i ->
                    tokens.get(i + 1).is("(")
                        && OWN_FUNCTIONS.matcher(tokens.get(i).name()).matches());
  }
}
