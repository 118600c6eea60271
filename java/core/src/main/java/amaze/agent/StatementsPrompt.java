package amaze.agent;

import static amaze.indicator.RatioDistribution.SLOWER;
import static java.util.stream.Collectors.joining;

import amaze.index.Index;
import amaze.llm.TokenBoundedText;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a DBA would look at: the expensive statements, their plans with estimated and counted rows,
 * and what indexes do to each. A plan is shown without its conditions, which hold values.
 */
final class StatementsPrompt {
  private static final int MOST_STATEMENTS = 40;
  private static final int LONGEST_TEXT = 900;
  private static final int MOST_NODES = 30;

  /** A statement that the search has served counts by this share of what was saved, too. */
  private static final double SAVED_WEIGHT = 0.2;

  /** Counted rows are shown where the estimate is off by this factor. */
  private static final double MISJUDGED = 2;

  /** In shares of workload time. */
  private static final double LEAST_CHANGE = 0.005;

  private static final Set<String> LEFT_OUT =
      Set.of("Hash", "Materialize", "Memoize", "Result", "Gather", "Gather Merge", "Aggregate");

  private final AgentState state;
  private final WhatIf whatIf;
  private final List<PlannedStatement> statements;
  private final Map<PlannedStatement, String> written = new HashMap<>();
  private List<PlannedStatement> listed = List.of();

  StatementsPrompt(AgentState state) {
    this.state = state;
    this.whatIf = state.problem().whatIf();
    Map<PlannedStatement, Double> weights = new HashMap<>();
    for (PlannedStatement each : whatIf.workload().planned()) {
      double left = each.milliseconds(whatIf.seen().likely(each, state.best()));
      weights.put(each, -left - SAVED_WEIGHT * Math.max(0, each.milliseconds() - left));
    }
    this.statements =
        whatIf.workload().planned().stream()
            .sorted(Comparator.comparing(weights::get))
            .limit(MOST_STATEMENTS)
            .toList();
  }

  /** The same in every prompt of a run. */
  void writePlans(TokenBoundedText text) {
    text.list(
        "Existing indexes",
        whatIf.workload().tables().stream()
            .flatMap(
                table -> state.problem().server().existingIndexes().of(table).values().stream())
            .toList(),
        index -> state.redactor().sql(index.definition()),
        0.12,
        0);
    listed =
        text.list(
            "Statements, and today's plans with the planner's rows. ~ marks rows that were counted",
            statements,
            each -> written.computeIfAbsent(each, this::describe),
            1,
            0);
  }

  /** What the chosen indexes do to those statements and to any that they slow down. */
  void writeResults(TokenBoundedText text, double share) {
    Stream<PlannedStatement> slower =
        statements.stream().filter(each -> whatIf.estimate(each, state.chosen()).ratio() > SLOWER);
    text.list(
        "With the chosen (statement|share of today's time, without and with them|indexes read|other timed plans)",
        Stream.concat(slower, listed.stream()).distinct().toList(),
        this::result,
        share,
        0);
  }

  /** As in "S9 4.2% to 0.1%, S13 3.0% to 90%", from the largest gain to the worst loss. */
  String changes(ConfigurationDelta effect) {
    return effect.changes().stream()
        .filter(change -> Math.abs(whatIf.workload().share(change.saved())) >= LEAST_CHANGE)
        .sorted(Comparator.comparingDouble(change -> -change.saved()))
        .map(
            change ->
                "%s %s to %s"
                    .formatted(
                        name(change.statement()),
                        time(change.statement(), change.before()),
                        time(change.statement(), change.after())))
        .collect(joining(", "));
  }

  private String result(PlannedStatement statement) {
    PlanEstimate now = whatIf.estimate(statement, state.chosen());
    String others =
        whatIf.seen().of(statement).stream()
            .filter(plan -> !plan.used().keySet().equals(now.used().keySet()))
            .filter(plan -> whatIf.seen().measurement(statement, plan).isPresent())
            .limit(3)
            .map(plan -> "|" + time(statement, plan) + " with " + indexes(plan, this::definition))
            .collect(joining());
    return name(statement)
        + "|"
        + Phrases.percent(whatIf.workload().share(statement.milliseconds()))
        + " to "
        + time(statement, now)
        + "|"
        + indexes(now, state::id)
        + others
        + slowPlan(statement, now);
  }

  /** How an index has lured a statement, on a line of its own. A simulated plan has no nodes. */
  private String slowPlan(PlannedStatement statement, PlanEstimate plan) {
    List<Index> used = List.copyOf(plan.used().keySet());
    if (plan.ratio() <= SLOWER
        || used.stream().anyMatch(index -> whatIf.isSimulated(index, statement))) {
      return "";
    }
    return AmazeException.attempt(() -> "\nslower, by " + plan(statement, used)).orElse("");
  }

  private String time(PlannedStatement statement, PlanEstimate plan) {
    return Phrases.percent(whatIf.workload().share(statement.milliseconds(plan)))
        + whatIf
            .seen()
            .measurement(statement, plan)
            .map(found -> found.isRejected() ? " measured, rejected" : " measured")
            .orElse("");
  }

  private String definition(Index index) {
    return state.redactor().sql(index.definition());
  }

  private static String indexes(PlanEstimate plan, Function<Index, String> name) {
    return plan.used().keySet().stream().map(name).collect(joining(" "));
  }

  private String name(PlannedStatement statement) {
    return statements.contains(statement) ? "S" + (statements.indexOf(statement) + 1) : "another";
  }

  private String describe(PlannedStatement statement) {
    String text =
        statements.stream()
            .takeWhile(each -> !each.equals(statement))
            .filter(each -> each.origin().equals(statement.origin()))
            .findFirst()
            .map(first -> name(first) + " with other values")
            .orElse(Phrases.line(state.redactor().sql(statement.statement().text()), LONGEST_TEXT));
    return "%s, %s of the time, %s: %s\n%s"
        .formatted(
            name(statement),
            time(statement, statement.today()),
            Phrases.count(statement.statement().calls(), "call", "calls"),
            text,
            AmazeException.attempt(() -> plan(statement, List.of())).orElse(""));
  }

  /** A statement does not keep its plan, so it is planned again. */
  private String plan(PlannedStatement statement, List<Index> indexes) {
    Plan plan = whatIf.explain(statement.actor(), statement.sql(), indexes);
    Map<PlanNode, Double> counted =
        state.problem().server().costModel().expectedRows(plan, statement.currentPlan().query());
    return node(plan.root(), counted, Set.copyOf(plan.nodes().stream().limit(MOST_NODES).toList()));
  }

  /** As in "Hash Join 12~3400(Seq Scan q 40~900, Seq Scan a 1.0M)". */
  private String node(PlanNode node, Map<PlanNode, Double> counted, Set<PlanNode> shown) {
    String inputs =
        node.children().stream()
            .filter(shown::contains)
            .map(child -> node(child, counted, shown))
            .collect(joining(", "));
    if (LEFT_OUT.contains(node.typeName()) && !node.isSubplan()) {
      return inputs;
    }
    double rows = counted.getOrDefault(node, node.rows());
    double error = Math.max(1, rows) / Math.max(1, node.rows());
    return (node.isSubplan() ? "SubPlan " : "")
        + node.typeName()
        + (node.scansTable() ? " " + state.redactor().name(node.alias()) : "")
        + (" " + Phrases.rounded(node.rows()))
        + (error >= MISJUDGED || error <= 1 / MISJUDGED ? "~" + Phrases.rounded(rows) : "")
        + (inputs.isEmpty() ? "" : "(" + inputs + ")");
  }
}
