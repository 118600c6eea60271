package amaze.autotune;

import amaze.advisor.FrontierPoint;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.search.ConfigurationSearch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Which indexes make way for better ones.
 *
 * @param leaving those that cost least for their size first
 * @param room what new indexes may take once these have gone
 */
public record EvictionPlan(List<EvictionCandidate> leaving, Bytes room) {
  /** Nothing has to go while the free part of the budget holds every candidate. */
  static EvictionPlan of(TuningProblem problem, List<EvictionCandidate> evictable, Bytes free) {
    List<Index> candidates = problem.candidates().stream().map(Candidate::index).toList();
    if (evictable.isEmpty() || !problem.reserved(candidates).exceeds(free)) {
      return new EvictionPlan(List.of(), free);
    }
    ConfigurationSearch search = new ConfigurationSearch(problem, List.of(), Set.of());
    search.best();
    return best(search.offers(), evictable, free);
  }

  /**
   * For the configuration that saves most over what must go for it. Of equal ones the first wins.
   */
  public static EvictionPlan best(
      List<FrontierPoint> frontier, List<EvictionCandidate> evictable, Bytes free) {
    EvictionPlan best = new EvictionPlan(List.of(), free);
    double most = 0;
    for (FrontierPoint point : frontier) {
      ToDoubleFunction<EvictionCandidate> price = candidate -> candidate.price(point.indexes());
      Optional<List<EvictionCandidate>> leaving =
          cheapest(evictable, point.reserved().minus(free), price);
      double net =
          point.milliseconds() - leaving.orElse(List.of()).stream().mapToDouble(price).sum();
      if (leaving.isPresent() && net > most) {
        most = net;
        best = new EvictionPlan(leaving.get(), free.plus(size(leaving.get())));
      }
    }
    return best;
  }

  /** Those that free this much at a low price, unless all of them together do not. */
  static Optional<List<EvictionCandidate>> cheapest(
      List<EvictionCandidate> evictable, Bytes needed, ToDoubleFunction<EvictionCandidate> price) {
    if (needed.exceeds(size(evictable))) {
      return Optional.empty();
    }
    List<EvictionCandidate> sorted = new ArrayList<>(evictable);
    ToDoubleFunction<EvictionCandidate> pricePerByte =
        each -> price.applyAsDouble(each) / (double) Math.max(1, each.size().value());
    sorted.sort(
        Comparator.comparingDouble(pricePerByte).thenComparingDouble(EvictionCandidate::perByte));
    List<EvictionCandidate> taken = new ArrayList<>();
    for (int i = 0; needed.exceeds(size(taken)); i++) {
      taken.add(sorted.get(i));
    }
    // A large one that came last may have made smaller ones needless.
    for (int i = taken.size() - 1; i >= 0; i--) {
      if (!needed.exceeds(size(taken).minus(taken.get(i).size()))) {
        taken.remove(i);
      }
    }
    double together = taken.stream().mapToDouble(price).sum();
    return sorted.stream()
        .filter(one -> !needed.exceeds(one.size()) && price.applyAsDouble(one) < together)
        .min(Comparator.comparingDouble(price))
        .map(List::of)
        .or(() -> Optional.of(taken));
  }

  public static Bytes size(List<EvictionCandidate> evictable) {
    return evictable.stream().map(EvictionCandidate::size).reduce(Bytes.ZERO, Bytes::plus);
  }
}
