package amaze.workload;

import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.TableAccess;
import amaze.sql.Expression;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The reasons for which a statement gets no advice although nothing has failed.
 *
 * @param tracksNested whether the workload has the statements inside functions
 */
record SkipRules(
    DatabaseContext server, StatementPlanner statements, LexedTexts texts, boolean tracksNested) {
  private static final int DEEPEST_NESTING = 1_000;
  private static final String LOOKS_UP_PARENT =
      "it is a foreign key's lookup of a unique key, whose time counts in the write that caused it";

  /** Why its text alone rules it out. */
  Optional<SkippedStatement> byText(Statement statement) {
    if (statement.text().length() > WorkloadPlanner.LONGEST_STATEMENT) {
      return skipping(
          statement,
          "it is longer than " + WorkloadPlanner.LONGEST_STATEMENT + " characters",
          true);
    }
    if (statement.isNested() && ForeignKeyCheckQuery.isLookupOfParent(statement.text())) {
      return skipping(statement, LOOKS_UP_PARENT, false);
    }
    Tokens whole = texts.of(statement);
    if (whole.get(0).is("call") && statement.measured().isPresent() && !tracksNested) {
      return skipping(statement, WorkloadPlanner.CALLS_FUNCTION, true);
    }
    if (StatementText.query(whole).isEmpty()) {
      return StatementText.isCommand(whole)
          ? skipping(statement, "it is not a SELECT, INSERT, UPDATE, DELETE or MERGE", false)
          : skipping(
              statement, "syntax error at or near " + Phrases.quoted(whole.get(0).text()), true);
    }
    return whole.depth() > DEEPEST_NESTING
        ? skipping(
            statement, "it has more than " + DEEPEST_NESTING + " brackets inside one another", true)
        : Optional.empty();
  }

  private static Optional<SkippedStatement> skipping(
      Statement statement, String why, boolean counts) {
    return Optional.of(new SkippedStatement(statement, why, counts));
  }

  /** Why its plan rules it out. */
  Optional<SkippedStatement> byPlan(StatementPlanner.Attempt attempt) {
    PlannedStatement result = attempt.result();
    Statement statement = result.statement();
    // Its plan tells about tables that the statement's role may read, and the caller may not.
    Optional<Table> unreadable =
        result.accesses().stream()
            .map(TableAccess::table)
            .filter(table -> !table.readable())
            .findFirst();
    if (unreadable.isPresent() && !statement.role().equals(server.session().caller().role())) {
      return skipping(statement, "you may not read " + unreadable.get(), true);
    }
    if (statements.isHiddenByRowSecurity(attempt)) {
      return skipping(
          statement,
          "row security hides its rows from " + server.session().role() + ", which lacks BYPASSRLS",
          true);
    }
    if (result.tables().findAny().isPresent()) {
      return Optional.empty();
    }
    Optional<String> unindexable = attempt.plan().whyUnindexable();
    if (unindexable.isPresent()) {
      return skipping(statement, unindexable.get(), false);
    }
    if (attempt.plan().nodes().stream().anyMatch(PlanNode::rejectsEveryRow)) {
      return skipping(
          statement, "its conditions are false for every row, so it reads no table", false);
    }
    return callsUserFunction(attempt.plan()) && statement.measured().isPresent() && !tracksNested
        ? skipping(statement, WorkloadPlanner.CALLS_FUNCTION, true)
        : skipping(statement, "it reads no table that can take an index", false);
  }

  private boolean callsUserFunction(Plan plan) {
    Set<String> names = new TreeSet<>();
    for (PlanNode node : plan.nodes()) {
      if (!node.source().function().isEmpty()) {
        names.add(node.source().function());
      }
      node.expressions(Clause.OUTPUT).stream()
          .flatMap(output -> output.expression().nodes().stream())
          .filter(call -> call.is(Expression.Syntax.CALL))
          .forEach(call -> names.add(call.name()));
    }
    return !names.isEmpty() && server.catalog().hasUserFunction(names);
  }
}
