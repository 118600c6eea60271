package amaze.trial;

import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.workload.ReplayedCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Answers questions about one statement by executing its calls. A call whose plan is the same under
 * both sets of indexes is not executed, and a plan's times are used again for any set that gives
 * it.
 */
public final class TimedStatement implements Experiment {
  /** The longest that one call may run. */
  private static final Duration LONGEST_CALL = Duration.ofSeconds(30);

  /** A plan is stopped when it has taken so many times as long as the other. */
  private static final double MOST_SLOWDOWN = 2.5;

  /** A millisecond that one call loses weighs more with users than one that another gains. */
  private static final double LOSS_WEIGHT = 2;

  /** A smaller share of the timed calls' time may be one call's noise. */
  private static final double LEAST_CHANGE = 0.05;

  /** What PostgreSQL adds to the cost of a custom plan of one table, for making it. */
  private static final double PLANNING_COST = 5;

  private static final Pattern JSON_KEY = Pattern.compile("\"[\\w -]+\":");

  private static final String OUT_OF_TIME = "the trial reached its time limit";

  /** Where its calls are planned and executed, with some of the indexes on trial hidden. */
  public interface Server {
    CallTimer.CallPlan plan(ReplayedCall call, Set<Long> hidden);

    double cost(ReplayedCall call, Set<Long> hidden);

    Timing time(ReplayedCall call, Set<Long> hidden, CallTimer.CallPlan plan, Duration limit);

    /** Whether a text names a column of the index's leading key. */
    boolean namesLeadingKey(String text, long index);
  }

  /** One plan of one call, with a set of hidden indexes that gives it. */
  private record CallTimings(
      ReplayedCall call, CallTimer.CallPlan plan, Set<Long> hidden, List<Timing> timings) {}

  private final TrialStatement statement;
  private final Map<Long, List<String>> names;
  private final Server server;
  private final Deadline deadline;
  private final Map<List<Object>, Optional<CallTimings>> byHidden = new HashMap<>();
  private final Map<List<Object>, CallTimings> byShape = new HashMap<>();
  private final Map<List<Object>, TrialResult> results = new HashMap<>();
  private String unplanned = "it could not be planned";

  /**
   * @param names those that plans have for each index on trial that is on its tables
   */
  public TimedStatement(
      TrialStatement statement, Map<Long, List<String>> names, Server server, Deadline deadline) {
    this.statement = statement;
    this.names = names;
    this.server = server;
    this.deadline = deadline;
  }

  public TrialStatement statement() {
    return statement;
  }

  @Override
  public Set<Long> indexes() {
    return names.keySet();
  }

  @Override
  public Set<Long> advised() {
    return statement.expected();
  }

  @Override
  public double calls() {
    return statement.calls();
  }

  @Override
  public boolean canBeExempted() {
    return statement.queryId().isPresent() && statement.fingerprint().isPresent();
  }

  /** Without a plan, or without real values for one, it may also read what it was predicted to. */
  @Override
  public Set<Long> used(Set<Long> hidden) {
    List<CallTimings> plans =
        statement.replayed().stream().flatMap(call -> plan(call, hidden).stream()).toList();
    boolean unsure = plans.isEmpty() || statement.obstacle().isPresent();
    Set<Long> used = new TreeSet<>();
    names.forEach(
        (index, its) -> {
          if (plans.stream().anyMatch(each -> !Collections.disjoint(each.plan().indexes(), its))
              || (unsure && statement.expected().contains(index))
              || plans.stream().anyMatch(each -> mayReadUnseen(each, index))) {
            used.add(index);
          }
        });
    used.removeAll(hidden);
    return used;
  }

  @Override
  public TrialResult compare(Set<Long> hiddenBefore, Set<Long> hiddenAfter) {
    if (own(hiddenBefore).equals(own(hiddenAfter))) {
      return TrialResult.SAME_PLANS;
    }
    if (statement.obstacle().isPresent()) {
      return TrialResult.unknown(statement.obstacle().get());
    }
    List<TrialResult> each = new ArrayList<>();
    for (ReplayedCall call : statement.replayed()) {
      Optional<CallTimings> before = plan(call, hiddenBefore);
      Optional<CallTimings> after = plan(call, hiddenAfter);
      if (before.isPresent() && after.isPresent()) {
        List<Object> pair = List.of(call, before.get().plan().shape(), after.get().plan().shape());
        each.add(results.computeIfAbsent(pair, any -> compare(call, before.get(), after.get())));
      }
    }
    TrialResult result = each.isEmpty() ? TrialResult.unknown(unplanned) : total(each);
    if (result.is(Change.SLOWER)) {
      return result;
    }
    Optional<String> setting = missingSetting(hiddenBefore, hiddenAfter);
    if (setting.isPresent()) {
      return TrialResult.notReproduced("they read the session's setting " + setting.get());
    }
    return hiddenBefore.containsAll(indexes()) && canBeExempted()
        ? trapOfOtherValues(hiddenAfter).orElse(result)
        : result;
  }

