package amaze.whatif.writes;

import static amaze.whatif.writes.WriteOperation.BRIN_ROW;
import static amaze.whatif.writes.WriteOperation.BTREE_ENTRY;
import static amaze.whatif.writes.WriteOperation.ENTRY_BYTE;
import static amaze.whatif.writes.WriteOperation.GIN_KEY;
import static amaze.whatif.writes.WriteOperation.GIN_MERGED_KEY;
import static amaze.whatif.writes.WriteOperation.GIN_ROW;
import static amaze.whatif.writes.WriteOperation.GIST_ENTRY;
import static amaze.whatif.writes.WriteOperation.GIST_SIGNATURE;
import static amaze.whatif.writes.WriteOperation.HASH_ENTRY;
import static amaze.whatif.writes.WriteOperation.PARSED_WORD;
import static amaze.whatif.writes.WriteOperation.UNCACHED_LEVEL;
import static amaze.whatif.writes.WriteOperation.VARLENA_COMPARISON;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.index.Key;
import amaze.whatif.size.GinKeys;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What the cost of an index's entry depends on. For a table that is partitioned by range, the rows
 * and pages are those of one partition.
 *
 * @param share of the table's rows, those that it holds
 */
record IndexShape(Index index, double share, double rows, double pages, GinKeys ginKeys) {
  /** Updates move rows, so an ascending key seldom keeps a correlation near 1. */
  private static final double ASCENDING_CORRELATION = 0.5;

  private static final double CACHED_PAGES = 64;
  private static final int WIDEST_EXPRESSION = 32;
  private static final int TUPLE_HEADER = 8;
  private static final int LINE_POINTER = 4;
  private static final int POSTED_ROW = 6;
  private static final double USUAL_FILL = 0.85;

  /**
   * From the statistics alone, so that a B-tree's cost is the same before and after its keys have
   * been sampled.
   */
  static double btreePages(Index index, double rows, int blockSize) {
    double keys = distinctKeys(index, rows);
    double entry = entryBytes(index);
    double perRow =
        index.deduplicates()
            ? Math.min(entry, POSTED_ROW + entry * keys / Math.max(1, rows))
            : entry;
    return rows * perRow / (USUAL_FILL * blockSize);
  }

  /** The pages that inserted rows go to. */
  double pagesForInserts() {
    return targetPages(IndexShape::ascends, true);
  }

  /**
   * The same for an update, which is taken to pick its rows at random and to set a timestamp to the
   * present time.
   */
  double pagesForUpdates(Set<Column> assigned) {
    return targetPages(column -> assigned.contains(column) && isTimestamp(column), false);
  }

  /** Whether a B-tree keeps most of its rows in posting lists. */
  boolean hasPostingLists() {
    return index.isBtree() && index.deduplicates() && distinctKeys(index, rows) < rows / 2;
  }

  /**
   * The work for one row, where all new entries go to so many pages.
   *
   * @param justRead whether the statement has found the row through the entry's page
   */
  WriteWork entry(double targetPages, boolean justRead) {
    WriteWork work = new WriteWork();
    double uncached = justRead ? 0 : log2(1 + targetPages / CACHED_PAGES);
    if (index.keys().stream().anyMatch(key -> key.sql().contains("to_tsvector("))) {
      work.add(PARSED_WORD, ginKeys.perRow());
    }
    return switch (index.method()) {
      case Index.BTREE -> {
        double comparisons = targetPages > 1 ? log2(1 + rows) : 0;
        boolean varies = index.keys().get(0).column().filter(key -> key.length() > 0).isEmpty();
        yield work.add(BTREE_ENTRY, 1)
            .add(ENTRY_BYTE, entryBytes(index))
            .add(VARLENA_COMPARISON, varies ? comparisons : 0)
            .add(UNCACHED_LEVEL, uncached);
      }
      case "hash" -> work.add(HASH_ENTRY, 1).add(UNCACHED_LEVEL, uncached);
      case "brin" -> work.add(BRIN_ROW, 1);
      case "gin" ->
          work.add(GIN_ROW, 1)
              .add(GIN_KEY, ginKeys.perRow())
              .add(GIN_MERGED_KEY, ginKeys.distinctPerRow());
      default ->
          work.add(GIST_ENTRY, 1)
              .add(GIST_SIGNATURE, index.keys().stream().anyMatch(IndexShape::hasSignature) ? 1 : 0)
              .add(ENTRY_BYTE, entryBytes(index))
              .add(UNCACHED_LEVEL, uncached);
    };
  }

  /** How many of those pages one row changes. */
  double pagesPerRow() {
    return index.method().equals("gin") ? ginKeys.distinctPerRow() : 1;
  }

  private double targetPages(Predicate<Column> ascending, boolean rowsAscend) {
    Key first = index.keys().get(0);
    return Math.max(
        1,
        switch (index.method()) {
          case Index.BTREE -> targetPages(index.keys(), pages, ascending, rowsAscend);
          case "hash" -> Math.min(pages, distinct(first, rows));
          case "brin" -> rowsAscend ? 1 : pages;
          default -> pages;
        });
  }

  /**
   * Each value of a key has its own stretch of a B-tree. New entries go to the last stretch if the
   * key ascends, and else to all. Within a stretch the next key decides, and last the row's place
   * in the table.
   */
  private double targetPages(
      List<Key> keys, double stretch, Predicate<Column> ascending, boolean rowsAscend) {
    if (stretch <= 1 || keys.isEmpty()) {
      return rowsAscend ? 1 : Math.max(1, stretch);
    }
    Key key = keys.get(0);
    double values = distinct(key, rows);
    double within =
        targetPages(keys.subList(1, keys.size()), stretch / values, ascending, rowsAscend);
    if (orderingColumn(key).filter(ascending).isEmpty()) {
      return Math.min(stretch, values * within);
    }
    // The present time is a value that no row has yet.
    return rowsAscend ? within : 1;
  }

  /** An expression of one timestamp, such as date_trunc, follows that timestamp. */
  private Optional<Column> orderingColumn(Key key) {
    List<Column> columns = key.columns(index.table());
    return columns.stream()
        .filter(column -> key.column().isPresent() || (columns.size() == 1 && isTimestamp(column)))
        .findFirst();
  }

  private static boolean ascends(Column column) {
    return Math.abs(column.correlation()) > ASCENDING_CORRELATION;
  }

  private static boolean isTimestamp(Column column) {
    return column.type().startsWith("timestamp");
  }

  private static boolean hasSignature(Key key) {
    return key.options().contains("trgm")
        || key.sql().contains("to_tsvector(")
        || key.column().filter(column -> column.type().equals("tsvector")).isPresent();
  }

  private static double distinctKeys(Index index, double rows) {
    return index.keys().stream().mapToDouble(key -> distinct(key, rows)).reduce(1, (a, b) -> a * b);
  }

  private static double distinct(Key key, double rows) {
    return Math.max(1, key.column().map(Column::distinct).filter(known -> known > 0).orElse(rows));
  }

  private static double entryBytes(Index index) {
    int data = index.stored().mapToInt(key -> width(index, key)).sum();
    return LINE_POINTER + TUPLE_HEADER + Math.ceil(data / 8.0) * 8;
  }

  private static int width(Index index, Key key) {
    int inputs = key.columns(index.table()).stream().mapToInt(Column::width).sum();
    return key.column().isPresent() ? inputs : Math.min(inputs, WIDEST_EXPRESSION);
  }

  private static double log2(double number) {
    return Math.log(number) / Math.log(2);
  }
}
