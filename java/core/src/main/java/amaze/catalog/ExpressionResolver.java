package amaze.catalog;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Expressions on one table, as an index could hold them. */
public final class ExpressionResolver {
  /**
   * One that is immutable.
   *
   * @param sql as pg_get_indexdef prints a key, and so with the same meaning under any search path
   */
  public record Expression(String sql, String type) {
    /** Whether it names nothing that a user could have written, but for the columns' own types. */
    public boolean isBuiltIn() {
      return Tokens.of(sql).list().stream().noneMatch(token -> token.is("."));
    }
  }

  private record Question(ExecutionRole actor, Table table, String text) {}

  private static final String RESOLVE = Resources.sql(ExpressionResolver.class, "expression.sql");

  private static final String TYPE =
      "pg_catalog.format_type(pg_catalog.pg_typeof((SELECT %s FROM (SELECT (NULL::%s).* OFFSET 0) AS t LIMIT 0)), -1)";

  private final Sandbox sandbox;
  private final Map<Question, Optional<Expression>> known = new HashMap<>();

  public ExpressionResolver(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /** None if no index can hold it. The text is read with the actor's search path. */
  public Optional<Expression> resolve(ExecutionRole actor, Table table, String text) {
    return known.computeIfAbsent(new Question(actor, table, text), this::ask);
  }

  private static boolean isCall(Tokens value) {
    return value.get(0).isName()
        && value.get(value.afterName(0)).is("(")
        && value.after(value.afterName(0)) == value.size();
  }

  private static String asOperand(Tokens value) {
    return isCall(value) ? value.text() : "(" + value.text() + ")";
  }

  /**
   * HypoPG checks it as CREATE INDEX would. The null test has an operator class whatever the type.
   */
  private Optional<Expression> ask(Question question) {
    String table = question.table().sql();
    String type = TYPE.formatted(question.text(), table);
    // A snapshot is taken without HypoPG too, and then trusts a plan's spelling.
    String query =
        sandbox.session().schemaOf("hypopg").isEmpty()
            ? "SELECT pg_catalog.json_build_array(NULL, %s, %s)"
                .formatted(
                    Quoting.literal(
                        "((" + asOperand(Tokens.of(question.text()).unwrapped()) + " IS NULL))"),
                    type)
            : RESOLVE.formatted(
                sandbox.hypopgSchema(),
                Quoting.literal(
                    "CREATE INDEX ON " + table + " (((" + question.text() + ") IS NULL))"),
                type);
    JsonNode answer;
    try {
      answer = Json.parse(sandbox.text(question.actor(), query));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
    Tokens definition = Tokens.of(answer.get(1).asText());
    Tokens test = definition.inside(definition.find("(")).unwrapped();
    Tokens value = test.slice(0, test.size() - 2);

    // A row is tested member by member, and a definition must stay on one line.
    return test.reads(value.size(), "is", "null")
            && value.text().chars().noneMatch(Character::isISOControl)
        ? Optional.of(new Expression(asOperand(value), answer.get(2).asText()))
        : Optional.empty();
  }
}
