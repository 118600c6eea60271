package amaze.catalog;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How values meet in a join and lie in their blocks, where the planner's assumptions are known to
 * fail. It sees what one role may see, and no value leaves the server but those of pg_stats.
 */
public final class SampledStatistics {
  private static final int SAMPLED_ROWS = 15_000;
  private static final int NEIGHBOURING_ROWS = 2_000;

  /** Fewer matches between two samples could be chance. */
  private static final int FEWEST_MATCHES = 3;

  /**
   * The sample has about the rows of one BRIN range, which a few strays stretch over all values.
   */
  private static final int MOST_STRAY_BLOCKS = 1;

  /** Columns of one table, in the order in which they are joined. */
  public record Side(Table table, List<Column> columns) {}

  private final Sandbox sandbox;
  private final Statistics statistics;
  private final String role;
  private final Map<List<Side>, Double> selectivities = new HashMap<>();
  private final Map<List<Side>, Double> shares = new HashMap<>();
  private final Map<Side, Double> scatters = new HashMap<>();
  private final Map<Side, Boolean> ranged = new HashMap<>();

  public SampledStatistics(Sandbox sandbox, Statistics statistics, String role) {
    this.sandbox = sandbox;
    this.statistics = statistics;
    this.role = role;
  }

  /**
   * The share of a key's values that lie within the range of a column that refers to it. A calendar
   * can span centuries, of which the facts use a few years.
   */
  public double shareInRange(Side key, Side referring) {
    return shares.computeIfAbsent(
        List.of(key, referring),
        any ->
            distribution(key)
                .flatMap(keys -> distribution(referring).flatMap(keys::shareWithin))
                .orElse(1.0));
  }

  /**
   * The share of all pairs of rows that agree in several columns at once, or 0 where two samples
   * cannot tell. The planner takes the columns for independent, which those of one key are not.
   */
  public double selectivity(Side one, Side other) {
    // In a fixed order, so that the samples do not depend on which plan asks first.
    return selectivities.computeIfAbsent(
        Stream.of(one, other).sorted(Comparator.comparing(Side::toString)).toList(),
        sides -> sampledSelectivity(sides.get(0), sides.get(1)));
  }

  /**
   * How many blocks an index on a column leads to for each row: 1 where equal values lie far apart,
   * and less where they were written together. Correlation shows that only if they also ascend.
   */
  public double blocksPerRow(Table table, Column column) {
    return scatters.computeIfAbsent(
        new Side(table, List.of(column)),
        any ->
            ask("SELECT to_json(count(DISTINCT place) / greatest(1.0, count(*))) FROM (SELECT hashtext(concat_ws(',', tableoid, (ctid::text::point)[0], "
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
        new Side(table, List.of(column)),
        any ->
            ask(("WITH sample (partition, block, v) AS (SELECT tableoid, (ctid::text::point)[0], "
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

  private Optional<ColumnStatistics> distribution(Side side) {
    return statistics.distribution(role, side.table(), side.columns().get(0));
  }

  private double sampledSelectivity(Side one, Side other) {
    String query =
        ("WITH one AS (" + counts(one, 1) + "), other AS (" + counts(other, 2) + ") ")
            + Resources.sql(SampledStatistics.class, "matches.sql");
    return ask(query)
        .filter(found -> found.path("matches").asDouble() >= FEWEST_MATCHES)
        .map(found -> found.path("matches").asDouble() / found.path("pairs").asDouble())
        .orElse(0.0);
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

  /** concat_ws() uses the types' own output functions, where a cast could run a user's. */
  private static String counts(Side side, int seed) {
    String columns = side.columns().stream().map(Column::sql).collect(joining(", "));
    return "SELECT key, count(*) AS rows FROM (SELECT CASE WHEN num_nulls("
        + (columns + ") = 0 THEN hashtextextended(concat_ws(',', " + columns + "), 0) END AS key")
        + (" FROM " + BlockSample.holding(SAMPLED_ROWS, side.table()).sql(seed))
        + ") AS sample GROUP BY key";
  }
}
