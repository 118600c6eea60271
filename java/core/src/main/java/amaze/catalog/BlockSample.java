package amaze.catalog;

import static java.util.stream.Collectors.joining;

import amaze.sql.Quoting;
import java.util.List;

/**
 * A share of a table's blocks, the same ones each time.
 *
 * @param mostRows bounds the rows where the table has grown far past its statistics
 */
public record BlockSample(Table table, double fraction, long mostRows) {
  private static final int MOST_BLOCKS = 2_000;

  /**
   * About this many rows, or fewer where they are wide. A table of which half is wanted is read
   * whole.
   */
  static BlockSample holding(int rows, Table table) {
    Table.Storage storage = table.storage();
    double wanted =
        Math.min(
            rows / Math.max(1, storage.rows()),
            MOST_BLOCKS / Math.max(1.0, (double) storage.pages()));
    return new BlockSample(table, wanted > 0.5 ? 1 : wanted, 5L * rows);
  }

  /** What follows FROM. Another seed draws other blocks. */
  String sql(int seed) {
    return sample(table, fraction, seed) + " LIMIT " + mostRows;
  }

  String sql(int seed, String filter) {
    return sample(table, fraction, seed) + " WHERE " + filter + " LIMIT " + mostRows;
  }

  /** The same with no bound on the rows. */
  public static String sample(Table table, double fraction, int seed) {
    if (table.storage().layout().isHypertable()) {
      return ofChunks(table, fraction, seed);
    }
    return (table.storage().partitioned() ? "" : "ONLY ") + table.sql() + clause(fraction, seed);
  }

  /**
   * On a hypertable, TABLESAMPLE would read every compressed row. ONLY leaves those of a chunk out.
   */
  private static String ofChunks(Table table, double fraction, int seed) {
    List<Part> chunks = table.storage().layout().chunks();
    if (chunks.isEmpty()) {
      return "ONLY " + table.sql();
    }
    String select =
        table.columns().stream()
            .map(Column::sql)
            .collect(joining(", ", "SELECT tableoid, ctid, ", " FROM ONLY "));
    return chunks.stream()
        .map(chunk -> select + chunk.sql() + clause(fraction, seed))
        .collect(joining(" UNION ALL ", "(", ") AS " + Quoting.name(table.name())));
  }

  private static String clause(double fraction, int seed) {
    return " TABLESAMPLE SYSTEM (" + 100 * fraction + ") REPEATABLE (" + seed + ")";
  }
}
