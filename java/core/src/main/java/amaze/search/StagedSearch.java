package amaze.search;

import amaze.search.ParetoFrontier.Point;
import amaze.spi.Deadline;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Fills a {@link ParetoFrontier} in stages, each up to twice the size of the one before. The {@link
 * LocalSearchSolver} proposes configurations from the plans seen so far, the planner checks them,
 * and what it answers feeds the next proposal.
 *
 * <p>No stage knows the budget, which only says where to stop. A run with a larger budget so
 * repeats every smaller run, and settles that run's answer before it goes on.
 */
final class StagedSearch {
  /** All that the search asks of a database. */
  interface Checker {
    /** The plans seen so far that need no more than these bytes. */
    PlanCostMatrix plansSeen(long bytes);

    /** Plans this many candidates of up to this size beside a configuration. */
    void probe(BitSet configuration, long bytes, int count);

    /** Plans each configuration, and scores it without the indexes that turn out to be useless. */
    List<Point> check(List<BitSet> configurations, boolean leaveOneOut);

    /** The configuration without the indexes that make a statement much slower. */
    BitSet withoutRegressions(BitSet configuration);

    /** The score of a checked configuration, given the rival plans that have been seen since. */
    Score rescore(BitSet configuration);

    /** Whether the workload is small and has taken few calls so far. */
    boolean isCheap();

    double workloadMilliseconds();
  }

  /**
   * How much work goes into one stage.
   *
   * @param checks the configurations that are checked after each proposal
   * @param moves those that the annealer may make for a proposal
   * @param margin the share of the remaining time that a proposal must gain, to be checked
   * @param leaveOneOut whether each configuration is also checked without each of its indexes
   */
  private record SearchBudget(
      int probes, int proposals, int checks, long moves, double margin, boolean leaveOneOut) {}

  private static final SearchBudget USUAL = new SearchBudget(8, 40, 3, 15_000, 0.002, false);
  private static final SearchBudget THOROUGH = new SearchBudget(24, 40, 8, 30_000, 0, true);

  /** For the first answer at the budget, when time is short. */
  private static final SearchBudget HURRIED = new SearchBudget(0, 3, 1, 1_000, 0.002, false);

  /** A stage may take this many times an equal share of the time left, and half of it at most. */
  private static final double STAGE_SHARES = 2;

  /** A proposal that falls short by this share of workload time is repaired. */
  private static final double SHORTFALL = 0.01;

  /** A later proposal of a stage starts from good answers, and gets this many times fewer moves. */
  private static final int LATER_ROUNDS = 3;

  /** Among very many indexes some swap always gains a little, so a stage ends after these. */
  private static final int ROUNDS_AMONG_MANY = 3;

  static final long FIRST_STAGE_BYTES = 64 * 1024;

  private final Checker checker;
  private final BitSet pinned;
  private final int maxIndexes;
  private final long allBytes;
  private final ParetoFrontier frontier;
  private final Set<BitSet> checked = new HashSet<>();

  /** Configurations from which the annealer also starts, however bad they are as they stand. */
  private List<BitSet> suggested = List.of();

  /**
   * @param pinned the indexes that every configuration has
   * @param allBytes the size of all candidates together
   */
  StagedSearch(Checker checker, Point pinned, int maxIndexes, long allBytes, double toleratedRisk) {
    this.checker = checker;
    this.pinned = pinned.configuration();
    this.maxIndexes = maxIndexes;
    this.allBytes = allBytes;
    this.frontier = new ParetoFrontier(pinned, toleratedRisk);
  }

  /** It holds only configurations that the planner has checked. */
  ParetoFrontier frontier() {
    return frontier;
  }

  /** Says whether it has finished. If not, it has left stages out to keep the deadline. */
  boolean run(long budget, Deadline deadline) {
    long end = Math.min(budget, allBytes);
    int stages = 1;
    while (FIRST_STAGE_BYTES << (stages - 1) < end) {
      stages++;
    }
    // The stages take about as long as all that came before them.
    boolean late = deadline.isNear();
    for (int stage = 0; stage < stages && !late; stage++) {
      long to = FIRST_STAGE_BYTES << stage;
      long from = stage == 0 ? 0 : to / 2;
      Deadline turn = deadline.shareOfRest(Math.min(0.5, STAGE_SHARES / (stages - stage)));
      frontier.settle(from);
      stage(from, to, checker.isCheap() ? THOROUGH : USUAL, turn);
      late = turn.passed();
    }
    if (late) {
      stage(end / 2, end, HURRIED, deadline);
      if (!deadline.passed()) {
        stage(end / 2, end, USUAL, deadline);
      }
    }
    return !late;
  }

  /** Only the last stage, from a configuration that is known to be good, and from some others. */
  void improve(Point start, List<BitSet> others, long budget, Deadline deadline) {
    suggested = others;
    long end = Math.min(budget, allBytes);
    frontier.offer(start);
    stage(end / 2, end, checker.isCheap() ? THOROUGH : USUAL, deadline);
  }

  /** What the plans seen suggest for larger budgets. It costs no planner call. */
  List<Point> extrapolate(long from, long to) {
    return propose(from, to, HURRIED.moves());
  }

  /**
   * It goes on until a proposal holds up. On skewed data that can take dozens, because most new
   * combinations lure some statement into a slow plan that has not been seen.
   */
  private void stage(long from, long to, SearchBudget work, Deadline deadline) {
    checker.probe(frontier.answer(Long.MAX_VALUE).configuration(), to, work.probes());
    // Where every candidate fits, each gain that is left is wanted, however small.
    double margin = to >= allBytes ? 0 : work.margin();
    for (int round = 0; round < work.proposals() && (round == 0 || !deadline.passed()); round++) {
      List<Point> open =
          propose(from, to, round == 0 ? work.moves() : work.moves() / LATER_ROUNDS).stream()
              .filter(point -> !checked.contains(point.configuration()) && gains(point, margin))
              .toList();
      if (open.isEmpty()) {
        break;
      }
      checkAndRepair(ParetoFrontier.spread(open, work.checks()), work);
      frontier.revise(configuration -> checker.rescore(configuration).objective());
      if (round >= ROUNDS_AMONG_MANY - 1
          && frontier.answer(to).score().count() >= LocalSearchSolver.MANY_INDEXES) {
        break;
      }
    }
  }

  private boolean gains(Point point, double margin) {
    double remaining = checker.workloadMilliseconds() - point.score().objective();
    return frontier.wouldTake(point.score().less(margin * remaining));
  }

  private void checkAndRepair(List<Point> proposals, SearchBudget work) {
    Point largest = proposals.get(proposals.size() - 1);
    Score reached = check(proposals.stream().map(Point::configuration).toList(), work);
    if (largest.score().objective() - reached.objective()
        <= SHORTFALL * checker.workloadMilliseconds()) {
      return;
    }
    BitSet repaired = checker.withoutRegressions(largest.configuration());
    if (!checked.contains(repaired)) {
      check(List.of(repaired), work);
    }
  }

  /** Gives the score of the last. */
  private Score check(List<BitSet> configurations, SearchBudget work) {
    checked.addAll(configurations);
    List<Point> points = checker.check(configurations, work.leaveOneOut());
    points.forEach(frontier::offer);
    return points.get(points.size() - 1).score();
  }

  private List<Point> propose(long from, long to, long moves) {
    return new LocalSearchSolver(checker.plansSeen(to), pinned, maxIndexes, frontier)
        .solve(from, to, moves, suggested);
  }
}
