package amaze.workload;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.ForeignKey.Action;
import amaze.workload.repair.Edits;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The statement that the server runs on a child table for each key that leaves its parent. */
record ForeignKeyCheckQuery(ForeignKey key, Verb verb) {
  /** How the comment at the start of its text begins. */
  static final String LABEL = "foreign key ";

  /** What it does with the rows that it finds. */
  enum Verb {
    SELECT,
    DELETE,
    UPDATE
  }

  static ForeignKeyCheckQuery of(ForeignKey key, boolean deleted) {
    return new ForeignKeyCheckQuery(
        key,
        switch (deleted ? key.onDelete() : key.onUpdate()) {
          case NO_ACTION, RESTRICT -> Verb.SELECT;
          case CASCADE -> deleted ? Verb.DELETE : Verb.UPDATE;
          case SET_NULL, SET_DEFAULT -> Verb.UPDATE;
        });
  }

  /** A quick test for the server's own texts, of which {@link #recordedAs} tells the key. */
  static boolean mayBe(String text) {
    return text.contains(" OPERATOR(") && text.matches("(?s)(SELECT|DELETE|UPDATE) .*");
  }

  /** The check in the other direction, which the parent's unique index always serves. */
  static boolean isLookupOfParent(String text) {
    return mayBe(text)
        && text.matches("SELECT \\S+ FROM .* x WHERE \".* OPERATOR\\(.* FOR KEY SHARE OF x");
  }

  /**
   * The check that has this text in pg_stat_statements.
   *
   * <pre>DELETE FROM ONLY "public"."lines" WHERE $1 OPERATOR(pg_catalog.=) "order_id"</pre>
   */
  static Optional<ForeignKeyCheckQuery> recordedAs(String text, List<ForeignKey> keys) {
    Tokens tokens = Tokens.of(text);
    int dot = tokens.find(".");
    List<Tokens> tests = tokens.slice(tokens.find("where") + 1, tokens.find("for")).split("and");
    if (!tests.stream().allMatch(test -> test.get(0).isParameter())) {
      return Optional.empty();
    }
    List<String> columns =
        tests.stream()
            .map(test -> test.get(test.find("operator") + 1).is("(") ? column(test).name() : "")
            .toList();
    return keys.stream()
        .filter(key -> key.child().name().equals(tokens.get(dot + 1).name()))
        .filter(key -> key.child().schema().equals(tokens.get(dot - 1).name()))
        .filter(key -> key.columnNames().equals(columns))
        .flatMap(key -> List.of(of(key, true), of(key, false)).stream())
        .filter(check -> tokens.get(0).is(check.verb().name()))
        .findFirst();
  }

  /** Only NO ACTION waits for the commit, and so takes no time of the statement that caused it. */
  boolean isDeferred() {
    Action action = of(key, true).verb() == Verb.SELECT ? key.onDelete() : key.onUpdate();
    return verb == Verb.SELECT && key.deferred() && action == Action.NO_ACTION;
  }

  /** Every name in it is qualified, so no search path can put a user's code in its owner's way. */
  Statement statement(long calls, Optional<Statement.Measured> measured) {
    return new Statement(
        label() + " " + sql(),
        key.child().owner(),
        calls,
        measured,
        Optional.of(ExecutionRole.SAFE_PATH),
        List.of());
  }

  /** No name may end the comment, or open another. */
  private String label() {
    String words = LABEL + key.name() + ", for each key deleted or changed in " + key.parentName();
    return "/* " + words.replace("*/", "* /").replace("/*", "/ *") + " */";
  }

  private String sql() {
    String table = (key.child().partitioned() ? "" : "ONLY ") + key.child().sql();
    String where =
        IntStream.range(0, key.columns().size())
            .mapToObj(this::test)
            .collect(joining(" AND ", " WHERE ", ""));
    return switch (verb) {
      case SELECT -> "SELECT 1 FROM " + table + where + " FOR KEY SHARE";
      case DELETE -> "DELETE FROM " + table + where;
      case UPDATE -> "UPDATE " + table + " SET " + assignments() + where;
    };
  }

  private String test(int place) {
    ForeignKey.Pair pair = key.columns().get(place);
    String parameter = "$" + (place + 1);
    String value = pair.type().map(type -> Edits.cast(parameter, type)).orElse(parameter);
    return value + " " + pair.operator() + " " + pair.sql();
  }

  private String assignments() {
    Action action = of(key, true).verb() == Verb.UPDATE ? key.onDelete() : key.onUpdate();
    int size = key.columns().size();
    return IntStream.range(0, size)
        .mapToObj(
            i ->
                key.columns().get(i).sql()
                    + switch (action) {
                      case SET_NULL -> " = NULL";
                      case SET_DEFAULT -> " = DEFAULT";
                      default -> " = $" + (size + i + 1);
                    })
        .collect(joining(", "));
  }

  private static Token column(Tokens test) {
    return test.get(test.after(test.find("operator") + 1));
  }
}
