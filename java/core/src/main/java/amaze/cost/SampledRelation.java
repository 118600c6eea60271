package amaze.cost;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Column;
import amaze.catalog.RowSample;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;

/** The sampled rows of one relation that pass some conditions, and the columns that join them. */
final class SampledRelation {
  /** Fewer rows of a table that was not read whole say nothing about its joins. */
  private static final int FEWEST_ROWS = 10;

  private final RowSample sample;
  private final int[] rows;
  private final SortedMap<Integer, Column> keys;
  private final double weight;

  /**
   * @param keys by the number of their equivalence class: columns of one class must be equal
   */
  SampledRelation(
      RowSample sample, Collection<String> conditions, SortedMap<Integer, Column> keys) {
    this.sample = sample;
    this.rows = sample.passing(conditions);
    this.keys = keys;
    this.weight = Arrays.stream(rows).mapToDouble(sample::weight).sum();
  }

  RowSample sample() {
    return sample;
  }

  int[] rows() {
    return rows;
  }

  SortedMap<Integer, Column> keys() {
    return keys;
  }

  /** The rows of the table that they stand for. */
  double weight() {
    return weight;
  }

  /** It is 1 where no row was left out. */
  double meanWeight() {
    return rows.length == 0 ? 1 : weight / rows.length;
  }

  boolean isExact() {
    return sample.rowsPerBlock() == 0 && meanWeight() == 1;
  }

  boolean isEvidence() {
    return rows.length >= (isExact() ? 1 : FEWEST_ROWS);
  }

  /** The equivalence classes that join the two. */
  List<Integer> sharedWith(SampledRelation other) {
    return keys.keySet().stream().filter(other.keys::containsKey).toList();
  }

  List<Column> columns(List<Integer> classes) {
    return classes.stream().map(each -> requireNonNull(keys.get(each))).toList();
  }
}
