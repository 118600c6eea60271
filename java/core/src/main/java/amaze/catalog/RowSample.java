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
    private static final int SCATTER = 0x9E3779B9;

    /** An open-addressing table of one more than each value's number. */
    private final int[] slots;

    private final int[] values;
    private final int[] starts;
    private final int[] rows;

    private Groups(int[] hashes) {
      slots = new int[Integer.highestOneBit(hashes.length * 3 / 2 + 1) * 2];
      values = new int[hashes.length];
      int[] sizes = new int[hashes.length + 1];
      int count = 0;
      for (int hash : hashes) {
        if (hash != NULL) {
          int slot = slot(hash);
          if (slots[slot] == 0) {
            values[count] = hash;
            slots[slot] = ++count;
          }
          sizes[slots[slot] - 1]++;
        }
      }
      starts = Arrays.copyOf(sizes, count + 1);
      for (int value = 0; value < count; value++) {
        starts[value + 1] += starts[value];
      }
      rows = new int[starts[count]];
      for (int row = hashes.length - 1; row >= 0; row--) {
        if (hashes[row] != NULL) {
          rows[--starts[number(hashes[row])]] = row;
        }
      }
    }

    public int count() {
      return starts.length - 1;
    }

    /** The first place of a value's rows. They end where those of the next value start. */
    public int start(int value) {
      return starts[value];
    }

    public int row(int place) {
      return rows[place];
    }

    private int number(int hash) {
      return slots[slot(hash)] - 1;
    }

    private int slot(int hash) {
      int slot = ((hash * SCATTER) >>> 8) & (slots.length - 1);
      while (slots[slot] != 0 && values[slots[slot] - 1] != hash) {
        slot = (slot + 1) & (slots.length - 1);
      }
      return slot;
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
        any -> {
          int[] values = hashes(columns);
          Arrays.setAll(values, row -> others.number(values[row]));
          return values;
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
