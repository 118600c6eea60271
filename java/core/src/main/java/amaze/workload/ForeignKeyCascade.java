package amaze.workload;

import static java.util.stream.Collectors.groupingBy;

import amaze.catalog.Column;
import amaze.catalog.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows foreign keys from the rows that a statement deletes or changes, level by level. */
final class ForeignKeyCascade {
  /**
   * One check that a statement sets off.
   *
   * @param calls over all calls of the statement
   * @param rows the child's rows that one call deletes or changes
   * @param certain whether the calls are the statement's own deleted rows. An UPDATE may set a key
   *     to the value that it has, and the rows of a cascade are an estimate
   */
  record TriggeredCheck(
      ForeignKeyCheckQuery check, Table child, double calls, double rows, boolean certain) {
    TriggeredCheck times(double factor) {
      return new TriggeredCheck(check, child, calls * factor, rows, certain);
    }

    private TriggeredCheck plus(TriggeredCheck other) {
      return new TriggeredCheck(check, child, calls + other.calls, rows, certain && other.certain);
    }
  }

  private record ChangedRows(Table table, boolean deletes, List<String> assigned, double rows) {}

  private final DatabaseContext server;
  private final Set<String> without;
  private Optional<Map<Long, List<ForeignKey>>> byParent = Optional.empty();

  /** The keys of these schemas are not followed, nor read. */
  ForeignKeyCascade(DatabaseContext server, Set<String> without) {
    this.server = server;
    this.without = without;
  }

  /** A check counts at the first level that reaches it, which also ends every cycle. */
  List<TriggeredCheck> of(PlannedStatement statement) {
    Map<ForeignKeyCheckQuery, TriggeredCheck> steps = new LinkedHashMap<>();
    List<ChangedRows> changes = statement.writes().stream().map(ForeignKeyCascade::change).toList();
    while (!changes.isEmpty()) {
      Map<ForeignKeyCheckQuery, TriggeredCheck> level = new LinkedHashMap<>();
      for (ChangedRows change : changes) {
        for (TriggeredCheck step : steps(change, steps.isEmpty())) {
          if (!steps.containsKey(step.check())) {
            level.merge(step.check(), step, TriggeredCheck::plus);
          }
        }
      }
      steps.putAll(level);
      changes = level.values().stream().map(ForeignKeyCascade::change).toList();
    }
    return List.copyOf(steps.values());
  }

  private List<TriggeredCheck> steps(ChangedRows change, boolean first) {
    List<TriggeredCheck> steps = new ArrayList<>();
    for (ForeignKey key : keysTo(change.table())) {
      boolean rekeys =
          key.columns().stream().anyMatch(pair -> change.assigned().contains(pair.referenced()));
      if (change.rows() > 0 && (change.deletes() || rekeys)) {
        Optional<Table> child = server.catalog().table(key.child().schema(), key.child().name());
        child.ifPresent(table -> steps.add(step(key, change, table, first)));
      }
    }
    return steps;
  }

  private List<ForeignKey> keysTo(Table parent) {
    if (byParent.isEmpty()) {
      byParent =
          Optional.of(
              ForeignKey.all(server.session(), without).stream()
                  .collect(groupingBy(ForeignKey::parent)));
    }
    return byParent.get().getOrDefault(parent.oid(), List.of());
  }

  /** The tables' sizes give the rows per key. Unlike statistics, they are everybody's to see. */
  private static TriggeredCheck step(
      ForeignKey key, ChangedRows change, Table child, boolean first) {
    ForeignKeyCheckQuery check = ForeignKeyCheckQuery.of(key, change.deletes());
    double rows =
        check.verb() == ForeignKeyCheckQuery.Verb.SELECT
            ? 0
            : child.storage().rows() / Math.max(1, change.table().storage().rows());
    return new TriggeredCheck(check, child, change.rows(), rows, first && change.deletes());
  }

  private static ChangedRows change(Write write) {
    List<String> assigned = write.assigned().stream().map(Column::name).toList();
    return new ChangedRows(write.table(), write.deletes(), assigned, write.rows());
  }

  private static ChangedRows change(TriggeredCheck step) {
    return new ChangedRows(
        step.child(),
        step.check().verb() == ForeignKeyCheckQuery.Verb.DELETE,
        step.check().key().columnNames(),
        step.calls() * step.rows());
  }
}
