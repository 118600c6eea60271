package amaze.catalog;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How conditions depend on each other, and how values lie in their blocks, where the planner's
 * assumptions are known to fail. It sees what one role may see, and no value leaves the server but
 * those of pg_stats.
 */
public final class SampledStatistics {
  private static final int SAMPLED_ROWS = 15_000;
  private static final int NEIGHBOURING_ROWS = 2_000;

  /** Fewer matches could be chance. */
  private static final int FEWEST_MATCHES = 3;

  /**
   * The sample has about the rows of one BRIN range, which a few strays stretch over all values.
   */
  private static final int MOST_STRAY_BLOCKS = 1;

  /**
   * How many rows of a sample pass some conditions.
   *
   * @param together those that pass all of them
   * @param ifIndependent those that would, given how many pass each
   */
  public record Counts(double rows, double together, double ifIndependent) {}

  private record TableColumn(Table table, Column column) {}

  private final Sandbox sandbox;
  private final Statistics statistics;
  private final String role;

  private final Map<String, Optional<JsonNode>> counts = new HashMap<>();

  private final Map<TableColumn, Double> scatters = new HashMap<>();
  private final Map<TableColumn, Boolean> ranged = new HashMap<>();

  public SampledStatistics(Sandbox sandbox, Statistics statistics, String role) {
    this.sandbox = sandbox;
    this.statistics = statistics;
    this.role = role;
  }

  /** The conditions name nothing outside pg_catalog. */
  public Optional<Counts> count(Table table, List<String> conditions) {
    String query =
        "SELECT json_build_array(count(*), count(*) FILTER (WHERE %s)%s) FROM (SELECT * FROM %s) AS sample"
            .formatted(
                String.join(" AND ", conditions),
                conditions.stream()
                    .map(each -> ", count(*) FILTER (WHERE " + each + ")")
                    .collect(joining()),
                BlockSample.holding(SAMPLED_ROWS, table).sql(0));
    return counts
        .computeIfAbsent(
            query, any -> ask("rows with " + String.join(" AND ", conditions), table, query))
        .filter(found -> found.get(0).asDouble() > 0)
        .map(
            found -> {
              double rows = found.get(0).asDouble();
              double independent =
                  found
                      .valueStream()
                      .skip(2)
                      .mapToDouble(each -> each.asDouble() / rows)
                      .reduce(rows, (product, share) -> product * share);
              return new Counts(rows, found.get(1).asDouble(), independent);
            });
  }

  /**
   * Of the rows that one condition selects, the share that lies in this order before the first that
   * passes each of some others, beyond what chance explains. None where too few sampled rows pass.
   */
  public List<Optional<Double>> sharesBeforeMatch(
      Table table, String selected, String order, List<String> passing) {
    String query =
        ("SELECT to_json(ARRAY[count(*)%s]) FROM (SELECT *, row_number() OVER (ORDER BY %s) AS amaze_place"
                + " FROM (SELECT * FROM %s) AS sample) AS ordered")
            .formatted(
                passing.stream()
                    .map(
                        ", count(*) FILTER (WHERE %1$s), min(amaze_place) FILTER (WHERE %1$s)"
                            ::formatted)
                    .collect(joining()),
                order,
                BlockSample.holding(SAMPLED_ROWS, table).sql(0, selected));
    String question =
        "rows with " + selected + " by " + order + " before " + String.join(", ", passing);
    Optional<JsonNode> answer = counts.computeIfAbsent(query, any -> ask(question, table, query));
    return IntStream.range(0, passing.size())
        .mapToObj(
            i ->
                answer
                    .filter(found -> found.get(1 + 2 * i).asDouble() >= FEWEST_MATCHES)
                    .map(
                        found ->
                            Math.max(
                                0,
                                found.get(2 + 2 * i).asDouble() / found.get(0).asDouble()
                                    - FEWEST_MATCHES / found.get(1 + 2 * i).asDouble())))
        .toList();
  }

  /** From 0, where an index on this column reads the table in order, to 1 for a block a row. */
  public double scatter(Table table, Column column) {
    double unordered = 1 - column.correlation() * column.correlation();
    return unordered < 0.1 ? unordered : Math.min(unordered, blocksPerRow(table, column));
  }

  /**
   * How many blocks an index on a column leads to for each row: 1 where equal values lie far apart,
   * and less where they were written together. Correlation shows that only if they also ascend.
   */
  public double blocksPerRow(Table table, Column column) {
    return scatters.computeIfAbsent(
        new TableColumn(table, column),
        any ->
            ask(
                    "blocks a row of " + column.sql(),
                    table,
                    "SELECT to_json(count(DISTINCT place) / greatest(1.0, count(*))) FROM (SELECT hashtext(concat_ws(',', tableoid, (ctid::text::point)[0], "
                        + column.sql()
                        + ")) AS place FROM "
                        + BlockSample.holding(NEIGHBOURING_ROWS, table).sql(0)
                        + ") AS sample ")
                .map(JsonNode::asDouble)
                .filter(share -> share > 0)
                .orElse(1.0));
  }

  /**
   * Whether each block holds only a narrow range of a column's values. Correlation does not tell:
   * it stays near 1 where one row in a hundred lies astray, or where nearly all values are equal.
   */
  public boolean liesInRanges(Table table, Column column) {
    return ranged.computeIfAbsent(
        new TableColumn(table, column),
        any ->
            ask(
                    "stray blocks of " + column.sql(),
                    table,
                    ("WITH sample (partition, block, v) AS (SELECT tableoid, (ctid::text::point)[0], "
                            + column.sql())
                        + (" FROM " + BlockSample.holding(SAMPLED_ROWS, table).sql(0) + ") ")
                        + Resources.sql(SampledStatistics.class, "strays.sql"))
                .filter(blocks -> blocks.asInt() <= MOST_STRAY_BLOCKS)
                .isPresent());
  }

  /** How many times as common a column's most common value is as its mean one. */
  public double skew(Table table, Column column) {
    return statistics
        .distribution(role, table, column)
        .filter(found -> !found.common().isEmpty())
        .map(found -> Math.max(1, found.common().get(0).share() * found.distinct()))
        .orElse(1.0);
  }

  /**
   * The one JSON value of a query that reads a bounded part of a table. The answer is remembered.
   */
  public Optional<JsonNode> askOnce(String query) {
    return counts.computeIfAbsent(query, this::ask);
  }

  /** For an answer that a snapshot keeps. */
  private Optional<JsonNode> ask(String question, Table table, String query) {
    return sandbox.session().samples().answer(question + " in " + table.sql(), () -> ask(query));
  }

  /** None where the role may not read every row. */
  private Optional<JsonNode> ask(String query) {
    try {
      return Optional.of(
          Json.parse(sandbox.text(ExecutionRole.of(role).with("row_security", "off"), query)));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }
}
