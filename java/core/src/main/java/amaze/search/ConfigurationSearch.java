package amaze.search;

import amaze.advisor.FrontierPoint;
import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.search.ParetoFrontier.Point;
import amaze.spi.Deadline;
import amaze.whatif.BatchPlanner;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the set of candidates that saves most within the limits. The {@link LocalSearchSolver}
 * proposes sets from the plans seen so far, the planner checks them, and what it answers feeds the
 * next proposal.
 *
 * <p>It works its way up through the sizes, and the budget tells it only where to stop. A run with
 * a larger budget so checks every set that one with a smaller does, and never predicts less.
 */
public final class ConfigurationSearch {
  /**
   * How much work goes into one stage.
   *
   * @param tries the sets that the solver may try for each proposal
   * @param step the share of the time left that a set must promise to save, to be checked
   * @param leavesOut whether each set is also checked without each of its indexes
   */
  private record SearchBudget(
      int topCandidates, int attempts, int sets, long tries, double step, boolean leavesOut) {}

  private static final SearchBudget USUAL = new SearchBudget(8, 6, 2, 2_000, 0.002, false);

  /** For a small workload, for as long as it has taken few planner calls. */
  private static final SearchBudget THOROUGH = new SearchBudget(24, 8, 12, 15_000, 0, true);

  /** For the first answer at the budget, when time is short. */
  private static final SearchBudget HURRIED = new SearchBudget(0, 3, 1, 200, 0.002, false);

  /** A stage may take this many times an equal share of the time left, and half of it at most. */
  private static final double PATIENCE = 2;

  /**
   * A set that saves this share of workload time less than it promised makes the next one
   * pessimistic.
   */
  private static final double SETBACK = 0.01;

  private static final int FEW_CALLS = 2_000;

  /** Each later stage ends at twice the size of the one before. */
  private static final long FIRST_STAGE_BYTES = 64 * 1024;

  /** The curve goes this far past the budget, or as far again. */
  private static final long OUTLOOK_BYTES = 1L << 30;

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final RiskPolicy risk;
  private final List<Index> pinned;
  private final CandidateIds items;
  private final long allBytes;
  private final CandidateProber prober;
  private final Set<List<Index>> checked = new HashSet<>();

  /** The checked sets, by their saving less their penalties. */
  private final ParetoFrontier<List<Index>> frontier = new ParetoFrontier<>();

  /** Those that beat each smaller answer both with their penalties and without. */
  private final ParetoFrontier<List<Index>> answers = new ParetoFrontier<>();

  /** All that this stage has checked, by their saving less their penalties. */
  private final List<Point<List<Index>>> contenders = new ArrayList<>();

  private boolean cutShort;