  /** Times a drawn call for each kind of plan with the new indexes that no real call has. */
  private Optional<TrialResult> trapOfOtherValues(Set<Long> hidden) {
    Set<List<String>> seen = new HashSet<>();
    statement
        .replayed()
        .forEach(call -> plan(call, hidden).ifPresent(its -> seen.add(its.plan().nodes())));
    int most = seen.size() + DrawnCalls.MOST_PLANS;
    for (ReplayedCall call : statement.drawn()) {
      CallTimings after =
          deadline.passed() || seen.size() >= most ? null : plan(call, hidden).orElse(null);
      CallTimings before = after == null ? null : plan(call, indexes()).orElse(null);
      if (before != null
          && after != null
          && !before.equals(after)
          && seen.add(after.plan().nodes())) {
        TrialResult result =
            results.computeIfAbsent(
                List.of(call, before.plan().shape(), after.plan().shape()),
                any -> compare(call, before, after));
        if (result.is(Change.SLOWER)
            && result.after() > DrawnCalls.LEAST_SLOWDOWN * result.before()) {
          return Optional.of(result);
        }
      }
    }
    return Optional.empty();
  }

  /** One with which the application's plan could differ between the two sets of indexes. */
  private Optional<String> missingSetting(Set<Long> hiddenBefore, Set<Long> hiddenAfter) {
    List<Long> changed =
        indexes().stream()
            .filter(index -> hiddenBefore.contains(index) != hiddenAfter.contains(index))
            .toList();
    return statement.replayed().stream()
        .flatMap(call -> plan(call, hiddenBefore).stream())
        .filter(each -> changed.stream().anyMatch(index -> mayReadUnseen(each, index)))
        .flatMap(each -> each.plan().missingSetting().stream())
        .findFirst();
  }

  /** The planner estimates with a setting's value, so a plan that lacks it rules no index out. */
  private boolean mayReadUnseen(CallTimings call, long index) {
    return call.plan().missingSetting().isPresent()
        && server.namesLeadingKey(
            statement.text() + " " + JSON_KEY.matcher(call.plan().shape()).replaceAll(""), index);
  }

  /** Of the calls' own results, in which a difference that may be noise counts as none. */
  static TrialResult total(List<TrialResult> calls) {
    List<TrialResult> timed = calls.stream().filter(call -> call.calls() > 0).toList();
    double share = timed.stream().mapToDouble(TrialResult::share).sum();
    double before = timed.stream().mapToDouble(call -> call.share() * call.before()).sum();
    double gain = sum(timed, Change.FASTER);
    double loss = -sum(timed, Change.SLOWER);
    String failure =
        timed.stream()
            .map(TrialResult::obstacle)
            .filter(why -> !why.isEmpty())
            .findFirst()
            .orElse("");
    Change change = Change.SAME;
    if ((LOSS_WEIGHT * loss > gain && loss > LEAST_CHANGE * before) || !failure.isEmpty()) {
      change = Change.SLOWER;
    } else if (gain - loss > LEAST_CHANGE * before) {
      change = Change.FASTER;
    }
    Optional<TrialResult> unknown =
        calls.stream().filter(call -> call.is(Change.UNKNOWN)).findFirst();
    if (change == Change.SAME && (timed.isEmpty() || unknown.isPresent())) {
      return unknown.orElse(TrialResult.SAME_PLANS);
    }
    double after = before - gain + loss;
    boolean stopped = timed.stream().anyMatch(TrialResult::stopped);

    return new TrialResult(
        change, before / share, after / share, share, timed.size(), stopped, failure);
  }

  private static double sum(List<TrialResult> calls, Change change) {
    return calls.stream().filter(call -> call.is(change)).mapToDouble(TrialResult::gain).sum();
  }

