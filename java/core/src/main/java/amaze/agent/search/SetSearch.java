package amaze.agent.search;

import amaze.host.Deadline;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Problem;
import amaze.advisor.Worth;
import amaze.agent.search.Frontier.Point;
import amaze.candidate.Candidate;
import amaze.catalog.Column;
import amaze.index.Index;
import amaze.whatif.Effect;
import amaze.whatif.Survey;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the set of candidates that saves most within the limits. The {@link Solver} proposes sets
 * from the plans seen so far, the planner checks them, and what it answers feeds the next proposal.
 *
 * <p>It works its way up through the sizes, and the budget tells it only where to stop. A run with
 * a larger budget so checks every set that one with a smaller does, and never predicts less.
 */
public final class SetSearch {
  /**
   * How much work goes into one stage.
   *
   * @param tries the sets that the solver may try for each proposal
   * @param step the share of the time left that a set must promise to save, to be checked
   * @param leavesOut whether each set is also checked without each of its indexes
   */
  private record Care(
      int hopefuls, int attempts, int sets, long tries, double step, boolean leavesOut) {}

  private static final Care USUAL = new Care(8, 6, 2, 2_000, 0.002, false);

  /** For a small workload, for as long as it has taken few planner calls. */
  private static final Care THOROUGH = new Care(24, 8, 12, 15_000, 0, true);

  /** For the first answer at the budget, when time is short. */
  private static final Care HURRIED = new Care(0, 3, 1, 200, 0.002, false);

  /** A stage may take this many times an equal share of the time left, and half of it at most. */
  private static final double PATIENCE = 2;

private static final int FEW_CALLS = 2_000;

  /** Each later stage ends at twice the size of the one before. */
  private static final long FIRST_STAGE_BYTES = 64 * 1024;

  

private final Problem problem;
  private final WhatIf whatIf;
  private final List<Index> pinned;
  private final Map<Index, Integer> numbers = new LinkedHashMap<>();
  private final List<Index> indexes;
  private final List<Menu.Item> items;
  private final long allBytes;
  private final Explorer explorer;
  private final Set<List<Index>> checked = new HashSet<>();

  /** The checked sets, by their saving less their fees. */
  private final Frontier<List<Index>> frontier = new Frontier<>();

  /** Those of them that also saved more than each smaller one. */
  private final Frontier<List<Index>> answers = new Frontier<>();

  private boolean cutShort;

/** Every set has the pinned indexes, and none of the banned. */
  public SetSearch(Problem problem, List<Index> pinned, Set<Index> banned) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.pinned = pinned;
    this.indexes =
        Stream.concat(
                pinned.stream(),
                problem.candidates().stream()
                    .map(Candidate::index)
                    .filter(
                        index ->
                            !banned.contains(index) && pinned.stream().noneMatch(index::isRivalOf)))
            .distinct()
            .toList();

    indexes.forEach(index -> numbers.put(index, numbers.size()));
    this.items = indexes.stream().map(this::item).toList();

    this.allBytes = problem.reserved(indexes).value();
    this.explorer = new Explorer(problem, indexes);
  }

  /** Those that could save most come first. */
  public List<Index> best() {
    offer(pinned);
    long budget = problem.limits().budget().value();
    long end = Math.min(budget, allBytes);
    int stages = 64 - Long.numberOfLeadingZeros(Math.max(0, end - 1) / FIRST_STAGE_BYTES) + 1;
    for (int stage = 0; stage < stages && !cutShort; stage++) {
      problem.events().progress("checking sets of indexes", checked.size(), 0);
      boolean cheap = whatIf.workload().isSmall() && problem.server().planner().calls() < FEW_CALLS;
      long to = FIRST_STAGE_BYTES << stage;
      Deadline turn = problem.deadline().shareOfRest(Math.min(0.5, PATIENCE / (stages - stage)));
      stage(stage == 0 ? 0 : to / 2, to, cheap ? THOROUGH : USUAL, turn);
      cutShort = turn.passed();
    }
    if (cutShort) {
      stage(budget / 2, budget, HURRIED, problem.deadline());
      stage(budget / 2, budget, USUAL, problem.deadline());
    }

List<Index> best =
        answers.points().stream()
            .map(Point::set)
            .filter(problem::fits)
            .reduce(pinned, (smaller, larger) -> larger);
    Map<Index, Double> most = new HashMap<>();
    best.forEach(index -> most.put(index, whatIf.seen().bestEffect(index).net()));
    return best.stream()
        .sorted(Comparator.comparing(index -> -most.getOrDefault(index, 0.0)))
        .toList();
  }

  /** Whether it has left stages out, to keep the time limit. */
  public boolean wasCutShort() {
    return cutShort;
  }

