package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.catalog.Bytes;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Keeps all of amaze's indexes together within a tuning run's budget. */
final class IndexBudgetEnforcer {
  /** An index with less than this share of slack is rebuilt only if that alone ends the excess. */
  private static final double BLOAT = 0.2;

  /** From this share of the budget on, the next writes would exceed it. */
  private static final double TIGHT = 0.97;

  private final DdlJob job;
  private final Bytes budget;
  private final Predicate<ManagedIndex> droppable;
  private final Set<Build> explained = new HashSet<>();

  IndexBudgetEnforcer(DdlJob job, Bytes budget, Predicate<ManagedIndex> droppable) {
    this.job = job;
    this.budget = budget;
    this.droppable = droppable;
  }

  Bytes owned() {
    return job.builds().sizeOf(any -> true);
  }

  /** Below 0 while the budget is exceeded. */
  Bytes free() {
    return budget.minus(owned());
  }

  boolean isOver() {
    return owned().exceeds(budget);
  }

  /** Those that may make room for others: the ones whose benefit is known. */
  List<EvictionCandidate> evictable(IndexBenefitEstimator estimator) {
    Map<Build, String> unknown = ofUnknownBenefit(estimator);
    // With less than that free, they may well be what keeps a new index out.
    if (job.builds().sizeOf(unknown::containsKey).exceeds(free())) {
      explain(unknown);
    }
    return evictableExcept(unknown, estimator);
  }

  /**
   * Near the budget it rebuilds the bloated indexes. Past it, it then drops the weakest of those
   * whose benefit is known.
   */
  void shrink(IndexBenefitEstimator estimator) {
    Bytes comfortable = budget.times(TIGHT);
    if (!owned().exceeds(comfortable)) {
      return;
    }
    Map<Build, String> unknown = ofUnknownBenefit(estimator);
    List<EvictionCandidate> evictable = evictableExcept(unknown, estimator);
    Set<Build> useful = new HashSet<>(unknown.keySet());
    evictable.stream()
        .filter(candidate -> candidate.milliseconds() > 0)
        .forEach(candidate -> useful.add(candidate.build()));
    List<ManagedIndex> kept =
        job.builds().owned().stream()
            .filter(index -> useful.contains(index.build()))
            // A REINDEX that fails on a worker leaves copies there that no command here can drop.
            .filter(index -> !index.isDistributed())
            .sorted(Comparator.comparing(IndexBudgetEnforcer::slack).reversed())
            .toList();
    for (ManagedIndex index : kept) {
      Bytes slack = slack(index);
      if ((owned().exceeds(comfortable) && slack.exceeds(index.build().size().times(BLOAT)))
          || (isOver() && !owned().minus(slack).exceeds(budget))) {
        job.builder().rebuild(index);
      }
    }
    // Where the others exceed the budget by themselves, it is no use to drop a useful index.
    boolean inVain = job.builds().sizeOf(unknown::containsKey).exceeds(budget);
    evict(
        evictable.stream()
            .filter(candidate -> !inVain || !useful.contains(candidate.build()))
            .toList(),
        "it saves least for its size, and the indexes have outgrown the budget");
    if (isOver() && !unknown.isEmpty()) {
      explain(unknown);
      String why =
          "nothing new is built, because the budget of %s cannot be kept without dropping an index that may be in use";
      job.events()
          .warning(why.formatted(budget), "Raise the budget, or drop an index with amaze_revert.");
    }
  }

  /** Drops as few of these as bring the rest within the budget, by their real sizes. */
  void evict(List<EvictionCandidate> evictable, String why) {
    List<EvictionCandidate> live =
        evictable.stream()
            .filter(candidate -> candidate.build().isLive())
            .map(EvictionCandidate::asItIsNow)
            .toList();
    // One whose drop was put off is going already.
    Bytes excess =
        job.builds().sizeOf(build -> build.state() != Build.State.DROPPING).minus(budget);
    List<EvictionCandidate> evicted =
        EvictionPlan.cheapest(live, excess, candidate -> Math.max(0, candidate.milliseconds()))
            .orElse(live);
    job.dropper()
        .drop(
            evicted.stream().map(EvictionCandidate::build).toList(),
            DropReason.EVICTED,
            any -> why);
  }

  /** Each with the reason. */
  private Map<Build, String> ofUnknownBenefit(IndexBenefitEstimator estimator) {
    Optional<String> forAll = job.servers().whyUncounted();
    Map<Build, String> unknown = new LinkedHashMap<>();
    for (ManagedIndex index : job.builds().owned()) {
      if (droppable.test(index)) {
        forAll
            .or(() -> estimator.whyUnknown(index, job.began()))
            .ifPresent(why -> unknown.put(index.build(), why));
      }
    }
    return unknown;
  }

  private List<EvictionCandidate> evictableExcept(
      Map<Build, String> unknown, IndexBenefitEstimator estimator) {
    return job.builds().owned().stream()
        .filter(index -> droppable.test(index) && !unknown.containsKey(index.build()))
        .map(index -> estimator.of(index, job.builds().all()))
        .toList();
  }

  private void explain(Map<Build, String> unknown) {
    unknown.forEach(
        (build, why) -> {
          if (explained.add(build)) {
            String kept = "it is not dropped to make room, because its benefit is unknown: ";
            job.journal().tell(build, Journal.KEPT, kept + why);
            job.servers().explainOnce(job.events());
          }
        });
  }

  /** What a rebuild would free, if its size per row is to be what it was when it was new. */
  private static Bytes slack(ManagedIndex index) {
    return index.build().size().minus(index.build().builtSize().times(index.growth()));
  }
}
