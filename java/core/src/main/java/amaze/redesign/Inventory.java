package amaze.redesign;

import amaze.index.unused.BuiltIndex;
import amaze.plan.PlanEstimate;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The indexes that exist, by table, with the known statements whose plans read each today. */
final class Inventory {
  private final Map<Long, List<TableIndex>> byTable = new LinkedHashMap<>();
  private final Map<Long, Map<String, TableIndex>> byName = new HashMap<>();
  private final Map<TableIndex, List<PlannedStatement>> readers = new HashMap<>();

  Inventory(List<BuiltIndex> built, KnownStatements known) {
    for (BuiltIndex each : built) {
      if (!each.isAttached()) {
        long table = each.rootTableOid();
        TableIndex index = TableIndex.of(each, known.table(table));
        byTable.computeIfAbsent(table, any -> new ArrayList<>()).add(index);
        each.names()
            .forEach(
                name -> byName.computeIfAbsent(table, any -> new HashMap<>()).put(name, index));
        readers.put(
            index,
            known.on(table).stream()
                .filter(
                    statement -> !Collections.disjoint(statement.today().existing(), each.names()))
                .toList());
      }
    }
  }

  Set<Long> tables() {
    return byTable.keySet();
  }

  List<TableIndex> on(long rootTable) {
    return byTable.getOrDefault(rootTable, List.of());
  }

  List<TableIndex> all() {
    return byTable.values().stream().flatMap(List::stream).toList();
  }

  List<PlannedStatement> readers(TableIndex index) {
    return readers.getOrDefault(index, List.of());
  }

  /** A plan names an index without its schema. */
  Stream<TableIndex> in(PlannedStatement statement, PlanEstimate plan) {
    return statement
        .tables()
        .distinct()
        .map(table -> byName.getOrDefault(table.oid(), Map.of()))
        .flatMap(names -> plan.existing().stream().map(names::get).filter(Objects::nonNull));
  }
}
