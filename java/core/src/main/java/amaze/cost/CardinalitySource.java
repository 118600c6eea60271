package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Answers how many rows pass through each node of a plan. The rules stand in the order of their
 * evidence: an execution, then samples, then statistics. The first that answers decides.
 */
record CardinalitySource(List<RowCountRule> nodeRules, List<SelectivityRule> joinRules) {
  static CardinalitySource of(SampledStatistics sampled, ScanConditions conditions) {
    return new CardinalitySource(
        List.of(
            new ExecutedRows(),
            new RecordedRows(),
            new SampledScanRows(sampled, conditions),
            new ScanRows(),
            new AntiJoinRows(),
            new JoinRows(),
            new CteScanRows(),
            new LimitRows(),
            new GroupRows()),
        List.of(
            new MultiColumnJoin(sampled),
            new FilteredJoin(sampled),
            new FilteredDistinctValues(),
            new IndirectlyFilteredJoin(sampled)));
  }

  Stream<Object> rules() {
    return Stream.concat(nodeRules.stream(), joinRules.stream());
  }

  CardinalitySource keeping(Predicate<Object> kept) {
    return new CardinalitySource(
        nodeRules.stream().filter(kept).toList(), joinRules.stream().filter(kept).toList());
  }

  EstimatedNode count(Plan plan, QueryProfile query) {
    return count(plan.root(), new HashMap<>(), new JoinSelectivity(query, joinRules));
  }

  private EstimatedNode count(
      PlanNode node, Map<String, EstimatedNode> ctes, JoinSelectivity joins) {
    List<EstimatedNode> subplans = new ArrayList<>();
    for (PlanNode child : node.subplans()) {
      EstimatedNode subplan = count(child, ctes, joins);
      subplans.add(subplan);
      ctes.put(child.subplanName(), subplan);
    }
    List<EstimatedNode> inputs =
        node.scansTable()
            ? List.of()
            : node.inputs().stream().map(input -> count(input, ctes, joins)).toList();
    return new EstimatedNode(
        node,
        count(new RowCountRule.Question(node, inputs, ctes, joins)),
        aliases(node, inputs),
        inputs,
        subplans);
  }

  /** Where no rule answers, the planner's count grows and shrinks with the node's input. */
  private RowCounts count(RowCountRule.Question question) {
    for (RowCountRule rule : nodeRules) {
      Optional<RowCounts> rows = rule.count(question);
      if (rows.isPresent()) {
        return rows.get();
      }
    }
    double planned = question.plannedInputRows();
    double rows = question.node().rows() * (planned > 0 ? question.inputRows() / planned : 1);
    return new RowCounts(rows, question.node().isJoin() ? rows : question.inputRows());
  }

  private static Set<String> aliases(PlanNode node, List<EstimatedNode> inputs) {
    Set<String> aliases = new HashSet<>(Set.of(node.alias()));
    inputs.forEach(input -> aliases.addAll(input.aliases()));
    if (node.is(NodeType.APPEND, NodeType.MERGE_APPEND)) {
      List.copyOf(aliases).forEach(alias -> aliases.add(PlanRelations.stem(alias)));
    }
    return aliases;
  }
}
