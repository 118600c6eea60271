package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Operand.Reference;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds why a scan may take longer than predicted, as far as samples and statistics show it. */
record ScanCauses(ScanConditions conditions, FirstMatch firstMatch) {
  PlanFeatures.Causes of(NodeExecution execution, QueryProfile query) {
    PlanNode scan = execution.node();
    Table table = scan.scansTable() ? query.graph().table(scan.alias()).orElse(null) : null;
    if (table == null) {
      return PlanFeatures.Causes.NONE;
    }
    PlanNode search = scan.is(NodeType.BITMAP_HEAP_SCAN) ? scan.input().orElse(scan) : scan;
    Optional<Index> index = conditions.index(search, table, query);
    Map<String, Boolean> searched = columns(scan, Clause.INDEX_COND);
    boolean endsEarly =
        execution.share() < 1 && scan.is(NodeType.INDEX_SCAN, NodeType.INDEX_ONLY_SCAN);
    double order = endsEarly ? index.map(each -> order(scan, each, searched)).orElse(0.0) : 0;
    boolean skipsKey =
        index.stream()
            .flatMap(each -> each.keys().get(0).column().stream())
            .anyMatch(first -> !searched.isEmpty() && !searched.containsKey(first.name()));
    return new PlanFeatures.Causes(
        PlanFeatures.figure(execution.rows().input()),
        Math.max(0, conditions.own(scan, table, query).omitted()),
        index.filter(each -> !each.isBtree()).isPresent(),
        skipsKey,
        PlanFeatures.figure(Math.abs(order)),
        correlation(columns(scan, Clause.FILTER).keySet().stream(), scan, query),
        endsEarly ? PlanFeatures.figure(firstMatch.share(scan, query, 0).orElse(0.0)) : 0,
        order == 0 ? 0 : PlanFeatures.figure(query.sample().shareBefore(scan.alias(), order < 0)));
  }

  private Map<String, Boolean> columns(PlanNode scan, Clause clause) {
    return scan.has(clause) ? conditions.searched(scan, clause) : Map.of();
  }

  /** From 1, where the scan goes through the table from its start, to -1, from its end. */
  private static double order(PlanNode scan, Index index, Map<String, Boolean> searched) {
    return index.keys().stream()
        .flatMap(
            key ->
                key
                    .column()
                    .filter(column -> !searched.getOrDefault(column.name(), false))
                    .map(
                        column ->
                            key.descending() == scan.operator().backward()
                                ? column.correlation()
                                : -column.correlation())
                    .stream())
        .findFirst()
        .orElse(0.0);
  }

  private static float correlation(Stream<String> columns, PlanNode scan, QueryProfile query) {
    return PlanFeatures.figure(
        columns
            .flatMap(name -> query.graph().column(new Reference(scan.alias(), name)).stream())
            .mapToDouble(Column::correlation)
            .map(Math::abs)
            .max()
            .orElse(0));
  }
}
