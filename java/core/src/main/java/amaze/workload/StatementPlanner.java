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
import java.util.function.BiFunction;

/** From one statement's text to its plan, as one role. */
final class StatementPlanner {
  /**
   * A statement with the whole of its plan, which is not kept.
   *
   * @param asSelect whether the SELECT that finds its rows stands in for it
   */
  record Attempt(PlannedStatement result, Plan plan, boolean asSelect) {}

  /** A statement with one set of values and its plan, before it has its share of the calls. */
  record Bound(
      ExecutionRole runAs,
      ParameterBinder.Instance instance,
      BiFunction<Statement, ParameterBinder.Instance, PlannedStatement> analysis,
      boolean asSelect) {
    Bound with(Evidence evidence) {
      return new Bound(runAs, instance.with(evidence), analysis, asSelect);
    }

    Attempt attempt(Statement statement) {
      return new Attempt(analysis.apply(statement, instance), instance.plan(), asSelect);
    }
  }

  private final DatabaseContext server;
  private final ApplicationSettings settings;
  private final GenericPlanPrefetcher prefetcher;
  private final LexedTexts texts;
  private final HiddenStatements hidden;

  StatementPlanner(DatabaseContext server, GenericPlanPrefetcher prefetcher, LexedTexts texts) {
    this.texts = texts;
    this.prefetcher = prefetcher;
    this.server = server;
    this.settings = new ApplicationSettings(server);
    this.hidden = new HiddenStatements(server.session());
  }

  /** None for a call that cannot be planned, such as one with a value cut short. */
  Optional<Bound> withValuesOf(Call call, ExecutionRole runAs, Statement statement) {
    return StatementText.query(Tokens.of(call.sql()))
        .flatMap(
            query -> AmazeException.attempt(() -> bind(runAs, statement, query, false).get(0)));
  }

  /** With typical values, or with several sets where they are wanted and the data is skewed. */
  List<Bound> withDrawnValues(
      ExecutionRole runAs, Statement statement, Tokens query, boolean several) {
    List<Bound> usual = bind(runAs, statement, query, several);
    Plan plan = usual.get(0).instance().plan();
    // Where the length of a list was normalised away, only the rows of a call can tell it.
    double factor = statement.rowsPerCall().orElse(0.0) / Math.max(1, plan.rows());
    return factor > 2 && plan.revealsSelectivity() && SquashedLists.areIn(statement.text())
        ? bind(
            runAs,
            statement,
            texts.repaired(statement, Math.round(factor * SquashedLists.USUAL_LENGTH)),
            several)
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

  private List<Bound> bind(ExecutionRole role, Statement statement, Tokens query, boolean several) {
    ExecutionRole runAs = hidden.roleFor(statement, role);
    try {
      BiFunction<Statement, ParameterBinder.Instance, PlannedStatement> analysis =
          (portion, instance) ->
              StatementAnalyzer.analyze(
                  server,
                  portion,
                  runAs,
                  instance,
                  Write.in(instance.plan(), query, portion, server.catalog()),
                  instance.plan().root().is(NodeType.MODIFY_TABLE));
      return instantiate(runAs, statement, query, several).stream()
          .map(instance -> new Bound(runAs, instance, analysis, false))
          .toList();
    } catch (AmazeException failure) {
      if (!failure.is(SqlState.NO_PRIVILEGE)) {
        throw failure;
      }
      ReadOnlyPlanning readOnly = new ReadOnlyPlanning(server, runAs, query);
      if (!readOnly.applies()) {
        throw failure;
      }
      return instantiate(readOnly.runAs(), statement, readOnly.select(), several).stream()
          .map(instance -> new Bound(runAs, instance, readOnly::planned, true))
          .toList();
    }
  }

  private List<ParameterBinder.Instance> instantiate(
      ExecutionRole runAs, Statement statement, Tokens written, boolean several) {
    return settings.supplying(runAs.role(), () -> withValues(runAs, statement, written, several));
  }

  private List<ParameterBinder.Instance> withValues(
      ExecutionRole runAs, Statement statement, Tokens written, boolean several) {
    Tokens query =
        statement.isNested()
            ? ProceduralVariables.replace(server.sandbox(), runAs, written)
            : written;
    if (query.parameters().isEmpty()) {
      return List.of(
          new ParameterBinder.Instance(
              query.text(),
              server.planner().plan(runAs, query.text()),
              List.of(),
              Set.of(),
              Evidence.from(Evidence.Source.TEXT),
              1));
    }
    return new ParameterBinder(server, runAs, prefetcher.of(runAs, query), statement)
        .instantiate(several);
  }
}
