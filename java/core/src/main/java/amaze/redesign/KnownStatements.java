package amaze.redesign;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Table;
import amaze.catalog.TableReach;
import amaze.db.Database;
import amaze.sql.Tokens;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The workload that a redesign is for and, where that was given, the statements in
 * pg_stat_statements too. Their time does not count, but none of them may get slower.
 */
final class KnownStatements {
  private final WhatIf workload;
  private final Map<PlannedStatement, WhatIf> planners = new LinkedHashMap<>();
  private final Map<Long, List<PlannedStatement>> byTable = new HashMap<>();
  private final Map<Long, Table> tables = new HashMap<>();
  private final Map<Statement, Set<String>> unplannedNames = new LinkedHashMap<>();
  private final Map<Long, List<Statement>> unplannedByTable = new HashMap<>();
  private final Database database;

  KnownStatements(Database database, WhatIf workload, Optional<WhatIf> recorded) {
    this.database = database;
    this.workload = workload;
    add(workload);
    recorded.ifPresent(this::add);
  }

  WhatIf workload() {
    return workload;
  }

  WhatIf plannerOf(PlannedStatement statement) {
    return requireNonNull(planners.get(statement));
  }

  /** Whether its time is a part of the workload's. */
  boolean counts(PlannedStatement statement) {
    return plannerOf(statement).equals(workload);
  }

  /** Those that read or write a table, the workload's longest first. */
  List<PlannedStatement> on(long table) {
    return byTable.getOrDefault(table, List.of());
  }

  Collection<Table> tables() {
    return tables.values();
  }

  Optional<Table> table(long oid) {
    return Optional.ofNullable(tables.get(oid));
  }

  /** Those that could not be planned, and may read a table. */
  List<Statement> unplannedOn(long table) {
    return unplannedNames.isEmpty()
        ? List.of()
        : unplannedByTable.computeIfAbsent(table, this::findUnplanned);
  }

  private List<Statement> findUnplanned(long oid) {
    TableReach table = TableReach.of(database, oid);
    return unplannedNames.entrySet().stream()
        .filter(each -> table.isNamedIn(each.getValue()) || table.isBehind(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** These tables in groups, so that no statement has tables of two groups. */
  List<List<Long>> independentGroups(Collection<Long> oids) {
    Set<Long> seen = new HashSet<>();
    List<List<Long>> groups = new ArrayList<>();
    for (long oid : oids) {
      if (seen.add(oid)) {
        List<Long> group = new ArrayList<>(List.of(oid));
        for (int next = 0; next < group.size(); next++) {
          on(group.get(next)).stream()
              .flatMap(PlannedStatement::tables)
              .map(Table::oid)
              .filter(seen::add)
              .forEach(group::add);
        }
        groups.add(group);
      }
    }
    return groups;
  }

  private void add(WhatIf whatIf) {
    for (PlannedStatement statement : whatIf.workload().planned()) {
      planners.put(statement, whatIf);
      for (Table table : statement.tables().distinct().toList()) {
        tables.put(table.oid(), table);
        byTable.computeIfAbsent(table.oid(), any -> new ArrayList<>()).add(statement);
      }
    }
    for (SkippedStatement skipped : whatIf.workload().missed()) {
      unplannedNames.put(skipped.statement(), Tokens.of(skipped.statement().text()).names());
    }
  }
}
