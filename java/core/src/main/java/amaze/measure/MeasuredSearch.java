package amaze.measure;

import amaze.advisor.Advisor;
import amaze.advisor.FrontierPoint;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.agent.AgentAdvisor;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.search.ConfigurationSearch;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The option measure. It builds the advised set, times the statements under it, and searches again
 * with what it has learned. When a search gives a set that has been timed, it times the most
 * promising of the other plans, and searches again. It ends when none is left, or at the time
 * limit.
 *
 * <p>The answer is the best set that was timed as a whole, and under which no statement regressed.
 */
public final class MeasuredSearch {
  /** The share of the time left that one search may take, and one series of other plans. */
  private static final double SEARCH_SHARE = 0.15;

  private static final double SERIES_SHARE = 0.4;

  /**
   * A series ends early once its plans would save this share of the time that the best set leaves.
   */
  private static final double WORTH_A_SEARCH = 0.05;

  /** A smaller share of that time may be noise. */
  private static final double NOISE = 0.005;

  /** Within this share of that time two sets are timed against each other. */
  private static final double CLOSE = 0.15;

  /** After this share of the time limit, a repaired set may not be timed any more. */
  private static final double LAST_REPAIR_BY = 0.9;

  /** After so many new sets in a row that are no better, other plans have their turn. */
  private static final int PATIENCE = 3;

  /** After this share of the time limit, a language model has its turn at the latest. */
  private static final double AGENTS_FROM = 0.6;

  /** A model's set must save this share of the time that the best set leaves. */
  private static final double CLEAR_WIN = 0.03;

  private static final String AGENT = "none";

  /** The advice, and a sentence for each of its indexes that was not measured. */
  public record Findings(Advisor.Advice advice, Map<Index, String> sentences) {}

  private TuningProblem problem;
  private final WhatIf whatIf;
  private final TimedWorkload workload;
  private final SetTimer timer;
  private final SetChanges changes;
  private final Deadline deadline;
  private final Advisor.Advice first;
  private final MeasuredReport report;

  /** The advised indexes that no plan of today's workload uses. They were chosen for drift. */
  private final List<Index> pinned;

  private final Set<Set<Index>> proposed = new HashSet<>();
  private final Set<List<Object>> triedPlans = new HashSet<>();
  private final List<TimedSet> accepted = new ArrayList<>();
  private final List<Step> steps;

