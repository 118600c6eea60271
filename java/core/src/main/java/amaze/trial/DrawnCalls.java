package amaze.trial;

import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.Perturbed;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ValueCandidates;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.ReplayedCall;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Calls of a statement with other values, for one of which too few are known to tell which values
 * vary. Other values can lead the planner to a plan that no known call has.
 */
public final class DrawnCalls {
  /** From so many known calls on, those stand for the statement. */
  private static final int ENOUGH_CALLS = 5;

  /** A drawn call may never come, so only a large slowdown counts, and few plans are executed. */
  public static final double LEAST_SLOWDOWN = 2;

  public static final int MOST_PLANS = 3;

  private static final int DRAWS = 24;
  private static final int DRAWS_IF_EXPENSIVE_TO_PLAN = 3;
  private static final int MOST_CHANGED_VALUES = 2;

  private final DatabaseContext server;
  private final ValueCandidates values;

  public DrawnCalls(DatabaseContext server) {
    this.server = server;
    this.values = ValueCandidates.of(server);
  }

  /** The same statement gives the same calls. They stand for none of its real ones. */
  public List<ReplayedCall> of(PlannedStatement statement) {
    if (statement.evidence().calls() >= ENOUGH_CALLS || statement.traits().isWrite()) {
      return List.of();
    }
    ReferenceTree tree = ReferenceTree.of(server, statement, values);
    Random random = new Random(statement.statement().text().hashCode());
    return IntStream.range(0, statement.isExpensiveToPlan() ? DRAWS_IF_EXPENSIVE_TO_PLAN : DRAWS)
        .mapToObj(
            draw ->
                PerturbationPlan.none(tree, Constraint.VALUE_ONLY, 1 + draw % MOST_CHANGED_VALUES)
                    .drawn(random)
                    .result())
        .filter(perturbed -> perturbed.distance() > 0)
        .map(Perturbed::sql)
        .distinct()
        .map(
            sql ->
                ReplayedCall.of(
                    server, statement.as(new ReplayedCall(statement.actor(), sql, 0), 0)))
        .map(call -> new ReplayedCall(call.actor(), call.sql(), 0))
        .toList();
  }
}
