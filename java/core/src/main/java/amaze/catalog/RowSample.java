package amaze.catalog;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Rows of one table, as far as a count of joined rows needs them: a hash of each join column, and
 * whether each condition holds. A row stands for as many as its weight says, so sums of weights are
 * the estimates of Horvitz and Thompson.
 */
public final class RowSample {
  /** The hash of NULL, which joins nothing. */
  static final int NULL = 0;

  private final float[] weights;
  private final double rowsPerBlock;
  private final Map<Column, int[]> hashes;
  private final Map<String, BitSet> conditions;
  private final Map<List<Column>, int[]> keys = new HashMap<>();
  private final Map<List<Object>, int[]> matches = new HashMap<>();

  /**
   * @param rowsPerBlock the rows that one sampled block stands for, or 0 if all blocks were read
   */
  public RowSample(
      float[] weights,
      double rowsPerBlock,
      Map<Column, int[]> hashes,
      Map<String, BitSet> conditions) {
    this.weights = weights;
    this.rowsPerBlock = rowsPerBlock;
    this.hashes = hashes;
    this.conditions = conditions;
  }

  /** The numbers of the rows that pass all of these conditions. */
  public int[] passing(Collection<String> sql) {
    BitSet rows = new BitSet();
    rows.set(0, weights.length);
    sql.forEach(each -> rows.and(requireNonNull(conditions.get(each))));
    return rows.stream().toArray();
  }

  public double weight(int row) {
    return weights[row];
  }

  /** Those of the table. */
  public double rows() {
    return IntStream.range(0, weights.length).mapToDouble(row -> weights[row]).sum();
  }

  /** Rows that lie together can be missed together, about this many at a time. */
  public double rowsPerBlock() {
    return rowsPerBlock;
  }

  /** How many different values some columns have. */
  public int distinct(List<Column> columns) {
    return keys(columns).length;
  }

  /**
   * For each row, the number of its value among the {@link #distinct} ones of another sample's
   * columns, or a negative number if it is not among them.
   */
  public int[] match(List<Column> columns, RowSample other, List<Column> theirs) {
    return matches.computeIfAbsent(
        List.of(columns, other, theirs),
        any -> {
          int[] values = other.keys(theirs);
          return Arrays.stream(hashes(columns))
              .map(hash -> Arrays.binarySearch(values, hash))
              .toArray();
        });
  }

  private int[] keys(List<Column> columns) {
    return keys.computeIfAbsent(
        columns,
        any -> {
          int[] sorted = hashes(columns);
          Arrays.sort(sorted);
          return IntStream.range(0, sorted.length)
              .filter(i -> sorted[i] != NULL && (i == 0 || sorted[i] != sorted[i - 1]))
              .map(i -> sorted[i])
              .toArray();
        });
  }

  private int[] hashes(List<Column> columns) {
    int[] all = requireNonNull(hashes.get(columns.get(0))).clone();
    for (Column column : columns.subList(1, columns.size())) {
      int[] next = requireNonNull(hashes.get(column));
      Arrays.setAll(
          all, row -> all[row] == NULL || next[row] == NULL ? NULL : 31 * all[row] + next[row]);
    }
    return all;
  }
}
