package amaze.workload;

import static java.util.Objects.requireNonNull;

import amaze.catalog.RowSampler;
import amaze.cost.JoinSampler;
import amaze.cost.QueryProfile;
import amaze.plan.Plan;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the rows of a workload's joins on samples, and predicts today's plans again with them. */
public final class SampledWorkload {
  /** A statement with less of the workload's time keeps the planner's estimates. */
  private static final double LEAST_SHARE = 0.0005;

  private SampledWorkload() {}

  /**
   * A draw cannot be ended halfway, so one that the deadline leaves no time for is left out. If
   * that holds for the largest table, nothing is sampled, since the joins that matter would be
   * missing.
   */
  public static Workload of(
      Workload workload,
      DatabaseContext server,
      ExecutedPlans executed,
      Deadline deadline,
      EventListener events) {
    List<PlannedStatement> joining =
        workload.planned().stream()
            .filter(
                each ->
                    each.currentPlan().query().hasJoins()
                        && workload.share(each.milliseconds()) >= LEAST_SHARE)
            .toList();
    if (joining.stream()
        .flatMap(PlannedStatement::tables)
        .anyMatch(table -> !deadline.allows(RowSampler.longestDraw(table).multipliedBy(2)))) {
      return workload;
    }
    Map<PlannedStatement, Plan> plans = new HashMap<>();
    PlannerSessionPool sessions = server.sessionPool();
    sessions.each(
        joining, each -> plan(each, sessions, deadline).ifPresent(plan -> plans.put(each, plan)));
    JoinSampler sampler = new JoinSampler(server::distribution);
    joining.stream()
        .filter(plans::containsKey)
        .forEach(each -> sampler.add(requireNonNull(plans.get(each)), each.currentPlan().query()));

    String role = server.session().caller().role();
    List<RowSampler> tables = sampler.samplers();

    sessions.each(
        tables,
        table -> {
          events.progress("sampling joins", tables.indexOf(table), tables.size());
          if (deadline.allows(table.expectedTime())) {
            sampler.keep(table, sessions.onServer(pooled -> table.draw(pooled.sandbox(), role)));
          }
        });

    Map<PlannedStatement, List<PlannedStatement>> counted = new HashMap<>();
    plans.forEach(
        (statement, plan) -> {
          QueryProfile query = sampler.sampled(statement.currentPlan().query());
          counted.put(
              statement,
              List.of(
                  statement.with(
                      server.costModel().currentPlan(plan, query, executed.of(statement)))));
        });
    return workload.with(counted);
  }

  /** A statement does not keep its plan, which can be large. */
  private static Optional<Plan> plan(
      PlannedStatement statement, PlannerSessionPool sessions, Deadline deadline) {
    try {
      return deadline.passed()
          ? Optional.empty()
          : Optional.of(
              sessions.onServer(
                  pooled -> pooled.planner().plan(statement.actor(), statement.sql())));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }
}
