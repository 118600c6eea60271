package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import amaze.workload.repair.SquashedLists;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** From one statement's text to its plan, as one role. */
final class StatementPlanner {
  /**
   * A statement with the whole of its plan, which is not kept.
   *
   * @param asSelect whether the SELECT that finds its rows stands in for it
   */
  record Attempt(PlannedStatement result, Plan plan, boolean asSelect) {}

  private final DatabaseContext server;
  private final ApplicationSettings settings;
  private final GenericPlanPrefetcher prefetcher;
  private final LexedTexts texts;

  StatementPlanner(DatabaseContext server, GenericPlanPrefetcher prefetcher, LexedTexts texts) {
    this.texts = texts;
    this.prefetcher = prefetcher;
    this.server = server;
    this.settings = new ApplicationSettings(server);
  }

  Attempt plan(ExecutionRole runAs, Statement statement, Tokens query) {
    return withRealValues(runAs, statement)
        .orElseGet(() -> withDrawnValues(runAs, statement, query));
  }

  /** An example that cannot be planned, such as one with a value cut short, is passed over. */
  private Optional<Attempt> withRealValues(ExecutionRole runAs, Statement statement) {
    try {
      return statement
          .example()
          .map(Tokens::of)
          .flatMap(StatementText::query)
          .map(query -> attempt(runAs, statement, query));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  private Attempt withDrawnValues(ExecutionRole runAs, Statement statement, Tokens query) {
    Attempt usual = attempt(runAs, statement, query);
    // Where the length of a list was normalised away, only the rows of a call can tell it.
    double factor = statement.rowsPerCall().orElse(0.0) / Math.max(1, usual.plan().rows());
    return factor > 2 && usual.plan().revealsSelectivity() && SquashedLists.areIn(statement.text())
        ? attempt(
            runAs,
            statement,
            texts.repaired(statement, Math.round(factor * SquashedLists.USUAL_LENGTH)))
        : usual;
  }

  /** With no policy for the role that stands in for the statement's, the planner sees no rows. */
  boolean isHiddenByRowSecurity(Attempt attempt) {
    ExecutionRole runAs = attempt.result().actor();
    if (server.sandbox().canBecome(runAs.role())
        || attempt.plan().nodes().stream().noneMatch(PlanNode::rejectsEveryRow)) {
      return false;
    }
    try {
      server.planner().plan(runAs.with("row_security", "off"), attempt.result().sql());
      return false;
    } catch (AmazeException failure) {
      return failure.throwIfFatal().is(SqlState.NO_PRIVILEGE);
    }
  }

  private Attempt attempt(ExecutionRole runAs, Statement statement, Tokens query) {
    try {
      ParameterBinder.Instance instance = instantiate(runAs, statement, query);
      Plan plan = instance.plan();
      PlannedStatement result =
          StatementAnalyzer.analyze(
              server,
              statement,
              runAs,
              instance,
              Write.in(plan, query, statement, server.catalog()),
              plan.root().is(NodeType.MODIFY_TABLE));
      return new Attempt(result, plan, false);
    } catch (AmazeException failure) {
      if (!failure.is(SqlState.NO_PRIVILEGE)) {
        throw failure;
      }
      ReadOnlyPlanning readOnly = new ReadOnlyPlanning(server, runAs, query);
      if (!readOnly.applies()) {
        throw failure;
      }
      ParameterBinder.Instance instance =
          instantiate(readOnly.runAs(), statement, readOnly.select());
      return new Attempt(readOnly.planned(statement, instance), instance.plan(), true);
    }
  }

  private ParameterBinder.Instance instantiate(
      ExecutionRole runAs, Statement statement, Tokens written) {
    return settings.supplying(runAs.role(), () -> withValues(runAs, statement, written));
  }

  private ParameterBinder.Instance withValues(
      ExecutionRole runAs, Statement statement, Tokens written) {
    Tokens query =
        statement.isNested()
            ? ProceduralVariables.replace(server.sandbox(), runAs, written)
            : written;
    if (query.parameters().isEmpty()) {
      return new ParameterBinder.Instance(
          query.text(), server.planner().plan(runAs, query.text()), List.of(), Set.of());
    }
    return new ParameterBinder(server, runAs, prefetcher.of(runAs, query), statement).instantiate();
  }
}
