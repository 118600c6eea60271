package amaze.night;

import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.Owned;
import amaze.apply.Works;
import amaze.catalog.Bytes;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Keeps all of amaze's indexes together within a night's budget. */
public final class Estate {
  /** An index with less than this share of slack is rebuilt only if that alone ends the excess. */
  private static final double BLOAT = 0.2;

  /** From this share of the budget on, the next writes would exceed it. */
  private static final double TIGHT = 0.97;

  private final Works works;
  private final Bytes budget;
  private final Predicate<Owned> droppable;

  public Estate(Works works, Bytes budget, Predicate<Owned> droppable) {
    this.works = works;
    this.budget = budget;
    this.droppable = droppable;
  }

  public Bytes owned() {
    return works.ledger().sizeOf(any -> true);
  }

  /** Below 0 while the budget is exceeded. */
  public Bytes free() {
    return budget.minus(owned());
  }

  public boolean isOver() {
    return owned().exceeds(budget);
  }

  public List<Holding> holdings(Valuation valuation) {
    return works.ledger().owned().stream()
        .filter(droppable)
        .map(index -> valuation.of(index, works.ledger().all()))
        .toList();
  }

  /** Near the budget it rebuilds the bloated indexes. Past it, it then drops the weakest. */
  public void shrink(Valuation valuation) {
    Bytes comfortable = budget.times(TIGHT);
    if (!owned().exceeds(comfortable)) {
      return;
    }
    List<Holding> holdings = holdings(valuation);
    Set<Build> useful =
        holdings.stream()
            .filter(holding -> holding.milliseconds() > 0)
            .map(Holding::build)
            .collect(Collectors.toSet());
    List<Owned> kept =
        works.ledger().owned().stream()
            .filter(index -> useful.contains(index.build()))
            .sorted(Comparator.comparing(Estate::slack).reversed())
            .toList();
    for (Owned index : kept) {
      Bytes slack = slack(index);
      if ((owned().exceeds(comfortable) && slack.exceeds(index.build().size().times(BLOAT)))
          || (isOver() && !owned().minus(slack).exceeds(budget))) {
        works.builder().rebuild(index);
      }
    }
    evict(holdings, "it saves least for its size, and the indexes have outgrown the budget");
  }

  /** Drops as few of these as bring the rest within the budget, by their real sizes. */
  public void evict(List<Holding> holdings, String why) {
    List<Holding> live =
        holdings.stream()
            .filter(holding -> holding.build().isLive())
            .map(Holding::asItIsNow)
            .toList();
    // One whose drop was put off is going already.
    Bytes excess =
        works.ledger().sizeOf(build -> build.state() != Build.State.DROPPING).minus(budget);
    Swap.cheapest(live, excess, holding -> Math.max(0, holding.milliseconds()))
        .orElse(live)
        .forEach(holding -> works.dropper().drop(holding.build(), Fate.EVICTED, why));
  }

  /** What a rebuild would free, if its size per row is to be what it was when it was new. */
  private static Bytes slack(Owned index) {
    return index.build().size().minus(index.build().builtSize().times(index.growth()));
  }
}
