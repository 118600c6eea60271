package amaze.catalog;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Draws one {@link RowSample} of a table for all statements that read it, in one scan of no more
 * blocks than ANALYZE reads. The sample is stratified: a row that passes a selective filter is more
 * likely to be drawn, and a row that others often refer to is drawn whenever its block is read.
 */
public final class RowSampler {
  private static final int MOST_BLOCKS = 30_000;

  /** Enough to see joins of two tables whose rows were written in the same order. */
  private static final int FEWEST_BLOCKS = 2_500;

  private static final int PILOT_BLOCKS = 200;

  /** A table of so many rows is taken whole. */
  private static final int FEW_ROWS = 100_000;

  private static final int UNFILTERED_ROWS = 30_000;
  private static final int ROWS_OF_A_FILTER = 10_000;
  private static final int FEWEST_ROWS_OF_A_FILTER = 1_000;

  /** A sample that reaches this has met far more rows than its pilot promised. */
  private static final int MOST_ROWS = 3 * FEW_ROWS;

  /** Bounds the server's work on one table, in rows times filters. */
  private static final double MOST_TESTS = 20e6;

  /** About what reading a block and testing its rows takes. */
  private static final Duration BLOCK_TIME = Duration.ofNanos(20_000);

  private static final int MOST_CONDITIONS = 400;
  private static final int RATE_STEPS = 1 << 20;
  private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
  private static final Set<String> TEXTS = Set.of("text", "character varying");

  /** The rows that pass all of some conditions, and the share of them that is drawn. */
  private record Stratum(List<String> conditions, double rate) {}

  private final Table table;
  private final int seed;
  private final Set<Column> columns = new LinkedHashSet<>();
  private final Set<String> conditions = new LinkedHashSet<>();
  private final Set<List<String>> filters = new LinkedHashSet<>();
  private final Map<Column, Set<String>> certain = new LinkedHashMap<>();

  /** Samples with different numbers are independent, as the two sides of a self-join must be. */
  public RowSampler(Table table, int number) {
    this.table = table;
    this.seed = (table.name().hashCode() >>> 2) + (isSmall(table) ? 0 : number);
  }

  /** Whether one sample of it can serve both sides of a self-join. */
  public static boolean isSmall(Table table) {
    return table.storage().rows() <= FEW_ROWS && table.storage().pages() <= mostBlocks(table);
  }

  /** Columns of the same family have the same hash for equal values. */
  public static Optional<String> hashFamily(Column column) {
    String type = column.type();
    return Optional.of(INTEGERS.contains(type) ? "bigint" : TEXTS.contains(type) ? "text" : type)
        .filter(any -> column.deduplicable() || type.equals("bpchar") || type.equals("numeric"));
  }

  /** Whether {@link #add} can take so many more conditions. */
  public boolean hasRoomFor(List<String> filter) {
    return conditions.size() + filter.size() <= MOST_CONDITIONS || conditions.containsAll(filter);
  }

  /** The conditions name nothing outside pg_catalog. */
  public void add(List<String> filter, Collection<Column> joinColumns) {
    columns.addAll(joinColumns);
    conditions.addAll(filter);
    if (!filter.isEmpty()) {
      filters.add(filter);
    }
  }

  /** Asks for the rows with these values of a unique column. */
  public void include(Column key, Collection<String> values) {
    if (!isSmall(table) && !values.isEmpty()) {
      certain.computeIfAbsent(key, any -> new TreeSet<>()).addAll(values);
    }
  }

  /** The most blocks that it reads. */
  public double blocks() {
    return Math.min(
        (double) table.storage().pages(),
        filters.isEmpty() && certain.isEmpty() ? FEWEST_BLOCKS : mostBlocks(table));
  }

  public Duration expectedTime() {
    return BLOCK_TIME.multipliedBy((long) blocks());
  }

  /** The same for any sample of a table. */
  public static Duration longestDraw(Table table) {
    return BLOCK_TIME.multipliedBy(Math.min(table.storage().pages(), mostBlocks(table)));
  }

  /** About as many numbers as its sample holds, at most. */
  public double size() {
    return Math.min(table.storage().rows(), FEW_ROWS) * (1 + columns.size());
  }

