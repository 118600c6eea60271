package amaze.night;

import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.Journal;
import amaze.apply.Owned;
import amaze.apply.Works;
import amaze.catalog.Bytes;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Keeps all of amaze's indexes together within a night's budget. */
public final class Estate {
  /** The journal's word for an index that stays though there is a reason to drop it. */
  static final String KEPT = "kept";

  /** An index with less than this share of slack is rebuilt only if that alone ends the excess. */
  private static final double BLOAT = 0.2;

  /** From this share of the budget on, the next writes would exceed it. */
  private static final double TIGHT = 0.97;

  private final Works works;
  private final Bytes budget;
  private final Predicate<Owned> droppable;
  private final Set<Build> explained = new HashSet<>();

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

  /** Those that may make room for others: the ones whose worth is known. */
  public List<Holding> holdings(Valuation valuation) {
    Map<Build, String> unknown = ofUnknownWorth(valuation);
    // With less than that free, they may well be what keeps a new index out.
    if (works.ledger().sizeOf(unknown::containsKey).exceeds(free())) {
      explain(unknown);
    }
    return holdingsExcept(unknown, valuation);
  }

  /**
   * Near the budget it rebuilds the bloated indexes. Past it, it then drops the weakest of those
   * whose worth is known.
   */
  public void shrink(Valuation valuation) {
    Bytes comfortable = budget.times(TIGHT);
    if (!owned().exceeds(comfortable)) {
      return;
    }
    Map<Build, String> unknown = ofUnknownWorth(valuation);
    List<Holding> holdings = holdingsExcept(unknown, valuation);
    Set<Build> useful = new HashSet<>(unknown.keySet());
    holdings.stream()
        .filter(holding -> holding.milliseconds() > 0)
        .forEach(holding -> useful.add(holding.build()));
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
    // Where the others exceed the budget by themselves, it is no use to drop a useful index.
    boolean inVain = works.ledger().sizeOf(unknown::containsKey).exceeds(budget);
    evict(
        holdings.stream().filter(holding -> !inVain || !useful.contains(holding.build())).toList(),
        "it saves least for its size, and the indexes have outgrown the budget");
    if (isOver() && !unknown.isEmpty()) {
      explain(unknown);
      works
          .events()
          .warning(
              "nothing new is built, because the budget of "
                  + budget
                  + " cannot be kept without dropping an index that may be in use",
              "Raise the budget, or drop an index with amaze_revert.");
    }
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

  /** Each with the reason. */
  private Map<Build, String> ofUnknownWorth(Valuation valuation) {
    Optional<String> forAll = works.servers().whyUncounted();
    Map<Build, String> unknown = new LinkedHashMap<>();
    for (Owned index : works.ledger().owned()) {
      if (droppable.test(index)) {
        forAll
            .or(() -> valuation.whyUnknown(index, works.began()))
            .ifPresent(why -> unknown.put(index.build(), why));
      }
    }
    return unknown;
  }

  private List<Holding> holdingsExcept(Map<Build, String> unknown, Valuation valuation) {
    return works.ledger().owned().stream()
        .filter(index -> droppable.test(index) && !unknown.containsKey(index.build()))
        .map(index -> valuation.of(index, works.ledger().all()))
        .toList();
  }

  private void explain(Map<Build, String> unknown) {
    unknown.forEach(
        (build, why) -> {
          if (explained.add(build)) {
            works
                .journal()
                .tell(
                    Journal.Subject.of(build),
                    KEPT,
                    "it is not dropped to make room in the budget, because its worth is unknown: "
                        + why);
            works.servers().explainOnce(works.events());
          }
        });
  }

  /** What a rebuild would free, if its size per row is to be what it was when it was new. */
  private static Bytes slack(Owned index) {
    return index.build().size().minus(index.build().builtSize().times(index.growth()));
  }
}
