package amaze.cost;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Column;
import amaze.catalog.RowSample;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** The sampled rows of one relation that pass some conditions, and the columns that join them. */
final class SampledRelation {
  /** Fewer rows of a table that was not read whole say nothing about its joins. */
  private static final int FEWEST_ROWS = 10;

  private final RowSample sample;
  private final BitSet rows;
  private final int count;
  private final NavigableMap<Integer, Column> keys;
  private final double weight;
  private final Map<SampledRelation, BitSet> matched = new HashMap<>();

  /**
   * @param keys by the number of their equivalence class: columns of one class must be equal
   */
  SampledRelation(
      RowSample sample, Collection<String> conditions, NavigableMap<Integer, Column> keys) {
    this.sample = sample;
    this.rows = sample.passing(conditions);
    this.keys = keys;
    this.count = rows.cardinality();
    double sum = 0;
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      sum += sample.weight(row);
    }
    this.weight = sum;
  }

  RowSample sample() {
    return sample;
  }

  BitSet rows() {
    return rows;
  }

  int count() {
    return count;
  }

  /** Those of its rows that join some row of another. */
  BitSet matching(SampledRelation other) {
    return matched.computeIfAbsent(
        other,
        any -> {
          List<Integer> classes = sharedWith(other);
          RowSample.Groups groups = other.sample.groups(other.columns(classes));
          BitSet present = other.valuesAmong(groups, other.columns(classes));
          int[] values = sample.match(columns(classes), groups);
          BitSet found = new BitSet();
          for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            if (values[row] >= 0 && present.get(values[row])) {
              found.set(row);
            }
          }
          return found;
        });
  }

  NavigableMap<Integer, Column> keys() {
    return keys;
  }

  /** The rows of the table that they stand for. */
  double weight() {
    return weight;
  }

  /** It is 1 where no row was left out. */
  double meanWeight() {
    return count == 0 ? 1 : weight / count;
  }

  boolean isExact() {
    return sample.rowsPerBlock() == 0 && meanWeight() == 1;
  }

  boolean isEvidence() {
    return count >= (isExact() ? 1 : FEWEST_ROWS);
  }

  /** The equivalence classes that join the two. */
  List<Integer> sharedWith(SampledRelation other) {
    return keys.keySet().stream().filter(other.keys::containsKey).toList();
  }

  private BitSet valuesAmong(RowSample.Groups groups, List<Column> columns) {
    BitSet present = new BitSet();
    if (count == sample.size()) {
      present.set(0, groups.count());
    } else {
      int[] values = sample.match(columns, groups);
      rows.stream().map(row -> values[row]).filter(value -> value >= 0).forEach(present::set);
    }
    return present;
  }

  List<Column> columns(List<Integer> classes) {
    return classes.stream().map(each -> requireNonNull(keys.get(each))).toList();
  }
}
