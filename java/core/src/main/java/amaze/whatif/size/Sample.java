package amaze.whatif.size;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Actor;
import amaze.db.Sandbox;
import amaze.index.Index;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Whole blocks of a table, as a hash and a width for each value. No value leaves the server.
 *
 * <p>Whole blocks, because pg_stats.n_distinct is far too low where equal values lie together, and
 * because only real rows show how the columns of a composite key depend on each other.
 */
final class Sample {
  /** A fiftieth of a table is enough to see its keys repeat. These bound that from both sides. */
  private static final double WANTED_SHARE = 0.02;

  private static final int FEWEST_ROWS = 30_000;
  private static final int WANTED_ROWS = 100_000;
  private static final int MOST_ROWS = 3 * WANTED_ROWS;
  private static final int MOST_BLOCKS = 8_000;
  private static final String REPEATING_TYPES =
      "{int2,int4,int8,text,varchar,bpchar,date,timestamp,timestamptz,bool,uuid}";

  /**
   * One column or expression.
   *
   * @param widths in bytes, and 0 for NULL
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and too many to box
  record Values(int[] hashes, int[] widths) {}

  private final int[] partitions;
  private final int[] blocks;
  private final Map<String, Values> values = new HashMap<>();
  private final double tableRows;

  private Sample(Table table, double fraction, Map<String, Integer> lengths, String answer) {
    Iterator<String> parts = Arrays.asList(answer.split(";", -1)).iterator();
    partitions = numbers(parts.next());
    blocks = numbers(parts.next());
    lengths.forEach(
        (sql, length) -> {
          int[] hashes = numbers(parts.next());
          int[] widths =
              length > 0
                  ? Arrays.stream(hashes).map(hash -> hash == 0 ? 0 : length).toArray()
                  : numbers(parts.next());
          values.put(sql, new Values(hashes, widths));
        });
    // The catalog's count is the sharper one, unless the sample shows that it is out of date.
    double counted = rows() / fraction;
    double believed = table.storage().rows();
    double error = 4 / Math.sqrt(Math.max(1, (double) table.storage().pages() * fraction));
    boolean whole = fraction >= 1 && rows() < MOST_ROWS;
    tableRows =
        !whole && (rows() == MOST_ROWS || Math.abs(believed - counted) <= counted * error)
            ? Math.max(believed, rows())
            : counted;
  }

  /** Reads what these indexes hold. Empty where the blocks that were drawn hold too little. */
  static Optional<Sample> take(Sandbox sandbox, Actor actor, Table table, List<Index> indexes) {
    Table.Storage storage = table.storage();
    double rows = Math.max(FEWEST_ROWS, Math.min(WANTED_ROWS, WANTED_SHARE * storage.rows()));
    double wanted =
        Math.min(
            rows / Math.max(1, storage.rows()),
            MOST_BLOCKS / Math.max(1.0, (double) storage.pages()));

    double fraction = wanted > 0.5 ? 1 : wanted;
    Map<String, Integer> lengths = new LinkedHashMap<>();
    List<String> fields =
        new ArrayList<>(
            List.of("tableoid::integer", "(ctid::text::point)[0]::bigint::bit(32)::integer"));
    for (Index index : indexes) {
      index.stored().forEach(key -> select(key.sql(), key.column(), lengths, fields));
      index.predicate().ifPresent(test -> select(matches(test), Optional.empty(), lengths, fields));
    }
    String answer = sandbox.text(actor.with("row_security", "off"), query(table, fraction, fields));
    return Optional.of(new Sample(table, fraction, lengths, answer))
        .filter(sample -> fraction >= 1 || sample.rows() >= storage.rows() * fraction / 10);
  }

  int rows() {
    return blocks.length;
  }

  double tableRows() {
    return tableRows;
  }

  /** The share of the table that this is. */
  double fraction() {
    return tableRows > 0 ? rows() / tableRows : 1;
  }

  int partition(int row) {
    return partitions[row];
  }

  int block(int row) {
    return blocks[row];
  }

  Values values(String sql) {
    return requireNonNull(values.get(sql), sql);
  }

  /** The rows that an index has an entry for. */
  IntPredicate rowsOf(Index index) {
    return index
        .predicate()
        .map(test -> values(matches(test)).widths())
        .<IntPredicate>map(widths -> row -> widths[row] > 0)
        .orElse(row -> true);
  }

  private static String matches(String predicate) {
    return "(CASE WHEN " + predicate + " THEN true END)";
  }

  /** concat() uses the type's own output function, where a cast could run a user's function. */
  private static void select(
      String sql, Optional<Column> column, Map<String, Integer> lengths, List<String> fields) {
    int length = column.map(Column::length).orElse(-1);
    if (lengths.putIfAbsent(sql, length) != null) {
      return;
    }
    String hash = "hashtext(concat(" + sql + ")) | 1";
    if (column.isEmpty()) {
      hash =
          "CASE WHEN pg_typeof("
              + sql
              + ") = ANY ('"
              + REPEATING_TYPES
              + "'::regtype[]) THEN "
              + hash
              + " ELSE hashtext(ctid::text) | 1 END";
    } else if (!column.get().deduplicable()) {
      hash = "1";
    }
    fields.add("CASE WHEN " + sql + " IS NULL THEN 0 ELSE " + hash + " END");
    if (length < 0) {
      // A computed value has a longer header than it has in a row, whose own takes 24 bytes.
      String size =
          column.isPresent()
              ? "pg_column_size(" + sql + ")"
              : "pg_column_size(ROW(" + sql + ")) - 24";
      fields.add("CASE WHEN " + sql + " IS NULL THEN 0 ELSE " + size + " END");
    }
  }

  private static String query(Table table, double fraction, List<String> fields) {
    return "SELECT array_to_string(ARRAY["
        + IntStream.range(0, fields.size())
            .mapToObj(i -> "coalesce(encode(string_agg(int4send(f" + i + "), ''), 'hex'), '')")
            .collect(joining(", "))
        + "], ';') FROM (SELECT "
        + IntStream.range(0, fields.size())
            .mapToObj(i -> fields.get(i) + " AS f" + i)
            .collect(joining(", "))
        + (table.storage().partitioned() ? " FROM " : " FROM ONLY ")
        + table.sql()
        + (" TABLESAMPLE SYSTEM (" + 100 * fraction + ") REPEATABLE (0) LIMIT " + MOST_ROWS)
        + ") AS sample";
  }

  private static int[] numbers(String hex) {
    int[] numbers = new int[hex.length() / 8];
    Arrays.setAll(numbers, i -> HexFormat.fromHexDigits(hex, 8 * i, 8 * i + 8));
    return numbers;
  }
}
