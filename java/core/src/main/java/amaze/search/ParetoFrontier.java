package amaze.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Sets by their size, each worth more than all smaller ones. The best set for a budget is the last
 * that fits it, so a larger budget never gets a worse one.
 */
final class ParetoFrontier<T> {
  /** A set with its size and worth. */
  record Point<T>(T set, long bytes, double value) {}

  private final NavigableMap<Long, Point<T>> bySize = new TreeMap<>();

  /** Sums of the same times in another order differ in their last digits. */
  boolean wouldTake(long bytes, double value) {
    Map.Entry<Long, Point<T>> smaller = bySize.floorEntry(bytes);
    return smaller == null
        || value > smaller.getValue().value() + 1e-9 * Math.abs(smaller.getValue().value());
  }

  void offer(T set, long bytes, double value) {
    if (!wouldTake(bytes, value)) {
      return;
    }
    Iterator<Point<T>> larger = bySize.tailMap(bytes, true).values().iterator();
    while (larger.hasNext() && larger.next().value() <= value) {
      larger.remove();
    }
    bySize.put(bytes, new Point<>(set, bytes, value));
  }

  /** Smallest first. */
  List<Point<T>> points() {
    return List.copyOf(bySize.values());
  }

  /** The best of all. There must be one. */
  Point<T> last() {
    return bySize.lastEntry().getValue();
  }

  /** At most this many of a frontier's points: those without which most would be lost. */
  static <T> List<Point<T>> spread(List<Point<T>> points, int most) {
    List<Point<T>> kept = new ArrayList<>(points);
    while (kept.size() > most) {
      int least =
          IntStream.range(0, kept.size() - 1)
              .boxed()
              .min(Comparator.comparingDouble(i -> loss(kept, i)))
              .orElse(0);
      kept.remove(least);
    }
    return kept;
  }

  /** What a point adds to the one before it, times the range of budgets that it answers. */
  private static <T> double loss(List<Point<T>> points, int place) {
    Point<T> point = points.get(place);
    Point<T> next = points.get(place + 1);
    double step =
        place > 0 ? point.value() - points.get(place - 1).value() : next.value() - point.value();
    return step * Math.log((next.bytes() + 1.0) / (point.bytes() + 1.0));
  }
}
