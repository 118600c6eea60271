package amaze.redesign;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Table;
import amaze.sql.Token;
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
  private final Map<String, List<Statement>> unplannedByName = new HashMap<>();

  KnownStatements(WhatIf workload, Optional<WhatIf> recorded) {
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

  Optional<Table> table(long oid) {
    return Optional.ofNullable(tables.get(oid));
  }

  /** Those that could not be planned, and have this name in their text. */
  List<Statement> unplannedWith(String name) {
    return unplannedByName.getOrDefault(name, List.of());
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
      Tokens.of(skipped.statement().text()).list().stream()
          .filter(Token::isName)
          .map(Token::name)
          .distinct()
          .forEach(
              name ->
                  unplannedByName
                      .computeIfAbsent(name, any -> new ArrayList<>())
                      .add(skipped.statement()));
    }
  }
}
