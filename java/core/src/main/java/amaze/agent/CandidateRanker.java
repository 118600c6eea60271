package amaze.agent;

import amaze.advisor.Limits;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.search.RiskPolicy;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out what adding a candidate to a configuration would do, and finds the best candidates to
 * add.
 *
 * <p>A candidate seldom gains from another index being chosen. So the search is lazy: it keeps each
 * one's last score, and asks the planner again only for those that could still be among the best.
 */
final class CandidateRanker {
  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final IdentityHashMap<Candidate, Double> lastScores = new IdentityHashMap<>();
  private final List<Candidate> order;
  private final Set<Candidate> setAside = new HashSet<>();

  CandidateRanker(TuningProblem problem) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.order = new ArrayList<>(problem.candidates());
  }

  /** The move, whether or not it fits. Indexes that it leaves without a use give way. */
  CandidateAddition adding(Candidate candidate, List<Index> chosen) {
    List<Index> added = List.of(candidate.index());
    List<Index> together =
        Stream.concat(
                chosen.stream().filter(other -> !candidate.index().covers(other)), added.stream())
            .toList();

    List<Index> idle =
        whatIf.near(added, together).stream()
            .filter(
                other ->
                    !other.equals(candidate.index())
                        && whatIf.users(other, together).findAny().isEmpty())
            .toList();

    return between(
        candidate, chosen, together.stream().filter(other -> !idle.contains(other)).toList());
  }

  private CandidateAddition between(Candidate candidate, List<Index> chosen, List<Index> result) {
    ConfigurationDelta effect = whatIf.effect(chosen, result);
    double gain = new RiskPolicy(whatIf).net(effect, candidate.index());
    return new CandidateAddition(
        candidate,
        result,
        effect,
        gain
            / Math.max(
                RiskPolicy.LEAST_SHARE_OF_LIMITS, shareOfLimits(result) - shareOfLimits(chosen)));
  }

  /** The share of the limits that a configuration uses up. */
  private double shareOfLimits(Collection<Index> indexes) {
    Limits limits = problem.limits();
    return (double) problem.reserved(indexes).value() / Math.max(1, limits.budget().value())
        + indexes.size()
            * Math.max(RiskPolicy.LEAST_SHARE_OF_LIMITS, 1.0 / Math.max(1, limits.maxIndexes()));
  }

  /** The best moves that are allowed, best first. A candidate that is not allowed is set aside. */
  List<CandidateAddition> best(
      Predicate<Candidate> open,
      List<Index> chosen,
      int count,
      Predicate<CandidateAddition> allowed) {
    List<CandidateAddition> best = new ArrayList<>();
    for (Candidate candidate : byLastScore()) {
      if (best.size() >= count && best.get(count - 1).score() >= lastScore(candidate)) {
        break;
      }
      if (setAside.contains(candidate) || !open.test(candidate)) {
        continue;
      }
      if (!couldFit(candidate, chosen)) {
        setAside.add(candidate);
        continue;
      }
      double bound = bound(candidate, chosen);
      if (bound <= 0 || (best.size() >= count && best.get(count - 1).score() >= bound)) {
        lastScores.put(candidate, bound);
        continue;
      }
      CandidateAddition move = adding(candidate, chosen);
      lastScores.put(candidate, move.score());
      if (!allowed.test(move)) {
        setAside.add(candidate);
      } else {
        best.add(move);
        best.sort(Comparator.comparingDouble(CandidateAddition::score).reversed());
      }
    }
    return best.subList(0, Math.min(count, best.size()));
  }

  /** A longer key is worth another look once its prefix is chosen: it can take over that space. */
  void reconsider(Predicate<Index> changed) {
    lastScores.replaceAll(
        (candidate, score) -> changed.test(candidate.index()) ? Double.MAX_VALUE : score);
    setAside.removeIf(candidate -> changed.test(candidate.index()));
  }

  /** When nothing else is left: some of those set aside may help now that others are chosen. */
  void clearSetAside() {
    setAside.clear();
  }

  /** The order changes little between calls, which makes sorting it again cheap. */
  List<Candidate> byLastScore() {
    order.sort(Comparator.comparingDouble(this::lastScore).reversed());
    return List.copyOf(order);
  }

  /** Whether it fits in place of the indexes that start as it does. That takes no plan. */
  private boolean couldFit(Candidate candidate, List<Index> chosen) {
    Index index = candidate.index();
    return problem.fits(
        Stream.concat(
                chosen.stream()
                    .filter(
                        other ->
                            !other.table().equals(index.table())
                                || !other.keys().get(0).searchesLike(index.keys().get(0))),
                Stream.of(index))
            .toList());
  }

  private double lastScore(Candidate candidate) {
    return lastScores.computeIfAbsent(candidate, any -> bound(candidate, List.of()));
  }

  /** An optimistic bound on the score, from the plans seen so far. It takes no new plan. */
  private double bound(Candidate candidate, List<Index> chosen) {
    Index index = candidate.index();
    List<Index> prefixes = chosen.stream().filter(index::covers).toList();
    return whatIf.seen().potential(index, Set.copyOf(chosen), new RiskPolicy(whatIf))
        / Math.max(
            RiskPolicy.LEAST_SHARE_OF_LIMITS,
            shareOfLimits(List.of(index)) - shareOfLimits(prefixes));
  }
}
