package amaze.advisor;

import static java.util.Objects.requireNonNull;

import amaze.index.Index;
import amaze.whatif.Effect;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An index in its place: what it saves on top of those before it.
 *
 * @param effect from the set of those before it, to that set with it
 */
public record Ranking(Index index, Effect effect) {

  /** Best first: each place goes to the index that adds most to those above it. */
  public static List<Ranking> of(List<Index> indexes, WhatIf whatIf) {
    List<Ranking> ranked = new ArrayList<>();
    List<Index> above = new ArrayList<>();
    Map<Index, Effect> rest = new LinkedHashMap<>();
    indexes.forEach(index -> rest.put(index, whatIf.marginal(index, above)));
    while (!rest.isEmpty()) {
      Index best =
          Collections.max(
                  rest.entrySet(), Comparator.comparingDouble(entry -> entry.getValue().net()))
              .getKey();
      ranked.add(new Ranking(best, requireNonNull(rest.remove(best))));
      above.add(best);
      whatIf
          .near(List.of(best), rest.keySet())
          .forEach(index -> rest.put(index, whatIf.marginal(index, above)));
    }
    return ranked;
  }
}
