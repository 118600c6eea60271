package amaze.advisor;

import amaze.index.Index;
import amaze.whatif.Effect;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
    List<Index> rest = new ArrayList<>(indexes);
    while (!rest.isEmpty()) {
      Ranking best =
          rest.stream()
              .map(index -> new Ranking(index, whatIf.marginal(index, above)))
              .max(Comparator.comparingDouble(ranking -> ranking.effect().net()))
              .orElseThrow();
      ranked.add(best);
      above.add(best.index());
      rest.remove(best.index());
    }
    return ranked;
  }
}
