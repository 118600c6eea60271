package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A call as a SELECT that can be executed. It stays in memory: nothing may store or show its text.
 *
 * @param share of its statement's calls, for which it stands
 * @param asGeneric what it becomes if its statement is prepared, and the generic plan is cheaper
 */
public record ReplayedCall(
    ExecutionRole actor, String sql, double share, Optional<String> asGeneric) {
  /**
   * PostgreSQL makes so many custom plans of a prepared statement before it considers a generic
   * one.
   */
  private static final int CUSTOM_PLANS = 5;

  private static final int MOST_GENERIC = 3;

  /** The expected milliseconds of all calls that are chosen beside one of each class. */
  private static final double FURTHER_MILLISECONDS = 1_000;

  private static final int MOST_FURTHER = 32;

  /** What planning and timing cost, however short the call is. */
  private static final double LEAST_MILLISECONDS = 10;

  private static final double LEAST_IF_EXPENSIVE_TO_PLAN = 200;

  public ReplayedCall(ExecutionRole actor, String sql, double share) {
    this(actor, sql, share, Optional.empty());
  }

  /** Whether the application or the caller has given all values of this class of calls. */
  public static boolean isReal(PlannedStatement planned) {
    return planned.evidence().source() != Evidence.Source.STATISTICS
        && planned.madeUp().isEmpty()
        && !planned.statement().isForeignKeyCheck();
  }

  /**
   * One call of each class of a statement, and as many of its other real calls as are cheap. Calls
   * that are alike today can differ under a new index. A write becomes the search for its rows.
   *
   * @param total the sum of their shares
   */
  public static List<ReplayedCall> of(
      DatabaseContext server, List<PlannedStatement> classes, double total) {
    Map<ReplayedCall, Double> shares = further(classes);
    double taken = shares.values().stream().mapToDouble(share -> share).sum();
    double left = Math.max(1 - taken, 1.0 / (shares.size() + 1));
    double calls = classes.stream().mapToDouble(each -> each.statement().calls()).sum();
    for (PlannedStatement each : classes) {
      double share = left * (double) each.statement().calls() / calls;
      shares.merge(new ReplayedCall(each.actor(), each.sql(), 0), share, Double::sum);
    }
    if (calls > CUSTOM_PLANS) {
      List<ReplayedCall> prepared = mayBecomeGeneric(classes.get(0), shares.keySet());
      prepared.forEach(call -> shares.put(call, 1.0 / prepared.size()));
    }
    double all = shares.values().stream().mapToDouble(share -> share).sum();
    List<ReplayedCall> replayed = new ArrayList<>();
    shares.forEach((call, share) -> replayed.add(call.asSelect(server, total * share / all)));
    return replayed;
  }

  /** The one call that was planned for a class. */
  public static ReplayedCall of(DatabaseContext server, PlannedStatement planned) {
    return new ReplayedCall(planned.actor(), planned.sql(), 1).asSelect(server, 1);
  }

  private static Map<ReplayedCall, Double> further(List<PlannedStatement> classes) {
    PlannedStatement first = classes.get(0);
    List<Call> examples =
        first.statement().examples().stream()
            .filter(call -> Tokens.of(call.sql()).parameters().isEmpty())
            .sorted(Comparator.comparingDouble(Call::weight).reversed())
            .toList();
    double weights = examples.stream().mapToDouble(Call::weight).sum();
    double least = first.isExpensiveToPlan() ? LEAST_IF_EXPENSIVE_TO_PLAN : LEAST_MILLISECONDS;
    double left = FURTHER_MILLISECONDS;
    Map<ReplayedCall, Double> shares = new LinkedHashMap<>();
    for (Call call : examples) {
      String path = call.searchPath().orElse(first.actor().searchPath());
      ReplayedCall key =
          new ReplayedCall(new ExecutionRole(first.actor().role(), path), call.sql(), 0);
      double expected = call.milliseconds() > 0 ? call.milliseconds() : first.callMilliseconds();
      double cost = shares.containsKey(key) ? 0 : Math.max(least, expected);
      if (cost == 0 || (cost <= left && shares.size() < MOST_FURTHER)) {
        left -= cost;
        shares.merge(key, call.weight() / weights, Double::sum);
      }
    }
    return shares;
  }

  /** A new index can make the generic plan the cheaper one, where no sampled call has had it. */
  private static List<ReplayedCall> mayBecomeGeneric(
      PlannedStatement planned, Set<ReplayedCall> chosen) {
    List<Call> examples = planned.statement().examples();
    Map<String, String> generic = new HashMap<>();
    if (examples.stream().noneMatch(Call::generic)) {
      examples.forEach(call -> call.asGeneric().ifPresent(sql -> generic.put(call.sql(), sql)));
    }
    return chosen.stream()
        .filter(call -> generic.containsKey(call.sql))
        .limit(MOST_GENERIC)
        .map(
            call ->
                new ReplayedCall(
                    call.actor, call.sql, 0, Optional.ofNullable(generic.get(call.sql))))
        .toList();
  }

  private ReplayedCall asSelect(DatabaseContext server, double itsShare) {
    ReadOnlyPlanning readOnly = new ReadOnlyPlanning(server, actor, Tokens.of(sql));
    Optional<String> generic =
        asGeneric.map(its -> new ReplayedCall(actor, its, 0).asSelect(server, 0).sql);
    return readOnly.applies()
        ? new ReplayedCall(readOnly.runAs(), readOnly.select().text(), itsShare, generic)
        : new ReplayedCall(actor, sql, itsShare, generic);
  }

  /** Without its text and values. */
  @Override
  public String toString() {
    return "a call of " + actor.role();
  }
}
