package amaze.cost;

import static java.util.stream.Collectors.joining;

import amaze.catalog.SampledStatistics;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.sql.SortKey;
import amaze.sql.SqlText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Counts on a sample how far an index scan runs before the first row passes its filter. */
record FirstMatch(SampledStatistics sampled, ScanConditions conditions) {
  private record SortedScan(Table table, String order, String filter) {}

  /**
   * The share of the scan that lies before it, beyond chance. With drawn values, or with only a
   * part of the filter, the count can raise a guess but not lower it.
   */
  Optional<Double> share(PlanNode scan, QueryProfile query, double guessed) {
    Table table = query.graph().table(scan.alias()).orElse(null);
    Index index = table == null ? null : conditions.index(scan, table, query).orElse(null);
    if (table == null || index == null || !index.isBtree() || table.storage().partitioned()) {
      return Optional.empty();
    }
    String order =
        index.keys().stream()
            .takeWhile(key -> key.column().isPresent() && key.options().isEmpty())
            .map(key -> (scan.operator().backward() ? key.reversed() : key).toString())
            .collect(joining(", "));
    ScanConditions.Tests selected = conditions.selected(scan, table, query);
    ScanConditions.Tests filtered = conditions.filtered(scan, table);
    return order.isEmpty() || !selected.complete() || filtered.byColumns().isEmpty()
        ? Optional.empty()
        : sampled
            .sharesBeforeMatch(table, selected.together(), order, List.of(filtered.together()))
            .get(0)
            .map(
                share ->
                    filtered.complete() && !query.assumesValues()
                        ? share
                        : Math.max(share, guessed));
  }

  /**
   * For the plans of several calls, the rows that an index in the order of their sort would pass
   * before it finds the first for their LIMIT. One sample serves all calls with the same order.
   */
  List<Double> rowsBefore(List<Plan> plans, BiFunction<String, String, Optional<Table>> tables) {
    List<Optional<SortedScan>> scans =
        plans.stream().map(plan -> sortedScan(plan, tables)).toList();
    Map<List<Object>, List<SortedScan>> alike =
        scans.stream()
            .flatMap(Optional::stream)
            .distinct()
            .collect(Collectors.groupingBy(scan -> List.of(scan.table(), scan.order())));
    Map<SortedScan, Double> rows = new HashMap<>();
    for (List<SortedScan> group : alike.values()) {
      Table table = group.get(0).table();
      List<Optional<Double>> shares =
          sampled.sharesBeforeMatch(
              table, "true", group.get(0).order(), group.stream().map(SortedScan::filter).toList());
      for (int i = 0; i < group.size(); i++) {
        rows.put(group.get(i), shares.get(i).orElse(0.0) * table.storage().rows());
      }
    }
    return scans.stream().map(scan -> scan.map(rows::get).orElse(0.0)).toList();
  }

  /** A condition on the sort key itself only says where the index scan would start. */
  private Optional<SortedScan> sortedScan(
      Plan plan, BiFunction<String, String, Optional<Table>> tables) {
    List<SqlText> keys =
        plan.nodes().stream()
            .dropWhile(node -> !node.is(NodeType.LIMIT))
            .filter(node -> node.is(NodeType.SORT))
            .findFirst()
            .map(sort -> sort.expressions(Clause.SORT_KEY))
            .orElse(List.of());
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    SortKey key = SortKey.of(keys.get(0).tokens());
    return new PlanRelations(plan, tables)
        .resolve(new Operand(key.value())).stream()
            .filter(
                found ->
                    !found.scan().table().storage().partitioned()
                        && !found.column().type().contains("."))
            .findFirst()
            .flatMap(
                found -> {
                  Table table = found.scan().table();
                  ScanConditions.Tests all = conditions.written(found.scan().node(), table);
                  Set<Set<String>> others = new HashSet<>(all.byColumns().keySet());
                  others.removeIf(columns -> columns.contains(found.column().name()));
                  String order =
                      Key.of(found.column(), key.descending(), key.nullsFirst()).toString();
                  return Optional.of(new SortedScan(table, order, all.on(others).together()))
                      .filter(any -> !others.isEmpty());
                });
  }
}
