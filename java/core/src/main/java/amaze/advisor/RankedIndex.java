package amaze.advisor;

import amaze.index.Index;
import amaze.whatif.BatchPlanner;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * An index in its place: what it saves on top of those before it.
 *
 * @param effect from the set of those before it, to that set with it
 */
public record RankedIndex(Index index, ConfigurationDelta effect) {

  /**
   * Up to this many indexes, each is tried in each place. Of more, the plans seen give the order.
   */
  private static final int FEW = 8;

  /** Best first: each place goes to the index that adds most to those above it. */
  public static List<RankedIndex> of(List<Index> indexes, WhatIf whatIf) {
    BatchPlanner batch = new BatchPlanner(whatIf);
    batch.settle(List.of(indexes));
    List<Index> order = order(indexes, whatIf);
    batch.settle(
        IntStream.rangeClosed(1, order.size()).mapToObj(end -> order.subList(0, end)).toList());

    List<RankedIndex> ranked = new ArrayList<>();
    for (int place = 0; place < order.size(); place++) {
      ranked.add(
          new RankedIndex(
              order.get(place), whatIf.marginal(order.get(place), order.subList(0, place))));
    }
    return ranked;
  }

  private static List<Index> order(List<Index> indexes, WhatIf whatIf) {
    Set<Index> above = new LinkedHashSet<>();
    ToDoubleFunction<Index> gain =
        index ->
            indexes.size() <= FEW
                ? whatIf.marginal(index, above).net()
                : whatIf.seen().gain(index, above, PlanTimes.PREDICTED);
    Map<Index, Double> rest = new LinkedHashMap<>();
    indexes.forEach(index -> rest.put(index, gain.applyAsDouble(index)));
    while (!rest.isEmpty()) {
      Index best = Collections.max(rest.entrySet(), Map.Entry.comparingByValue()).getKey();
      rest.remove(best);
      above.add(best);
      whatIf
          .near(List.of(best), rest.keySet())
          .forEach(index -> rest.put(index, gain.applyAsDouble(index)));
    }
    return List.copyOf(above);
  }
}