  /** Every set has the pinned indexes, and none of the banned. */
  public ConfigurationSearch(TuningProblem problem, List<Index> pinned, Set<Index> banned) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.risk = new RiskPolicy(whatIf);
    this.pinned = pinned;
    this.items = new CandidateIds(problem, pinned, banned);
    this.allBytes = problem.reserved(items.all()).value();
    this.prober = new CandidateProber(problem, items.all());
  }

  /** Those that could save most come first. */
  public List<Index> best() {
    offer(pinned);
    long end = Math.min(problem.limits().budget().value(), allBytes);
    int stages = 1;
    while (FIRST_STAGE_BYTES << (stages - 1) < end) {
      stages++;
    }
    // The stages take about as long as all that came before them.
    cutShort = problem.deadline().isNear();
    for (int stage = 0; stage < stages && !cutShort; stage++) {
      problem.events().progress("checking sets of indexes", checked.size(), 0);
      boolean cheap = whatIf.workload().isSmall() && problem.server().planner().calls() < FEW_CALLS;
      long to = FIRST_STAGE_BYTES << stage;
      Deadline turn = problem.deadline().shareOfRest(Math.min(0.5, PATIENCE / (stages - stage)));
      stage(stage == 0 ? 0 : to / 2, to, cheap ? THOROUGH : USUAL, turn);
      cutShort = turn.passed();
    }
    if (cutShort) {
      stage(end / 2, end, HURRIED, problem.deadline());
      if (!problem.deadline().passed()) {
        stage(end / 2, end, USUAL, problem.deadline());
      }
    }

    List<Index> best =
        answers.points().stream()
            .map(Point::set)
            .filter(problem::fits)
            .reduce(pinned, (smaller, larger) -> larger);
    Map<Index, Double> most = new HashMap<>();
    best.forEach(index -> most.put(index, risk.net(whatIf.seen().bestEffect(index, risk))));
    return best.stream()
        .sorted(Comparator.comparing(index -> -most.getOrDefault(index, 0.0)))
        .toList();
  }

  /**
   * After {@link #best}: the checked sets, smallest first, each saving more than the one before.
   */
  public List<FrontierPoint> offers() {
    return answers.points().stream()
        .map(point -> offerOf(point.set(), point.value(), true))
        .toList();
  }

  /**
   * The offers, and then what the plans seen promise for larger budgets. It costs no planner call.
   */
  public List<FrontierPoint> curve() {
    List<FrontierPoint> curve = new ArrayList<>(offers());
    long budget = problem.limits().budget().value();
    long end = Math.min(allBytes, budget + Math.max(budget, OUTLOOK_BYTES));
    long from = Math.max(FIRST_STAGE_BYTES, budget);
    if (from < end && !cutShort && !problem.deadline().isNear()) {
      for (Point<List<Index>> point : propose(items.menu(end), from, end, HURRIED.tries(), false)) {
        FrontierPoint last = curve.get(curve.size() - 1);
        FrontierPoint next =
            offerOf(point.set(), point.value() + items.penalties(point.set()), false);
        if (point.bytes() > budget
            && next.reserved().exceeds(last.reserved())
            && next.milliseconds() > last.milliseconds()) {
          curve.add(next);
        }
      }
    }
    return curve;
  }

  private FrontierPoint offerOf(List<Index> set, double saving, boolean checked) {
    return new FrontierPoint(set, problem.reserved(set), saving, checked);
  }

  /** Whether it has left stages out, to keep the time limit. */
  public boolean wasCutShort() {
    return cutShort;
  }

  /** It takes several attempts, because the planner can find a set a plan that is slower. */
  private void stage(long from, long to, SearchBudget care, Deadline deadline) {
    for (List<Index> leap : prober.explore(frontier.last().set(), to, care.topCandidates())) {
      if (problem.reserved(leap).value() <= to && checked.add(leap)) {
        new BatchPlanner(whatIf).settle(List.of(leap));
        List<Index> needed = withoutNeedless(leap);
        if (needed.size() <= problem.limits().maxIndexes()) {
          check(needed);
        }
      }
    }
    boolean pessimistic = false;
    for (int attempt = 0;
        attempt < care.attempts() && (attempt == 0 || !deadline.passed());
        attempt++) {
      // Where every candidate fits, each gain that is left is wanted, however small.
      double step = to >= allBytes ? 0 : care.step();
      List<Point<List<Index>>> open =
          ParetoFrontier.spread(
              propose(items.menu(to), from, to, care.tries(), pessimistic).stream()
                  .filter(point -> !checked.contains(point.set()) && isAhead(point, step))
                  .toList(),
              care.sets());
      if (open.isEmpty() && !pessimistic) {
        break;
      }
      List<List<Index>> sets = open.stream().map(Point::set).toList();
      checkAll(sets, care);
      boolean setback = !open.isEmpty() && isSetback(open.get(open.size() - 1));
      if (setback) {
        List<Index> repaired = new RegressingIndexRemover(whatIf).of(sets.get(sets.size() - 1));
        if (!checked.contains(repaired)) {
          checkAll(List.of(repaired), care);
        }
      }
      pessimistic = !pessimistic && setback;
    }
    publish();
    if (!deadline.passed()) {
      seekRunnerUp(from, to, care);
    }
  }

  /** The solver proposes nothing that loses to the best set, even if that is no answer. */
  private void seekRunnerUp(long from, long to, SearchBudget care) {
    Set<Index> withheld = new HashSet<>(frontier.last().set());
    answers.last().set().forEach(withheld::remove);
    if (!withheld.isEmpty()) {
      List<Point<List<Index>>> open =
          propose(items.menuWithout(withheld, to), from, to, care.tries(), false).stream()
              .filter(point -> !checked.contains(point.set()) && beatsAnswers(point))
              .toList();
      checkAll(ParetoFrontier.spread(open, care.sets()).stream().map(Point::set).toList(), care);
      publish();
    }
  }

  private void checkAll(List<List<Index>> sets, SearchBudget care) {
    new BatchPlanner(whatIf).settle(sets);
    checked.addAll(sets);
    sets.forEach(set -> check(care.leavesOut() ? withoutNeedless(set) : set));
  }

  private boolean isSetback(Point<List<Index>> hope) {
    double reached = risk.saving(hope.set()) - items.penalties(hope.set());
    return whatIf.workload().share(hope.value() - reached) > SETBACK;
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
          && BenefitThreshold.objection(index, whatIf.marginal(index, kept), problem).isPresent()) {
        kept.remove(index);
      }
    }
    return kept;
  }

  /** The best sets for the budgets between two sizes. */
  private List<Point<List<Index>>> propose(
      PlanCostMatrix matrix, long from, long to, long tries, boolean pessimistic) {
    List<BitSet> seeds =
        frontier.points().stream()
            .filter(point -> point.bytes() <= to)
            .map(point -> items.numbered(point.set()))
            .toList();
    IncrementalConfiguration plain = new IncrementalConfiguration(matrix, items.pinned());
    List<Point<BitSet>> points =
        new LocalSearchSolver(
                pessimistic ? matrix.pessimistic() : matrix,
                items.pinned(),
                problem.limits().maxIndexes())
            .solve(seeds, from, to, tries);
    long least =
        points.stream().mapToLong(Point::bytes).filter(bytes -> bytes <= from).max().orElse(0);
    return points.stream()
        .filter(point -> point.bytes() >= least)
        .map(
            point ->
                new Point<>(items.indexes(point.set()), point.bytes(), plain.valueOf(point.set())))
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
    ConfigurationDelta effect = whatIf.effect(List.of(), proposed);
    Set<Index> used = new HashSet<>(pinned);
    effect.changes().forEach(change -> used.addAll(change.after().used().keySet()));
    List<Index> set = proposed.stream().filter(used::contains).toList();
    double saving = set.size() == proposed.size() ? risk.net(effect) : risk.saving(set);

    long bytes = problem.reserved(set).value();
    double value = saving - items.penalties(set);
    frontier.offer(set, bytes, value);
    contenders.add(new Point<>(set, bytes, value));
  }

  /**
   * Not before a stage has ended, so that its sets compete with their penalties. One that wins by
   * its lower penalties may save less than a smaller answer, and then a set that has lost to it may
   * stand in.
   */
  private void publish() {
    frontier.points().forEach(this::answer);
    contenders.sort(Comparator.comparingLong(Point::bytes));
    for (Point<List<Index>> contender : contenders) {
      if (beatsAnswers(contender)) {
        answer(contender);
      }
    }
    contenders.clear();
  }

  private boolean beatsAnswers(Point<List<Index>> point) {
    if (!answers.wouldTake(point.bytes(), point.value() + items.penalties(point.set()))) {
      return false;
    }
    ParetoFrontier<List<Index>> lessFees = new ParetoFrontier<>();
    for (Point<List<Index>> each : answers.points()) {
      lessFees.offer(each.set(), each.bytes(), each.value() - items.penalties(each.set()));
    }
    return lessFees.wouldTake(point.bytes(), point.value());
  }

  private void answer(Point<List<Index>> point) {
    answers.offer(point.set(), point.bytes(), point.value() + items.penalties(point.set()));
  }
}
