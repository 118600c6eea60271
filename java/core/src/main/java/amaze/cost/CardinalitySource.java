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
    RowCountRule counted = new CountedScanRows(conditions, new ScanRows());
    return new CardinalitySource(
        List.of(
            new ExecutedRows(),
            new ActualRows(
                question ->
                    new JoinRows()
                        .count(question)
                        .or(() -> counted.count(question))
                        .or(() -> new ScanRows().count(question))),
            new RecordedRows(),
            counted,
            new SampledScanRows(sampled, conditions),
            new ScanRows(),
            new AntiJoinRows(),
            new JoinRows(),
            new CteScanRows(),
            new SeriesRows(sampled),
            new LimitRows(),
            new GroupRows()),
        List.of(new FilteredDistinctValues(), new SampledJoin()));
  }

  Stream<Object> rules() {
    return Stream.concat(nodeRules.stream(), joinRules.stream());
  }

  CardinalitySource keeping(Predicate<Object> kept) {
    return new CardinalitySource(
        nodeRules.stream().filter(kept).toList(), joinRules.stream().filter(kept).toList());
  }

  EstimatedNode count(Plan plan, QueryProfile query) {
    return count(plan.root(), new HashMap<>(), new JoinSelectivity(query, joinRules), Set.of(), 1);
  }

  /**
   * @param outer the relations whose joined rows give the node parameters
   * @param processes those that share the work below the nearest Gather
   */
  private EstimatedNode count(
      PlanNode node,
      Map<String, EstimatedNode> ctes,
      JoinSelectivity joins,
      Set<String> outer,
      double processes) {
    List<EstimatedNode> subplans = new ArrayList<>();
    for (PlanNode child : node.subplans()) {
      Set<String> callers = new HashSet<>();
      if (child.isCalled()) {
        callers.addAll(outer);
        callers.addAll(joined(node));
      }
      EstimatedNode subplan = count(child, ctes, joins, callers, 1);
      subplans.add(subplan);
      ctes.put(child.subplanName(), subplan);
    }
    List<EstimatedNode> inputs = new ArrayList<>();
    for (PlanNode input : node.scansTable() ? List.<PlanNode>of() : node.inputs()) {
      // Below a Memoize each key is looked up once, however often the outer side has it.
      Set<String> its = new HashSet<>(node.is(NodeType.MEMOIZE) ? Set.of() : outer);
      if (node.loopsOver(input) && !inputs.isEmpty()) {
        its.addAll(inputs.get(0).joined());
      }
      inputs.add(count(input, ctes, joins, its, node.parallelDivisor().orElse(processes)));
    }
    return new EstimatedNode(
        node,
        count(new RowCountRule.Question(node, inputs, ctes, joins, outer, processes)),
        aliases(node, inputs),
        joined(node),
        outer,
        inputs,
        subplans);
  }

  private static Set<String> joined(PlanNode node) {
    if (node.scansTable()) {
      return Set.of(node.alias());
    }
    List<PlanNode> inputs = node.inputs();
    if (node.isJoin() && node.joinType().isSemiOrAnti()) {
      return joined(inputs.get(node.joinType().isRight() ? 1 : 0));
    }
    Set<String> aliases = new HashSet<>();
    if (node.isJoin()
        || node.is(
            NodeType.HASH,
            NodeType.SORT,
            NodeType.INCREMENTAL_SORT,
            NodeType.MATERIALIZE,
            NodeType.MEMOIZE,
            NodeType.GATHER,
            NodeType.GATHER_MERGE,
            NodeType.RESULT)) {
      inputs.forEach(input -> aliases.addAll(joined(input)));
    }
    return aliases;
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

  static Set<String> aliases(PlanNode node, List<EstimatedNode> inputs) {
    Set<String> aliases = new HashSet<>(node.alias().isEmpty() ? Set.of() : Set.of(node.alias()));
    inputs.forEach(input -> aliases.addAll(input.aliases()));
    if (node.is(NodeType.APPEND, NodeType.MERGE_APPEND)) {
      List.copyOf(aliases).forEach(alias -> aliases.add(PlanRelations.stem(alias)));
    }
    return aliases;
  }
}
