package amaze.autotune;

import amaze.apply.ManagedIndex;
import amaze.catalog.Table;
import amaze.history.statements.StatementHistory;
import amaze.index.Index;
import amaze.sql.Tokens;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import amaze.workload.Write;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Which statements an index of amaze's can have changed, by {@link StatementHistory#key}. */
final class AffectedStatements {
  /** The closest first. */
  enum IndexUse {
    /** Its plan reads the index. */
    READS,
    /** It adds entries to the index. */
    WRITES,
    /** With other values, or inside a function or a foreign key's check, it may do either. */
    MAY_TOUCH
  }

  /** An entry that stands for several schemas is planned once for each. */
  private static final BinaryOperator<IndexUse> CLOSER =
      BinaryOperator.minBy(Comparator.naturalOrder());

  private AffectedStatements() {}

  static Map<String, IndexUse> of(ManagedIndex index, Scanned counted, WhatIf whatIf) {
    Map<String, IndexUse> uses = new TreeMap<>();
    Workload workload = whatIf.workload();
    boolean scanned = counted != Scanned.NO;
    boolean servesCheck =
        readers(index, workload).anyMatch(each -> each.statement().isForeignKeyCheck());
    Set<PlannedStatement> could =
        definition(index, workload).map(whatIf::affectedBy).orElse(Set.of());
    // What was predicted at first, and then what was measured. A loss shows no read.
    Map<String, Double> gains = gains(index, workload);
    for (PlannedStatement planned : workload.planned()) {
      String key = StatementHistory.key(planned.statement()).orElse(null);
      if (key == null) {
        continue;
      }
      boolean reads = reads(planned, index);
      boolean runsCheck = servesCheck && planned.writes().stream().anyMatch(Write::deletes);
      if (scanned && (reads || gains.getOrDefault(key, 0.0) > 0)) {
        uses.put(key, IndexUse.READS);
      } else if (planned.writes().stream().anyMatch(write -> addsEntries(write, index))) {
        uses.merge(key, IndexUse.WRITES, CLOSER);
      } else if (reads
          || gains.containsKey(key)
          || (scanned && (could.contains(planned) || runsCheck))) {
        uses.putIfAbsent(key, IndexUse.MAY_TOUCH);
      }
    }
    for (SkippedStatement skipped : workload.missed()) {
      if (skipped.reason().equals(WorkloadPlanner.CALLS_FUNCTION)
          || names(skipped.statement(), index)) {
        StatementHistory.key(skipped.statement())
            .ifPresent(key -> uses.putIfAbsent(key, IndexUse.MAY_TOUCH));
      }
    }
    // A statement that the index is hidden from still has to maintain it.
    uses.entrySet()
        .removeIf(
            use ->
                use.getValue() != IndexUse.WRITES
                    && index.hiddenFrom().contains(StatementHistory.queryIdIn(use.getKey())));
    return uses;
  }

  /**
   * Its recorded gains, without those of statements that use a table of its name in another schema.
   * A run knows its indexes by name, and tenants' indexes may share one.
   */
  static Map<String, Double> gains(ManagedIndex index, Workload workload) {
    Set<String> own = new HashSet<>();
    Set<String> foreign = new HashSet<>();
    String name = tableName(index);
    for (PlannedStatement planned : workload.planned()) {
      Optional<String> key = StatementHistory.key(planned.statement());
      for (Table table : planned.tables().filter(each -> each.name().equals(name)).toList()) {
        key.ifPresent((table.oid() == index.rootOid() ? own : foreign)::add);
      }
    }
    Map<String, Double> gains = index.build().gains();
    gains.keySet().removeIf(key -> foreign.contains(key) && !own.contains(key));
    return gains;
  }

  /**
   * For each entry that is planned in several schemas, how much of its change an index on this
   * table can account for: the calls there, times the table's rows.
   */
  static Map<String, Double> weights(ManagedIndex index, Workload workload) {
    Map<String, Double> weights = new HashMap<>();
    Map<String, Object> seen = new HashMap<>();
    Set<String> divided = new HashSet<>();
    for (PlannedStatement planned : workload.planned()) {
      Optional<String> key = StatementHistory.key(planned.statement());
      key.filter(
              each -> !seen.computeIfAbsent(each, any -> planned.origin()).equals(planned.origin()))
          .ifPresent(divided::add);
      if (key.isPresent() && planned.tables().anyMatch(table -> table.oid() == index.rootOid())) {
        weights.merge(
            key.get(), planned.statement().calls() * Math.max(1, index.tableRows()), Double::sum);
      }
    }
    weights.keySet().retainAll(divided);
    return weights;
  }

  static Stream<PlannedStatement> readers(ManagedIndex index, Workload workload) {
    return workload.planned().stream().filter(planned -> reads(planned, index));
  }

  /** There is none where no statement has its table, or for one on a partition. */
  static Optional<Index> definition(ManagedIndex index, Workload workload) {
    return workload.tables().stream()
        .filter(table -> table.oid() == index.rootOid())
        .findFirst()
        .flatMap(index.build()::indexOn);
  }

  private static boolean addsEntries(Write write, ManagedIndex index) {
    return write.table().oid() == index.rootOid()
        && (write.inserts() || !write.assigned().isEmpty());
  }

  /** A plan names an index without its schema. */
  private static boolean reads(PlannedStatement planned, ManagedIndex index) {
    return planned.tables().anyMatch(table -> table.oid() == index.rootOid())
        && !Collections.disjoint(planned.today().existing(), index.names());
  }

  private static boolean names(Statement statement, ManagedIndex index) {
    String name = tableName(index);
    return Tokens.of(statement.text()).list().stream()
        .anyMatch(token -> token.isName() && token.name().equals(name));
  }

  private static String tableName(ManagedIndex index) {
    Tokens table = Tokens.of(index.build().table());
    return table.get(table.size() - 1).name();
  }
}
