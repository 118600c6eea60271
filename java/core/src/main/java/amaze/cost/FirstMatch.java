package amaze.cost;

import static java.util.stream.Collectors.joining;

import amaze.catalog.SampledStatistics;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.PlanNode;
import java.util.Optional;

/** Counts on a sample how far an index scan runs before the first row passes its filter. */
record FirstMatch(SampledStatistics sampled, ScanConditions conditions) {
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
            .shareBeforeMatch(table, selected.together(), order, filtered.together())
            .map(
                share ->
                    filtered.complete() && !query.assumesValues()
                        ? share
                        : Math.max(share, guessed));
  }
}
