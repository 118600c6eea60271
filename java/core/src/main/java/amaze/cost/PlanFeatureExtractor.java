package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.SampledStatistics;
import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes down what the cost model has worked out for each node, for the regression indicator. */
final class PlanFeatureExtractor {
  /** The unit of time in a model file of format 1: about one sequential page. */
  private static final double UNIT_MILLISECONDS = 0.004;

  private final ScanCauses causes;
  private final TimeModel time;
  private final SampledStatistics sampled;

  /** The many plans of a workload share these. */
  private final Map<List<Object>, PlanFeatures.Source> sources = new HashMap<>();

  PlanFeatureExtractor(TimeModel time, SampledStatistics sampled, ScanConditions conditions) {
    this.causes = new ScanCauses(conditions, new FirstMatch(sampled, conditions));
    this.time = time;
    this.sampled = sampled;
  }

  PlanFeatures of(
      Plan plan,
      QueryProfile query,
      NodeExecution expected,
      NodeExecution pessimistic,
      Set<String> newIndexes) {
    List<PlanFeatures.Node> nodes = new ArrayList<>();
    add(expected, pessimistic, 0, query, newIndexes, nodes);
    return new PlanFeatures(List.copyOf(nodes), plan.earlyExitCost(), plan.rescanCost());
  }

  private void add(
      NodeExecution expected,
      NodeExecution pessimistic,
      int depth,
      QueryProfile query,
      Set<String> newIndexes,
      List<PlanFeatures.Node> nodes) {
    PlanNode node = expected.node();
    List<NodeExecution> children = expected.children();
    // A write is judged by its search, which is all that a role that may only read can plan.
    boolean shown = !node.is(NodeType.MODIFY_TABLE, NodeType.LOCK_ROWS) || children.size() != 1;
    if (shown) {
      nodes.add(
          new PlanFeatures.Node(
              depth,
              node.typeName().intern(),
              traits(node, newIndexes),
              conditions(node),
              PlanFeatures.figure(node.cost()),
              PlanFeatures.figure(node.rows()),
              PlanFeatures.figure(expected.rows().output()),
              PlanFeatures.figure(expected.loops()),
              PlanFeatures.figure(pessimistic.loops()),
              PlanFeatures.figure(expected.share()),
              PlanFeatures.figure(time.ownMilliseconds(expected, query) / UNIT_MILLISECONDS),
              source(node, query.graph()),
              causes.of(expected, query)));
    }
    for (int i = 0; i < children.size(); i++) {
      add(
          children.get(i),
          pessimistic.children().get(i),
          shown ? depth + 1 : depth,
          query,
          newIndexes,
          nodes);
    }
  }

  private PlanFeatures.Source source(PlanNode node, JoinGraph graph) {
    Table table = node.scansTable() ? graph.table(node.alias()).orElse(null) : null;
    if (table == null) {
      return PlanFeatures.Source.NONE;
    }
    Optional<Column> column = graph.firstIndexColumn(node);
    return sources.computeIfAbsent(
        List.of(table, column),
        any ->
            new PlanFeatures.Source(
                table.name(),
                column.map(Column::name).orElse(""),
                PlanFeatures.figure(table.storage().rows()),
                PlanFeatures.figure((double) table.storage().pages()),
                PlanFeatures.figure(column.map(Column::distinct).orElse(0.0)),
                PlanFeatures.figure(
                    column.map(each -> 1 - each.correlation() * each.correlation()).orElse(0.0)),
                PlanFeatures.figure(column.map(each -> sampled.skew(table, each)).orElse(0.0))));
  }

  private static int traits(PlanNode node, Set<String> newIndexes) {
    int traits = 0;
    for (PlanFeatures.Trait trait : PlanFeatures.Trait.values()) {
      traits |= has(node, trait, newIndexes) ? trait.bit() : 0;
    }
    return traits;
  }

  private static boolean has(PlanNode node, PlanFeatures.Trait trait, Set<String> newIndexes) {
    return switch (trait) {
      case INNER -> node.relationship() == PlanNode.Relationship.INNER;
      case SUBPLAN -> node.isSubplan();
      case SEMI_OR_ANTI -> node.joinType().isSemiOrAnti();
      case HASHED -> node.operator().strategy() == PlanNode.Strategy.HASHED;
      case FILTERS -> node.has(Clause.FILTER) || node.has(Clause.JOIN_FILTER);
      case NEW_INDEX -> node.scansTable() && readsNewIndex(node, newIndexes);
      case SEARCHES -> node.has(Clause.INDEX_COND) || node.is(NodeType.BITMAP_HEAP_SCAN);
    };
  }

  private static boolean readsNewIndex(PlanNode node, Set<String> newIndexes) {
    return node.fetchedRows().isPresent()
        || newIndexes.contains(node.source().index())
        || node.inputs().stream().anyMatch(input -> readsNewIndex(input, newIndexes));
  }

  /** The planner takes them for independent, so each is a chance for too few rows. */
  private static int conditions(PlanNode node) {
    int conditions = 0;
    for (SqlText condition : node.conditions()) {
      String text = condition.text();
      for (int at = 0; at >= 0; at = text.indexOf(" AND ", at + 1)) {
        conditions++;
      }
    }
    return conditions;
  }
}
