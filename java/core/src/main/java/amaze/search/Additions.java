package amaze.search;

import static java.util.Objects.requireNonNull;

import amaze.advisor.RankedIndex;
import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The best of some further indexes, each on top of a chosen set and of those before it. */
public final class Additions {
  private Additions() {}

  /** Together they fit the problem's budget, whatever the chosen set takes of it. */
  public static List<RankedIndex> to(
      List<Index> chosen, List<Index> offered, TuningProblem problem) {
    WhatIf whatIf = problem.whatIf();
    RiskPolicy risk = new RiskPolicy(whatIf);
    List<Index> set = new ArrayList<>(chosen);
    List<RankedIndex> added = new ArrayList<>();
    Map<Index, ConfigurationDelta> rest = new LinkedHashMap<>();
    offered.forEach(index -> rest.put(index, whatIf.marginal(index, set)));
    Bytes room = problem.limits().budget();
    while (!rest.isEmpty()) {
      Index best =
          Collections.max(
                  rest.entrySet(),
                  Comparator.comparingDouble(entry -> risk.net(entry.getValue(), entry.getKey())))
              .getKey();
      ConfigurationDelta effect = requireNonNull(rest.remove(best));
      if (!problem.reserved(best).exceeds(room)
          && problem.keepsWriteLimit(Stream.concat(set.stream(), Stream.of(best)).toList())
          && BenefitThreshold.objection(best, effect, problem).isEmpty()) {
        added.add(new RankedIndex(best, effect));
        set.add(best);
        room = room.minus(problem.reserved(best));
        rest.keySet().removeIf(best::overlaps);
        whatIf
            .near(List.of(best), rest.keySet())
            .forEach(index -> rest.put(index, whatIf.marginal(index, set)));
      }
    }
    return added;
  }
}