/** It takes several attempts, because the planner can find a set a plan that is slower. */
  private void stage(long from, long to, Care care, Deadline deadline) {
    List<Point<List<Index>>> known = frontier.points();
    explorer.explore(known.get(known.size() - 1).set(), to, care.hopefuls());
    for (int attempt = 0; attempt < care.attempts() && !deadline.passed(); attempt++) {

      // Where every candidate fits, each gain that is left is wanted, however small.
      double step = to >= allBytes ? 0 : care.step();
      List<Point<List<Index>>> open =
          propose(from, to, care.tries()).stream()
              .filter(point -> !checked.contains(point.set()) && isAhead(point, step))
              .toList();
      List<List<Index>> sets = Frontier.spread(open, care.sets()).stream().map(Point::set).toList();
      if (sets.isEmpty()) { break; }
      new Survey(whatIf).settle(sets);

      checked.addAll(sets);
      sets.forEach(set -> check(care.leavesOut() ? withoutNeedless(set) : set));
 }
 publish();
  }

  private boolean isAhead(Point<List<Index>> point, double step) {
    double left = whatIf.workload().milliseconds() - point.value();
    return frontier.wouldTake(point.bytes(), point.value() - step * left);
  }

  /**
   * An index looks needed until a plan without it has been seen. Two may stand in for each other.
   */
  private List<Index> withoutNeedless(List<Index> set) {
    List<Index> kept = new ArrayList<>(set);
    for (Index index : set) {
      if (!pinned.contains(index)
          && Worth.objection(index, whatIf.marginal(index, kept), problem).isPresent()) {
        kept.remove(index);
      }
    }
    return kept;
  }

  /** The best sets up to a size, found with most care above another. */
  private List<Point<List<Index>>> propose(long from, long to, long tries) {
    List<BitSet> seeds =
        frontier.points().stream()
            .filter(point -> point.bytes() <= to)
            .map(point -> numbered(point.set()))
            .toList();
    return new Solver(
            Menu.of(numbers, items, whatIf, to), numbered(pinned), problem.limits().maxIndexes())
        .solve(seeds, from, to, tries).stream()
            .map(
                point ->
                    new Point<>(
                        point.set().stream().mapToObj(indexes::get).toList(),
                        point.bytes(),
                        point.value()))
            .toList();
  }

  /** No answer may rest on a plan that the time limit has left unknown: it could be far slower. */
  private void check(List<Index> proposed) {
    List<Index> sure = problem.deadline().passed() ? whatIf.seen().settledPart(proposed) : proposed;
    if (sure.containsAll(pinned)) {
      offer(sure);
    }
  }

  private void offer(List<Index> proposed) {
    Effect effect = whatIf.effect(List.of(), proposed);

Set<Index> used = new HashSet<>(pinned);
    effect.changes().forEach(change -> used.addAll(change.after().used().keySet()));
    List<Index> set = proposed.stream().filter(used::contains).toList();
    double saving = set.size() == proposed.size() ? effect.net() : whatIf.saving(set);

    long bytes = problem.reserved(set).value();
    frontier.offer(set, bytes, saving - fees(set));
  }

  /** Not before a stage has ended, so that its sets compete with their fees. */
  private void publish() {
    frontier
        .points()
        .forEach(
            point -> answers.offer(point.set(), point.bytes(), point.value() + fees(point.set())));
  }

  private double fees(List<Index> set) {
    return numbered(set).stream().mapToDouble(number -> items.get(number).fee()).sum();
  }

  /** Of two orders that serve alike, the one that starts with more values serves more searches. */
  private static double feeShare(Index index) {
    List<Column> columns = index.columns();
    boolean startsCoarse =
        columns.size() > 1 && columns.get(0).distinct() < columns.get(1).distinct();
    return Worth.PRICE_OF_A_COLUMN * (index.keys().size() - 1 + (startsCoarse ? 0.2 : 0));
  }

  private BitSet numbered(List<Index> set) {
    BitSet bits = new BitSet();
    set.forEach(index -> bits.set(requireNonNull(numbers.get(index))));
    return bits;
  }

  private Menu.Item item(Index index) {
    Effect best = whatIf.seen().bestEffect(index);
    double gain =
        best.changes().stream()
            .mapToDouble(change -> Math.max(0, change.saved()) / change.after().used().size())
            .sum();
    return new Menu.Item(
        problem.reserved(index).value(),
        best.upkeep(),
        Worth.least(problem) + feeShare(index) * gain,
        Worth.bar(index, best, problem),
        numbered(indexes.stream().filter(index::isRivalOf).toList()));
  }
}
