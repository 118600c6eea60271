package amaze.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Splits the reading of many texts, so that only a part of them is in memory at a time. */
public final class TextBatches {
  /** No more is read of one text either. */
  public static final int BYTES = 16_000_000;

  private TextBatches() {}

  /** The items in their order, in runs whose texts fit one batch. */
  public static <T> List<List<T>> of(List<T> items, ToLongFunction<T> bytes) {
    List<List<T>> batches = new ArrayList<>();
    long size = 0;
    for (T item : items) {
      long more = Math.min(BYTES, bytes.applyAsLong(item));
      if (batches.isEmpty() || size + more > BYTES) {
        batches.add(new ArrayList<>());
        size = 0;
      }
      batches.get(batches.size() - 1).add(item);
      size += more;
    }
    return batches;
  }
}