  /** None where the role may not read every row, or where a condition fails on some row. */
  public Optional<RowSample> draw(Sandbox sandbox, String role) {
    ExecutionRole reader = ExecutionRole.of(role).with("row_security", "off");
    Function<String, JsonNode> server = query -> Json.parse(sandbox.text(reader, query));
    try {
      return isSmall(table)
          ? read(server, 1, List.of(new Stratum(List.of(), 1)))
          : stratified(server);
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  /** A condition on a value that is stored apart reads further blocks. */
  private static int mostBlocks(Table table) {
    return table.storage().toasted() ? FEWEST_BLOCKS : MOST_BLOCKS;
  }

  /** A pilot sample shows how many blocks each filter needs, and which share of its rows. */
  private Optional<RowSample> stratified(Function<String, JsonNode> server) {
    double pages = Math.max(1, (double) table.storage().pages());
    double rows = Math.max(1, table.storage().rows());
    double[] passing = pilot(server, Math.min(1, PILOT_BLOCKS / pages));
    double rarest = certain.isEmpty() ? Arrays.stream(passing).min().orElse(rows) : 0;
    double wanted =
        Math.min(FEWEST_ROWS_OF_A_FILTER * 3 / rarest, MOST_TESTS / rows / (1 + filters.size()));
    double fraction =
        Math.min(1, Math.max(FEWEST_BLOCKS, Math.min(mostBlocks(table), wanted * pages)) / pages);

    double each =
        Math.max(
            FEWEST_ROWS_OF_A_FILTER,
            Math.min(
                ROWS_OF_A_FILTER,
                (double) (FEW_ROWS - UNFILTERED_ROWS) / Math.max(1, filters.size())));
    double usual = rate(UNFILTERED_ROWS / (fraction * rows));
    List<Stratum> strata = new ArrayList<>(List.of(new Stratum(List.of(), usual)));
    int place = 0;
    for (List<String> filter : filters) {
      strata.add(new Stratum(filter, rate(each / (fraction * passing[place++]))));
    }
    certain.forEach(
        (key, values) ->
            strata.add(
                new Stratum(
                    List.of(
                        values.stream()
                            .map(Quoting::literal)
                            .collect(joining(", ", key.sql() + " IN (", ")"))),
                    1)));
    strata.subList(1, strata.size()).removeIf(stratum -> stratum.rate() <= usual);
    return read(server, fraction, strata);
  }

  /** About how many rows of the table pass each filter. */
  private double[] pilot(Function<String, JsonNode> server, double fraction) {
    if (filters.isEmpty()) {
      return new double[0];
    }
    String counts =
        filters.stream()
            .map(filter -> "count(*) FILTER (WHERE " + String.join(" AND ", filter) + ")")
            .collect(joining(", "));
    return server
        .apply(
            "SELECT to_json(ARRAY["
                + counts
                + "]) FROM (SELECT * FROM "
                + new BlockSample(table, fraction, MOST_ROWS).sql(seed + 1)
                + ") AS sample")
        .valueStream()
        .mapToDouble(count -> (count.asDouble() + 1) / fraction)
        .toArray();
  }

  private static double rate(double wanted) {
    return Math.ceil(Math.min(1, wanted) * RATE_STEPS) / RATE_STEPS;
  }

  private Optional<RowSample> read(
      Function<String, JsonNode> server, double fraction, List<Stratum> strata) {
    Set<String> tests = new LinkedHashSet<>(conditions);
    strata.forEach(stratum -> tests.addAll(stratum.conditions()));
    JsonNode answer = server.apply(query(fraction, strata, tests));
    int count = answer.get(0).asInt();
    if (count == 0 || count >= MOST_ROWS) {
      return Optional.empty();
    }
    Iterator<JsonNode> parts = answer.iterator();
    parts.next();
    Map<Column, int[]> hashes = new HashMap<>();
    columns.forEach(column -> hashes.put(column, integers(parts.next())));
    Map<String, BitSet> passing = new HashMap<>();
    for (String test : tests) {
      BitSet rows = new BitSet();
      Arrays.stream(integers(parts.next())).forEach(rows::set);
      passing.put(test, rows);
    }
    float[] weights = new float[count];
    Table.Storage storage = table.storage();
    RowSample sample =
        new RowSample(
            weights,
            fraction < 1 ? storage.rows() / (double) storage.pages() / fraction : 0,
            hashes,
            passing);
    // A row has the chance of the likeliest stratum that it is in.
    for (Stratum stratum :
        strata.stream().sorted(Comparator.comparingDouble(Stratum::rate)).toList()) {
      float weight = (float) (1 / (fraction * stratum.rate()));
      sample.passing(stratum.conditions()).stream().forEach(row -> weights[row] = weight);
    }
    return Optional.of(sample);
  }

  /** It gives the number of rows, the hashes of each column, and the rows that pass each test. */
  private String query(double fraction, List<Stratum> strata, Set<String> tests) {
    String aggregate = ", encode(string_agg(int4send(%s), '') FILTER (WHERE %s), 'base64')";
    return "SELECT to_json(ARRAY[count(*)::text"
        + columns.stream()
            .map(column -> aggregate.formatted(hash(column), "true"))
            .collect(joining())
        + tests.stream().map(test -> aggregate.formatted("amaze_row", test)).collect(joining())
        + "]) FROM (SELECT row_number() OVER ()::int - 1 AS amaze_row, * FROM "
        + new BlockSample(table, fraction, MOST_ROWS)
            .sql(seed, strata.stream().map(this::drawn).collect(joining(" OR ")))
        + ") AS sample";
  }

  private String drawn(Stratum stratum) {
    String lot =
        stratum.rate() == 1
            ? "true"
            : "hashtidextended(ctid, "
                + seed
                + ") & "
                + (RATE_STEPS - 1)
                + " < "
                + Math.round(stratum.rate() * RATE_STEPS);
    return Stream.concat(stratum.conditions().stream(), Stream.of(lot))
        .collect(joining(" AND ", "(", ")"));
  }

  /** concat() uses the type's own output function, where a cast could run a user's. */
  private static String hash(Column column) {
    String value =
        switch (hashFamily(column).orElseThrow()) {
          case "bigint" -> "hashint8(%s)";
          case "numeric" -> "hash_numeric(%s)";
          case "bpchar" -> "hashtext(rtrim(concat(%s)) COLLATE \"C\")";
          default -> "hashtext(concat(%s) COLLATE \"C\")";
        };
    return "CASE WHEN "
        + column.sql()
        + " IS NULL THEN "
        + RowSample.NULL
        + " ELSE "
        + value.formatted(column.sql())
        + " END";
  }

  private static int[] integers(JsonNode base64) {
    IntBuffer buffer =
        ByteBuffer.wrap(Base64.getDecoder().decode(base64.asText("").replace("\n", "")))
            .asIntBuffer();
    int[] values = new int[buffer.remaining()];
    buffer.get(values);
    return values;
  }
}