  public MeasuredSearch(TuningProblem problem, Advisor.Advice advice, TimedWorkload workload) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.workload = workload;
    this.timer = new SetTimer(problem, workload);
    this.deadline = workload.deadline();
    this.changes = new SetChanges(problem, timer, deadline);
    this.first = advice;
    this.report = new MeasuredReport(problem, workload, timer);
    this.pinned =
        advice.indexes().stream()
            .filter(index -> whatIf.users(index, advice.indexes()).findAny().isEmpty())
            .toList();
    this.steps = new ArrayList<>(advice.steps());
  }

  public Findings run(Optional<AgentAdvisor> agents) {
    if (!report.announce()) {
      Advisor.Advice advice = agents.map(its -> its.contest(problem, first)).orElse(first);
      return new Findings(
          advice, report.sentences(new TimedSet(advice.indexes(), Map.of(), false)));
    }
    whatIf.seen().rejectPredictedRegressions(true);
    propose(first.indexes());
    fill();
    boolean more = true;
    Optional<AgentAdvisor> waiting = agents;
    for (int doubts = 0; more && !deadline.passed(); ) {
      searchAgain();
      boolean doubted = doubts++ < PATIENCE && doubtRegressions();
      more =
          (waiting.isPresent() && deadline.share(AGENTS_FROM).passed())
              || timeOtherPlans()
              || doubted;
      if (waiting.isPresent() && (!more || deadline.share(AGENTS_FROM).passed())) {
        more |= challenge(waiting.get());
        waiting = Optional.empty();
      }
    }
    waiting.ifPresent(this::challenge);
    TimedSet best = withoutUnused(best());
    whatIf.seen().rejectPredictedRegressions(false);
    best.report(whatIf);
    report.conclude(first.indexes(), best);
    boolean cutShort = first.cutShort() || deadline.passed();
    return new Findings(
        new Advisor.Advice(best.indexes(), steps, cutShort, curveTo(best.indexes())),
        report.sentences(best));
  }

  /** Times each set of the agents, whatever is predicted for it. Says whether one has won. */
  private boolean challenge(AgentAdvisor agents) {
    TimedSet before = best();
    int known = accepted.size();
    problem = agents.challenge(problem, before.indexes(), steps, this::enter).problem();
    report.announce(problem.candidates().stream().map(Candidate::index));
    boolean won = !best().indexes().equals(before.indexes()) && accepted.size() > known;
    note(
        won
            ? "a set of the model's was the fastest"
            : "no set of the model's was clearly faster, " + AgentAdvisor.NET_USED);
    return won;
  }

  /** A set that only ties with the best, or that cannot be timed, does not take its place. */
  private void enter(List<Index> set) {
    TimedSet best = best();
    int known = accepted.size();
    if (set.stream().allMatch(index -> best.indexes().contains(index) || timer.canBuild(index))) {
      report.announce(set.stream());
      propose(Stream.concat(pinned.stream(), set.stream()).distinct().toList());
      double bar = saving(best) + CLEAR_WIN * left(saving(best));
      accepted.subList(known, accepted.size()).removeIf(each -> saving(each) <= bar);
    }
  }

  /** Until the search gives a set that has been timed, or several that are no better. */
  private void searchAgain() {
    for (int failures = 0; failures < PATIENCE && !deadline.passed(); ) {
      double before = saving(best());
      if (!propose(search())) {
        break;
      }
      failures = saving(best()) > before + NOISE * left(before) ? 0 : failures + 1;
    }
    fill();
  }

  /** Until no index can be added to the best set. */
  private void fill() {
    for (int round = 0; round < PATIENCE && !deadline.passed(); round++) {
      if (!propose(changes.filled(best().indexes()))) {
        break;
      }
    }
  }

  /** A regression that is only predicted may be all that keeps a good index out. */
  private boolean doubtRegressions() {
    whatIf.seen().rejectPredictedRegressions(false);
    List<Index> found = deadline.passed() ? first.indexes() : search();
    whatIf.seen().rejectPredictedRegressions(true);
    return propose(found);
  }

  /** Gives the best set, unless it finds one that promises as much. */
  private List<Index> search() {
    TimedSet best = best();
    double saving = saving(best);
    problem.server().planner().countAnew();
    List<Index> found =
        new ConfigurationSearch(
                problem.until(deadline.shareOfRest(SEARCH_SHARE)), pinned, timer.invalid().keySet())
            .improve(best.indexes());
    return whatIf.saving(found) < saving - NOISE * left(saving) ? best.indexes() : found;
  }

  /** Says whether it has timed any. */
  private boolean timeOtherPlans() {
    if (deadline.passed()) {
      return false;
    }
    TimedSet best = best();
    double left = left(saving(best));
    UntimedPlans plans = new UntimedPlans(problem, workload, timer, best.indexes(), triedPlans);
    Deadline series = deadline.shareOfRest(SERIES_SHARE);
    double enough = plans.improvement() + WORTH_A_SEARCH * left;
    int count = 0;
    for (Optional<UntimedPlans.Choice> next = plans.next(); next.isPresent(); ) {
      problem.events().progress("timing other plans", count++, 0);
      timer.sample(next.get().statement(), next.get().plan().used().keySet(), next.get().toBeat());
      next = series.passed() || plans.improvement() > enough ? Optional.empty() : plans.next();
    }
    if (count > 0) {
      note("timed " + Phrases.count(count, "other plan", "other plans"));
    }
    return count > 0;
  }

  /** Times a set, and changes it until it can be advised. False if it is not new. */
  private boolean propose(List<Index> indexes) {
    if (!proposed.add(Set.copyOf(indexes))) {
      return false;
    }
    List<Index> set = indexes;
    for (int repairs = 0; ; repairs++) {
      timer.build(set);
      TimedSet timed = timer.time(changes.fitted(set));
      boolean mayWin = accepted.isEmpty() || mayBeat(timed, best());
      if (mayWin && timed.regressed().isEmpty()) {
        timer.tryOtherValues(timed);
      }
      report.remember(timed);
      note(report.describe(timed));
      if (timed.regressed().isEmpty() && !mayWin) {
        return true;
      } else if (timed.regressed().isEmpty()) {
        accept(timed);
        set = withoutUnused(timed).indexes();
        if (set.equals(timed.indexes()) || deadline.passed()) {
          return true;
        }
      } else if (!accepted.isEmpty() && saving(timed) + timed.loss() < saving(best())) {
        return true;
      } else {
        // While there is time to try it, a plan that is only predicted to regress costs no index.
        whatIf.seen().rejectPredictedRegressions(deadline.share(LAST_REPAIR_BY).passed());
        set = changes.repaired(timed, repairs < PATIENCE && !deadline.isNear());
        whatIf.seen().rejectPredictedRegressions(true);
      }
    }
  }

  private boolean mayBeat(TimedSet timed, TimedSet best) {
    return saving(timed) > saving(best) - CLOSE * left(saving(best));
  }

  /** A set that is close to the best is timed against it, so that noise does not choose. */
  private void accept(TimedSet timed) {
    if (timed.isWhole() && !accepted.isEmpty()) {
      TimedSet rival = best();
      double most = saving(rival);
      if (Math.abs(saving(timed) - most) < CLOSE * left(most)) {
        timer.rank(timed, rival, NOISE * left(most));
      }
    }
    proposed.add(Set.copyOf(timed.indexes()));
    accepted.add(timed);
  }

  /** The time limit may have left no time to plan the statements without them. */
  private TimedSet withoutUnused(TimedSet timed) {
    List<Index> used = timed.indexes().stream().filter(index -> !isUnused(index, timed)).toList();
    return new TimedSet(used, timed.plans(), timed.isWhole());
  }

  private boolean isUnused(Index index, TimedSet timed) {
    return !pinned.contains(index)
        && timed.users(index).isEmpty()
        && whatIf.users(index, timed.indexes()).findAny().isEmpty();
  }

  /**
   * The fastest set, where each further index must save min_saving_pct of the time that is left. A
   * set that the time limit has cut short counts only if there is no other.
   */
  private TimedSet best() {
    List<TimedSet> sets =
        accepted.stream().filter(each -> each.isWhole() && each.regressed().isEmpty()).toList();
    if (sets.isEmpty()) {
      return accepted.stream()
          .filter(each -> each.regressed().isEmpty())
          .findFirst()
          .orElseGet(() -> timer.time(List.of()));
    }
    Map<TimedSet, Double> savings = new HashMap<>();
    sets.forEach(set -> savings.put(set, saving(set)));
    double price = problem.limits().minSaving() * left(Collections.max(savings.values()));
    return Collections.max(
        sets,
        Comparator.comparingDouble(
                (TimedSet set) -> savings.getOrDefault(set, 0.0) - price * set.indexes().size())
            .thenComparing(set -> problem.size(set.indexes()), Comparator.reverseOrder()));
  }

  private double saving(TimedSet set) {
    return set.saving(whatIf);
  }

  private double left(double saving) {
    return Math.max(0, problem.workload().milliseconds() - saving);
  }

  /** The first advice's curve, as far as it agrees with the answer. */
  private List<FrontierPoint> curveTo(List<Index> indexes) {
    FrontierPoint answer =
        new FrontierPoint(indexes, problem.reserved(indexes), whatIf.saving(indexes), true);
    return Stream.concat(first.curve().stream(), Stream.of(answer))
        .filter(
            point ->
                point.equals(answer)
                    || (point.reserved().exceeds(problem.limits().budget())
                        ? point.milliseconds() > answer.milliseconds()
                        : answer.reserved().exceeds(point.reserved())
                            && point.milliseconds() < answer.milliseconds()))
        .distinct()
        .sorted(Comparator.comparing(FrontierPoint::reserved))
        .toList();
  }

  private void note(String action) {
    Step.note(steps, AGENT, action);
  }
}
