package amaze.catalog;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How conditions depend on each other, and how values meet in a join and lie in their blocks, where
 * the planner's assumptions are known to fail. It sees what one role may see, and no value leaves
 * the server but those of pg_stats.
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

  /**
   * From this ratio on, of a key's values to those in use or of the most common value's rows to the
   * mean, references are uneven.
   */
  private static final double UNEVEN = 3;

  /**
   * A condition on one table that names nothing outside pg_catalog but tables.
   *
   * @param share of the rows, those that are expected to pass
   */
  public record Filter(String sql, double share) {}

  /** Columns of one table, in the order in which they are joined. */
  public record Side(Table table, List<Column> columns, Optional<Filter> filter) {
    public Side where(Filter condition) {
      return new Side(table, columns, Optional.of(condition));
    }

    /** The condition that a column of another table has one of this side's values. */
    public Filter asFilterOn(Column other) {
      Filter own = filter.orElseThrow();
      return new Filter(
          other.sql()
              + " IN (SELECT "
              + columns.get(0).sql()
              + " FROM "
              + new BlockSample(table, 1, 5L * SAMPLED_ROWS).sql(0, own.sql())
              + ")",
          own.share());
    }
  }

  /** Of all pairs of rows from two samples, how many agree in the joined columns. */
  public record Matches(double found, double pairs) {
    /** No match is taken for half of one. */
    public double selectivity() {
      return Math.max(0.5, found) / pairs;
    }

    public boolean areEvidence() {
      return found >= FEWEST_MATCHES;
    }

    /** Whether they are so few that this selectivity must be too high. */
    public boolean contradict(double selectivity) {
      return selectivity * pairs >= found + FEWEST_MATCHES;
    }
  }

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
  private final Map<List<Side>, Optional<Matches>> matches = new HashMap<>();
  private final Map<String, Optional<JsonNode>> counts = new HashMap<>();
  private final Map<Side, long[]> samples = new HashMap<>();
  private final Map<TableColumn, Double> scatters = new HashMap<>();
  private final Map<TableColumn, Boolean> ranged = new HashMap<>();

  public SampledStatistics(Sandbox sandbox, Statistics statistics, String role) {
    this.sandbox = sandbox;
    this.statistics = statistics;
    this.role = role;
  }

  public static boolean usesFew(double values, double keyValues) {
    return values * UNEVEN <= keyValues;
  }

  /** Whether a column uses few of a key's values, or some far more often than others. */
  public boolean hasSkewedReferences(Side referring, double keyValues) {
    Column column = referring.columns().get(0);
    return usesFew(column.distinct(), keyValues) || skew(referring.table(), column) >= UNEVEN;
  }

  /** None where a table cannot be read, or where no sampled row passes its filter. */
  public Optional<Matches> matches(Side one, Side other) {
    // In a fixed order, so that the samples do not depend on which plan asks first.
    return matches.computeIfAbsent(
        Stream.of(one, other)
            .sorted(
                Comparator.comparing((Side side) -> side.filter().isPresent())
                    .thenComparing(Side::toString))
            .toList(),
        sides ->
            matches(
                samples.computeIfAbsent(sides.get(0), any -> hashes(sides.get(0), 1)),
                hashes(sides.get(1), 2)));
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
        .computeIfAbsent(query, this::ask)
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
   * passes another, beyond what chance explains. None where too few sampled rows pass.
   */
  public Optional<Double> shareBeforeMatch(
      Table table, String selected, String order, String passing) {
    String query =
        ("SELECT json_build_array(count(*), count(*) FILTER (WHERE passes), min(place) FILTER (WHERE passes))"
                + " FROM (SELECT %s AS passes, row_number() OVER (ORDER BY %s) AS place FROM (SELECT * FROM %s) AS sample) AS ordered")
            .formatted(passing, order, BlockSample.holding(SAMPLED_ROWS, table).sql(0, selected));
    return counts
        .computeIfAbsent(query, this::ask)
        .filter(found -> found.get(1).asDouble() >= FEWEST_MATCHES)
        .map(
            found ->
                Math.max(
                    0,
                    found.get(2).asDouble() / found.get(0).asDouble()
                        - FEWEST_MATCHES / found.get(1).asDouble()));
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
  private double blocksPerRow(Table table, Column column) {
    return scatters.computeIfAbsent(
        new TableColumn(table, column),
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
        new TableColumn(table, column),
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

  private static Optional<Matches> matches(long[] these, long[] those) {
    Map<Long, Integer> counts = new HashMap<>();
    Arrays.stream(those)
        .filter(hash -> hash != 0)
        .forEach(hash -> counts.merge(hash, 1, Integer::sum));
    double found = Arrays.stream(these).mapToDouble(hash -> counts.getOrDefault(hash, 0)).sum();
    return Optional.of(new Matches(found, (double) these.length * those.length))
        .filter(all -> all.pairs() > 0);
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

  /**
   * A hash of each sampled row's columns, or 0 where one is NULL. concat_ws() uses the types' own
   * output functions, where a cast could run a user's.
   */
  private long[] hashes(Side side, int seed) {
    String columns = side.columns().stream().map(Column::sql).collect(joining(", "));
    Filter filter = side.filter().orElse(new Filter("true", 1));
    String query =
        "SELECT coalesce(json_agg(hash), '[]') FROM (SELECT CASE WHEN num_nulls(%1$s) = 0 THEN hashtextextended(concat_ws(',', %1$s), 0) ELSE 0 END AS hash FROM %2$s) AS sample"
            .formatted(
                columns,
                BlockSample.holding(SAMPLED_ROWS, side.table(), filter.share())
                    .sql(seed, filter.sql()));
    return ask(query).stream().flatMap(JsonNode::valueStream).mapToLong(JsonNode::asLong).toArray();
  }
}
