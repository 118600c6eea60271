package amaze.night;

import amaze.apply.Owned;
import amaze.index.Index;
import amaze.sql.Tokens;
import amaze.traffic.Traffic;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import amaze.workload.Write;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which statements an index of amaze's can have changed, by {@link Traffic#key}. */
final class Ties {
  /** The closest first. */
  enum Kind {
    /** Its plan reads the index. */
    READS,
    /** It adds entries to the index. */
    WRITES,
    /** With other values, or inside a function or a foreign key's check, it may do either. */
    MAY_TOUCH
  }

  private Ties() {}

  static Map<String, Kind> of(Owned index, WhatIf whatIf) {
    Map<String, Kind> ties = new TreeMap<>();
    Workload workload = whatIf.workload();
    boolean scanned = index.scans() > 0;
    boolean servesCheck =
        readers(index, workload).anyMatch(each -> each.statement().isForeignKeyCheck());
    Set<PlannedStatement> could =
        definition(index, workload).map(whatIf::affectedBy).orElse(Set.of());
    // What was predicted at first, and then what was measured. A loss shows no read.
    Map<String, Double> gains = index.build().gains();
    for (PlannedStatement planned : workload.planned()) {
      Traffic.key(planned.statement())
          .ifPresent(
              key -> {
                if (reads(planned, index) || gains.getOrDefault(key, 0.0) > 0) {
                  ties.put(key, Kind.READS);
                } else if (planned.writes().stream()
                    .anyMatch(
                        write ->
                            write.table().oid() == index.tableOid()
                                && (write.inserts() || !write.assigned().isEmpty()))) {
                  ties.put(key, Kind.WRITES);
                } else if (gains.containsKey(key)
                    || (scanned
                        && (could.contains(planned)
                            || (servesCheck
                                && planned.writes().stream().anyMatch(Write::deletes))))) {
                  ties.put(key, Kind.MAY_TOUCH);
                }
              });
    }
    for (SkippedStatement skipped : workload.missed()) {
      if (skipped.reason().equals(WorkloadPlanner.CALLS_FUNCTION)
          || names(skipped.statement(), index)) {
        Traffic.key(skipped.statement()).ifPresent(key -> ties.put(key, Kind.MAY_TOUCH));
      }
    }
    return ties;
  }

  static Stream<PlannedStatement> readers(Owned index, Workload workload) {
    return workload.planned().stream().filter(planned -> reads(planned, index));
  }

  /** There is none where no statement has its table. */
  static Optional<Index> definition(Owned index, Workload workload) {
    return workload.tables().stream()
        .filter(table -> table.oid() == index.tableOid())
        .findFirst()
        .flatMap(index.build()::indexOn);
  }

  /** A plan names an index without its schema. */
  private static boolean reads(PlannedStatement planned, Owned index) {
    return planned.tables().anyMatch(table -> table.oid() == index.tableOid())
        && !Collections.disjoint(planned.today().existing(), index.names());
  }

  private static boolean names(Statement statement, Owned index) {
    Tokens table = Tokens.of(index.build().table());
    String name = table.get(table.size() - 1).name();
    return Tokens.of(statement.text()).list().stream()
        .anyMatch(token -> token.isName() && token.name().equals(name));
  }
}
