package amaze.whatif.size;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.index.Key;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;

/**
 * Whole blocks of a table, as a hash and a width for each value. No value leaves the server. For a
 * partial index it holds only the rows that match.
 *
 * <p>Whole blocks, because pg_stats.n_distinct is far too low where equal values lie together, and
 * because only real rows show how the columns of a composite key depend on each other.
 */
final class TableSample {
  /** A fiftieth of a table is enough to see its keys repeat. These bound that from both sides. */
  private static final double WANTED_SHARE = 0.02;

  private static final int FEWEST_ROWS = 30_000;
  private static final int WANTED_ROWS = 100_000;
  private static final int FEWEST_IF_HURRIED = 8_000;
  private static final int MOST_BLOCKS = 8_000;

  /** With a larger error in the rows that match a predicate, more blocks are read. */
  private static final double TOLERATED_ERROR = 0.02;

  private static final int INTEGER_DIGITS = 8;
  private static final int PLACE_DIGITS = 12;

  private final int[] partitions;
  private final int[] blocks;
  private final Map<Key, int[]> hashes = new HashMap<>();
  private final Map<Key, int[]> widths = new HashMap<>();
  private final long scanned;
  private final double fraction;
  private final double error;

  private TableSample(SampleQuery query, double drawn, String answer) {
    Table.Storage storage = query.table().storage();
    Iterator<String> parts = Arrays.asList(answer.split(";", -1)).iterator();
    String count = parts.next();
    blocks = numbers(parts.next(), PLACE_DIGITS);
    scanned = count.isEmpty() ? rows() : Long.parseLong(count, 16);
    partitions = storage.partitioned() ? numbers(parts.next(), INTEGER_DIGITS) : new int[rows()];
    query.hashed().forEach(key -> hashes.put(key, numbers(parts.next(), INTEGER_DIGITS)));
    query.measured().forEach(key -> widths.put(key, numbers(parts.next(), INTEGER_DIGITS)));
    hashes.forEach((key, values) -> widths.computeIfAbsent(key, any -> fixedWidths(key, values)));

    // The catalog's count is the sharper one, unless the sample shows that it is out of date.
    double counted = (double) scanned / drawn;
    double chance = 4 / Math.sqrt(Math.max(1, (double) storage.pages() * drawn));
    boolean believed =
        isCutShort() || (drawn < 1 && Math.abs(storage.rows() - counted) <= counted * chance);
    double tableRows = believed ? Math.max(storage.rows(), (double) scanned) : counted;
    fraction = tableRows > 0 ? (double) scanned / tableRows : 1;
    error = query.predicate().isPresent() ? errorOfMatches(storage.pages()) : 0;
  }

  /**
   * The rows that a sample of a table should have.
   *
   * @param scale less than 1 where time is short
   */
  static double wantedRows(Table table, double scale) {
    double rows = table.storage().rows();
    double usual = Math.max(FEWEST_ROWS, Math.min(WANTED_ROWS, WANTED_SHARE * rows));
    return Math.min(Math.max(1, rows), Math.max(FEWEST_IF_HURRIED, scale * usual));
  }

  /** Empty where the blocks that were drawn hold too little. */
  static Optional<TableSample> take(
      Sandbox sandbox, ExecutionRole actor, SampleQuery query, double scale) {
    Table.Storage storage = query.table().storage();
    ExecutionRole reader = actor.with("row_security", "off");
    double rows = wantedRows(query.table(), scale);
    double most = MOST_BLOCKS / Math.max(1.0, (double) storage.pages());
    double drawn = rounded(Math.min(rows / Math.max(1, storage.rows()), most));
    TableSample sample = new TableSample(query, drawn, sandbox.text(reader, query.sql(drawn)));
    if (query.predicate().isPresent() && sample.isThin() && scale == 1) {
      double wider =
          Math.min(
              most,
              drawn * (sample.error > TOLERATED_ERROR ? WANTED_ROWS : FEWEST_ROWS) / sample.rows());
      if (wider > 1.5 * drawn) {
        drawn = rounded(wider);
        sample = new TableSample(query, drawn, sandbox.text(reader, query.sql(drawn)));
      }
    }
    boolean tooFew = drawn < 1 && (double) sample.scanned < storage.rows() * drawn / 10;
    return tooFew || (sample.isCutShort() && query.predicate().isPresent())
        ? Optional.empty()
        : Optional.of(sample);
  }

  int rows() {
    return blocks.length;
  }

  /** The share of the table that was read. */
  double fraction() {
    return fraction;
  }

  /** The relative standard error of the number of rows that match the predicate. */
  double error() {
    return error;
  }

  int partition(int row) {
    return partitions[row];
  }

  int block(int row) {
    return blocks[row];
  }

  int[] hashes(Key key) {
    return requireNonNull(hashes.get(SampleQuery.value(key)), key.sql());
  }

  /** In bytes, and 0 for NULL. */
  int[] widths(Key key) {
    return requireNonNull(widths.get(SampleQuery.value(key)), key.sql());
  }

  /** With no match at all the index is tiny, and not worth a second look. */
  private boolean isThin() {
    return rows() > 0 && (rows() < FEWEST_ROWS || error > TOLERATED_ERROR);
  }

  private boolean isCutShort() {
    return rows() == SampleQuery.MOST_ROWS;
  }

  /** Blocks are what was drawn, so matches that lie together count as few. */
  private double errorOfMatches(long pages) {
    if (rows() == 0) {
      return 0;
    }
    double squares = 0;
    int start = 0;
    for (int next = 1; next <= rows(); next++) {
      if (next == rows() || blocks[next] != blocks[start]) {
        squares += Math.pow(next - start, 2);
        start = next;
      }
    }
    double ifEven = 1 / Math.max(1, (double) pages * fraction);
    return Math.sqrt(Math.max(0, (1 - fraction) * (squares / Math.pow(rows(), 2) - ifEven)));
  }

  private static double rounded(double fraction) {
    return fraction > 0.5 ? 1 : fraction;
  }

  private static int[] fixedWidths(Key key, int[] hashes) {
    int length = key.column().orElseThrow().length();
    return Arrays.stream(hashes).map(hash -> hash == 0 ? 0 : length).toArray();
  }

  /** The integer at the start of each item. */
  private static int[] numbers(String text, int digits) {
    byte[] hex = text.getBytes(StandardCharsets.US_ASCII);
    int[] numbers = new int[hex.length / digits];
    for (int i = 0; i < numbers.length; i++) {
      int number = 0;
      for (int at = digits * i; at < digits * i + INTEGER_DIGITS; at++) {
        // Of '0' to '9' and 'a' to 'f', only the letters have bit 6. HexFormat takes thrice as
        // long.
        number = number << 4 | ((hex[at] & 15) + 9 * (hex[at] >> 6));
      }
      numbers[i] = number;
    }

    return numbers;
  }
}
