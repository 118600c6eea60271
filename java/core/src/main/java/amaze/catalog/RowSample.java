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

  /** The rows by their value of some columns. The values are numbered from 0. */
  public static final class Groups {
    private final int[] values;
    private final int[] starts;
    private final int[] rows;

    private Groups(int[] hashes) {
      long[] sorted =
          IntStream.range(0, hashes.length)
              .filter(row -> hashes[row] != NULL)
              .mapToLong(row -> (long) hashes[row] << Integer.SIZE | row)
              .sorted()
              .toArray();
      rows = Arrays.stream(sorted).mapToInt(entry -> (int) entry).toArray();
      starts =
          IntStream.rangeClosed(0, rows.length)
              .filter(i -> i == 0 || i == rows.length || hashes[rows[i]] != hashes[rows[i - 1]])
              .toArray();
      values = Arrays.stream(starts, 0, starts.length - 1).map(i -> hashes[rows[i]]).toArray();
    }

    public int count() {
      return values.length;
    }

    /** The first place of a value's rows. They end where those of the next value start. */
    public int start(int value) {
      return starts[value];
    }

    public int row(int place) {
      return rows[place];
    }
  }

  private final float[] weights;
  private final double rowsPerBlock;
  private final Map<Column, int[]> hashes;
  private final Map<String, BitSet> conditions;
  private final Map<List<Column>, Groups> groups = new HashMap<>();
  private final Map<List<Object>, int[]> matches = new HashMap<>();
  private double rows;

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
  public BitSet passing(Collection<String> sql) {
    BitSet rows = new BitSet();
    rows.set(0, weights.length);
    sql.forEach(each -> rows.and(requireNonNull(conditions.get(each))));
    return rows;
  }

  public int size() {
    return weights.length;
  }

  public double weight(int row) {
    return weights[row];
  }

  /** Those of the table. */
  public double rows() {
    if (rows == 0) {
      rows = IntStream.range(0, weights.length).mapToDouble(row -> weights[row]).sum();
    }
    return rows;
  }

  /** Rows that lie together can be missed together, about this many at a time. */
  public double rowsPerBlock() {
    return rowsPerBlock;
  }

  public Groups groups(List<Column> columns) {
    return groups.computeIfAbsent(columns, any -> new Groups(hashes(columns)));
  }

  /** For each row, the number of its value among some groups, or a negative number. */
  public int[] match(List<Column> columns, Groups others) {
    return matches.computeIfAbsent(
        List.of(columns, others),
        any ->
            Arrays.stream(hashes(columns))
                .map(hash -> Arrays.binarySearch(others.values, hash))
                .toArray());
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
