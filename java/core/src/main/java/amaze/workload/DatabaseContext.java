package amaze.workload;

import amaze.catalog.Catalog;
import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.ExpressionResolver;
import amaze.catalog.SampledStatistics;
import amaze.catalog.SelectivitySampler;
import amaze.catalog.Statistics;
import amaze.catalog.Table;
import amaze.cost.CostModel;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.index.ExistingIndexes;
import amaze.index.hazard.Approval;
import amaze.index.hazard.Hazards;
import amaze.indicator.RegressionIndicator;
import amaze.plan.ExplainClient;
import java.util.List;
import java.util.Optional;

/** One database, as the engine sees it during one request. */
public record DatabaseContext(
    Session session,
    Sandbox sandbox,
    Catalog catalog,
    ExistingIndexes existingIndexes,
    Statistics statistics,
    SelectivitySampler probe,
    SampledStatistics sampledStatistics,
    CostModel costModel,
    ExpressionResolver expressions,
    ExplainClient planner,
    PlannerSessionPool sessionPool,
    Hazards hazards,
    Optional<RegressionIndicator> indicator) {

  public static DatabaseContext of(Session session) {
    return of(session, new Sandbox(session), List.of(), Optional.empty());
  }

  /** The same database with nothing remembered of it, for when its indexes have changed. */
  public DatabaseContext afresh() {
    return of(session, sandbox, hazards.approvals(), indicator);
  }

  public DatabaseContext with(RegressionIndicator model) {
    return with(sessionPool, hazards, Optional.of(model));
  }

  public DatabaseContext with(List<Approval> approvals) {
    return with(sessionPool, new Hazards(session, approvals), indicator);
  }

  /** Lets the planner be asked in up to this many sessions at once. Otherwise there is one. */
  public DatabaseContext withSessions(int most) {
    return with(new PlannerSessionPool(session, sandbox, planner, most), hazards, indicator);
  }

  private DatabaseContext with(
      PlannerSessionPool pool, Hazards judged, Optional<RegressionIndicator> model) {
    return new DatabaseContext(
        session,
        sandbox,
        catalog,
        existingIndexes,
        statistics,
        probe,
        sampledStatistics,
        costModel,
        expressions,
        planner,
        pool,
        judged,
        model);
  }

  private static DatabaseContext of(
      Session session,
      Sandbox sandbox,
      List<Approval> approvals,
      Optional<RegressionIndicator> indicator) {
    session.planningServers().awaitReplay();
    Statistics statistics = new Statistics(sandbox);
    SampledStatistics sampled = new SampledStatistics(sandbox, statistics, session.caller().role());
    ExplainClient planner = new ExplainClient(sandbox);
    return new DatabaseContext(
        session,
        sandbox,
        new Catalog(session, sandbox),
        new ExistingIndexes(),
        statistics,
        new SelectivitySampler(sandbox),
        sampled,
        CostModel.of(session.database(), sandbox, sampled),
        new ExpressionResolver(sandbox),
        planner,
        new PlannerSessionPool(session, sandbox, planner, 1),
        new Hazards(session, approvals),
        indicator);
  }

  /** As far as the caller may see it. */
  public Optional<ColumnStatistics> distribution(Table table, Column column) {
    return statistics().distribution(session().caller().role(), table, column);
  }
}