  /** Executes the two plans in turns, until their difference is clear. */
  private TrialResult compare(ReplayedCall call, CallTimings before, CallTimings after) {
    if (before.plan().shape().equals(after.plan().shape())) {
      return TrialResult.SAME_PLANS;
    }
    while (true) {
      int turns = Math.min(before.timings().size(), after.timings().size());
      if (turns > 0) {
        TimingComparison times = new TimingComparison(before.timings(), after.timings());
        Optional<Change> change = times.change();
        if (change.equals(Optional.of(Change.UNKNOWN))) {
          return TrialResult.unknown("a call ran for too long, with and without the new indexes");
        }
        if (change.filter(any -> any != Change.SLOWER).isPresent()
            && statement.withRows().contains(call.sql())
            && before.timings().stream().anyMatch(Timing::empty)) {
          return TrialResult.notReproduced("one that returned rows now finds none");
        }
        if (change.isPresent()) {
          boolean stopped = !TimingComparison.hasFinished(after.timings());
          return new TrialResult(
              change.get(), times.before(), times.after(), call.share(), 1, stopped, "");
        }
      }
      if (deadline.passed()) {
        return TrialResult.unknown(OUT_OF_TIME);
      }
      // The plan that went second in one turn goes first in the next.
      boolean first =
          before.timings().size() == turns && (after.timings().size() > turns || turns % 2 == 0);
      try {
        execute(first ? before : after, first ? after : before);
      } catch (AmazeException failure) {
        return failed(call, first ? List.of() : before.timings(), reason(failure));
      }
    }
  }

  /**
   * A plan that fails where the other has not, as for want of temporary space, is the worse one.
   */
  private static TrialResult failed(ReplayedCall call, List<Timing> other, String why) {
    return other.stream()
        .filter(timing -> !timing.stopped())
        .findFirst()
        .map(Timing::elapsed)
        .map(
            time ->
                new TrialResult(
                    Change.SLOWER, time, MOST_SLOWDOWN * time, call.share(), 1, true, why))
        .orElse(TrialResult.unknown(why));
  }

  private void execute(CallTimings plan, CallTimings other) {
    long stops = plan.timings().stream().filter(Timing::stopped).count();
    double limit =
        other.timings().stream()
            .filter(timing -> !timing.stopped())
            .mapToDouble(timing -> (MOST_SLOWDOWN + (double) stops) * timing.elapsed())
            .reduce((double) LONGEST_CALL.toMillis(), Math::min);
    plan.timings()
        .add(server.time(plan.call(), plan.hidden(), plan.plan(), Duration.ofMillis((long) limit)));
  }

  private Optional<CallTimings> plan(ReplayedCall call, Set<Long> hidden) {
    if (byHidden.isEmpty() && deadline.passed()) {
      unplanned = OUT_OF_TIME;
      return Optional.empty();
    }
    Set<Long> own = own(hidden);
    return byHidden.computeIfAbsent(
        List.of(call, own),
        any -> {
          try {
            ReplayedCall planned = asPlanned(call, own);
            CallTimer.CallPlan plan = server.plan(planned, own);
            return Optional.of(
                byShape.computeIfAbsent(
                    List.of(planned.actor(), planned.sql(), plan.shape()),
                    it -> new CallTimings(planned, plan, own, new ArrayList<>())));
          } catch (AmazeException failure) {
            unplanned = reason(failure);
            return Optional.empty();
          }
        });
  }

  /**
   * If the generic plan is cheaper already and no call has had it, the statement is not prepared.
   */
  private ReplayedCall asPlanned(ReplayedCall call, Set<Long> hidden) {
    return call.asGeneric()
        .map(sql -> new ReplayedCall(call.actor(), sql, call.share()))
        .filter(generic -> isCheaper(generic, call, hidden) && !isCheaper(generic, call, indexes()))
        .orElse(call);
  }

  private boolean isCheaper(ReplayedCall generic, ReplayedCall custom, Set<Long> hidden) {
    return server.cost(generic, hidden) < server.cost(custom, hidden) + PLANNING_COST;
  }

  private Set<Long> own(Set<Long> hidden) {
    return hidden.stream().filter(names::containsKey).collect(Collectors.toSet());
  }

  private static String reason(AmazeException failure) {
    if (failure.throwIfFatal().is(SqlState.PUT_OFF)) {
      throw failure;
    }
    return CallTimer.reason(failure);
  }
}
