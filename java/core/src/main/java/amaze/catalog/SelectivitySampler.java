package amaze.catalog;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.text.Digest;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Questions about a few thousand rows of a table, from blocks that are the same each time. */
public final class SelectivitySampler {
  public static final int ROWS = 10_000;

  private record Question(String role, Table table, String value, String summary) {}

  private final Sandbox sandbox;
  private final Map<Question, Optional<JsonNode>> answers = new HashMap<>();

  public SelectivitySampler(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /**
   * None where the role may not read every row, or where the value fails on some row.
   *
   * @param value an expression, of which every name outside pg_catalog has its schema
   * @param summary a query on sample (v), which gives one JSON value of counts and sizes
   */
  public Optional<JsonNode> ask(String role, Table table, String value, String summary) {
    return sandbox
        .session()
        .samples()
        .answer(
            "summary_" + Digest.of(summary) + " of " + value + " in " + table.sql(),
            () -> askForNames(role, table, value, summary));
  }

  /** The same for an answer with texts from the rows, which no snapshot may keep. */
  public Optional<JsonNode> askForNames(String role, Table table, String value, String summary) {
    return answers.computeIfAbsent(new Question(role, table, value, summary), this::run);
  }

  /**
   * The share of rows that pass a test. One that none has passed is taken for half a sampled row.
   */
  public Optional<Double> share(String role, Table table, String test) {
    return ask(
            role,
            table,
            test,
            "SELECT json_build_array(count(*), count(*) FILTER (WHERE v)) FROM sample")
        .filter(counts -> counts.get(0).asInt() > 0)
        .map(counts -> Math.max(0.5, counts.get(1).asDouble()) / counts.get(0).asDouble())
        .or(() -> sandbox.session().snapshot().flatMap(any -> estimatedShare(role, table, test)));
  }

  /** The planner's, where there are no rows. */
  private Optional<Double> estimatedShare(String role, Table table, String test) {
    String explain = "EXPLAIN (FORMAT JSON) SELECT FROM " + table.sql() + " WHERE " + test;
    return answers
        .computeIfAbsent(
            new Question(role, table, test, ""),
            any ->
                AmazeException.attempt(
                    () ->
                        Json.parse(sandbox.text(ExecutionRole.of(role), explain))
                            .at("/0/Plan/Plan Rows")))
        .map(
            rows ->
                Math.min(1, Math.max(1, rows.asDouble()) / Math.max(1, table.storage().rows())));
  }

  /** How many rows have each value, by the estimator of Haas and Stokes that ANALYZE uses. */
  public Optional<Double> rowsPerValue(String role, Table table, String value) {
    return ask(role, table, value, Resources.sql(SelectivitySampler.class, "repeats.sql"))
        .filter(counts -> counts.get("values").asInt() > 0)
        .map(
            counts -> {
              double seen = counts.get("rows").asDouble();
              double once = counts.get("once").asDouble();
              double all =
                  Math.max(seen, table.storage().rows() * seen / counts.get("sampled").asDouble());
              return all
                  * (seen - once + once * seen / all)
                  / (seen * counts.get("values").asDouble());
            });
  }

  /** The mean bytes of a value. */
  public Optional<Double> width(String role, Table table, String value) {
    return ask(
            role, table, value, "SELECT to_json(coalesce(avg(pg_column_size(v)), 0)) FROM sample")
        .map(JsonNode::asDouble);
  }

  /** The query that reads the sample. */
  public static String values(Table table, String value) {
    return "SELECT " + value + " AS v FROM " + BlockSample.holding(ROWS, table).sql(0);
  }

  private Optional<JsonNode> run(Question question) {
    String query =
        "WITH sample AS MATERIALIZED ("
            + values(question.table(), question.value())
            + ") "
            + question.summary();
    try {
      return Optional.of(
          Json.parse(
              sandbox.text(ExecutionRole.of(question.role()).with("row_security", "off"), query)));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }
}
