package amaze.catalog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What ANALYZE found in a column. Shares are of all rows.
 *
 * @param common the most common values, most common first
 * @param histogram bounds that split the other values into equal parts
 */
public record ColumnStatistics(
    double nullShare,
    double distinct,
    double correlation,
    List<Frequency> common,
    List<String> histogram,
    boolean numeric) {

  /** A value, and the share of rows that hold it. */
  public record Frequency(String value, double share) {}

  /** The share of rows that the histogram describes. */
  public double restShare() {
    return Math.max(0, 1 - nullShare - common.stream().mapToDouble(Frequency::share).sum());
  }

  /** The share of rows with one value that is not among the common ones. */
  public double shareOfRareValue() {
    return restShare() / Math.max(1, distinct - common.size());
  }

  public double shareOf(String value) {
    return common.stream()
        .filter(each -> each.value().equals(value))
        .mapToDouble(Frequency::share)
        .findFirst()
        .orElseGet(this::shareOfRareValue);
  }

  /** The share of the median value, with each distinct value counted once. */
  public double typicalShare() {
    int median = (int) (distinct / 2);
    return median < common.size() ? common.get(median).share() : shareOfRareValue();
  }

  /** Known values, those first whose share of the rows is nearest to this one. */
  public List<String> valuesNear(double share) {
    List<Frequency> known = new ArrayList<>(common);
    double rare = shareOfRareValue();
    // From the middle outwards: the planner treats the ends of a histogram specially.
    IntStream.range(0, histogram.size())
        .boxed()
        .sorted(Comparator.comparingInt(i -> Math.abs(2 * i - histogram.size())))
        .forEach(i -> known.add(new Frequency(histogram.get(i), rare)));
    known.sort(
        Comparator.comparingDouble(
            value -> Math.abs(Math.log((value.share() + 1e-12) / (share + 1e-12)))));
    return known.stream().map(Frequency::value).distinct().toList();
  }

  /** The value that this fraction of the column's values lies below. */
  public Optional<String> quantile(double fraction) {
    double clamped = Math.max(0, Math.min(1, fraction));
    if (!histogram.isEmpty() && restShare() >= (1 - nullShare) / 2) {
      return Optional.of(histogram.get((int) Math.round(clamped * (histogram.size() - 1))));
    }
    List<Frequency> sorted = common.stream().sorted(order()).toList();
    double left = clamped * sorted.stream().mapToDouble(Frequency::share).sum();
    for (Frequency value : sorted) {
      left -= value.share();
      if (left <= 1e-9) {
        return Optional.of(value.value());
      }
    }
    return Optional.empty();
  }

  /** Dates and times come in ISO form, which sorts as text. */
  private Comparator<Frequency> order() {
    return numeric
        ? Comparator.comparingDouble(frequency -> Double.parseDouble(frequency.value()))
        : Comparator.comparing(Frequency::value);
  }
}
