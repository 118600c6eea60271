package amaze.advisor;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.whatif.Effect;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The best of some further indexes, each on top of a chosen set and of those before it. */
public final class Additions {
  private Additions() {}

  /** Together they fit the problem's budget, whatever the chosen set takes of it. */
  public static List<Ranking> to(List<Index> chosen, List<Index> offered, Problem problem) {
    WhatIf whatIf = problem.whatIf();
    List<Index> set = new ArrayList<>(chosen);
    List<Ranking> added = new ArrayList<>();
    Map<Index, Effect> rest = new LinkedHashMap<>();
    offered.forEach(index -> rest.put(index, whatIf.marginal(index, set)));
    Bytes room = problem.limits().budget();
    while (!rest.isEmpty()) {
      Index best =
          Collections.max(
                  rest.entrySet(),
                  Comparator.comparingDouble(
                      entry ->
                          entry.getValue().net()
                              * (1 - Worth.PRICE_OF_A_COLUMN * entry.getKey().stored().count())))
              .getKey();
      Effect effect = requireNonNull(rest.remove(best));
      if (!problem.reserved(best).exceeds(room)
          && Worth.objection(best, effect, problem).isEmpty()) {
        added.add(new Ranking(best, effect));
        set.add(best);
        room = room.minus(problem.reserved(best));
        rest.keySet().removeIf(best::isRivalOf);
        whatIf
            .near(List.of(best), rest.keySet())
            .forEach(index -> rest.put(index, whatIf.marginal(index, set)));
      }
    }
    return added;
  }
}
