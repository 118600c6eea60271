package amaze.redesign;

import amaze.autotune.PlannerProbes;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.StatsAge;
import amaze.pipeline.PlannedWorkload;
import amaze.plan.ColumnUse;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.sql.Tokens;
import amaze.workload.PlannedStatement;
import amaze.workload.Statement;
import java.time.Duration;
import java.util.List;

/** Compares the scans that an index has had with those that the known statements can have made. */
final class ScanEvidence {
  /** For a lookup: its own scan or those of its parallel workers, and the planner's. */
  private static final double SCANS_PER_CALL = 4;

  /** pg_stat_statements lacks the calls that have failed. */
  private static final double FEW_SCANS = 10;

  /** Over a shorter time, the calls of a statement do not tell its usual rate. */
  private static final Duration RATE_KNOWN_AFTER = Duration.ofDays(1);

  private final KnownStatements known;
  private final PlannerProbes probes;
  private final double longerCounted;
  private final Deadline deadline;

  ScanEvidence(PlannedWorkload plans, KnownStatements known, StatsAge counters, Deadline deadline) {
    this.known = known;
    this.deadline = deadline;
    this.probes = new PlannerProbes(plans.server().session(), plans.workload(), List.of());
    this.longerCounted =
        plans
            .input()
            .age()
            .filter(age -> age.compareTo(RATE_KNOWN_AFTER) >= 0)
            .map(age -> Math.max(1, (double) counters.age().toSeconds() / (double) age.toSeconds()))
            .orElse(1.0);
  }

  /** The readers are the statements whose plans have the index today. */
  boolean explains(TableIndex index, List<PlannedStatement> readers) {
    BuiltIndex built = index.built();
    if (built.scans() == 0) {
      return true;
    }
    if (readers.stream().noneMatch(known::counts)) {
      return readers.isEmpty()
          && PlannerProbes.couldBe(built.scans(), built.entriesRead())
          && isProbed(index)
          && !deadline.isNear()
          && AmazeException.attempt(() -> probes.explain(built.oid(), any -> true)).orElse(false);
    }
    double most =
        readers.stream().mapToDouble(reader -> mostScans(reader, built)).sum()
            + known.on(index.rootTable()).stream()
                .filter(other -> !readers.contains(other) && probes(other, index))
                .mapToDouble(other -> SCANS_PER_CALL * (double) other.statement().calls())
                .sum();
    return (double) built.scans() <= most * longerCounted + FEW_SCANS;
  }

  /** Whether the planner may read its first or last entry to plan a known statement. */
  boolean isProbed(TableIndex index) {
    return known.on(index.rootTable()).stream().anyMatch(statement -> probes(statement, index));
  }

  private static boolean probes(PlannedStatement statement, TableIndex index) {
    return index.isOfUseTo(statement, ColumnUse.Purpose.RANGE, ColumnUse.Purpose.JOIN);
  }

  /** Each scan reads a block. A given statement, or one from a log, can have made any number. */
  private static double mostScans(PlannedStatement reader, BuiltIndex index) {
    Statement statement = reader.statement();
    double lookup = SCANS_PER_CALL * index.oids().size();
    boolean repeats =
        !reader.traits().hasOneRelation()
            || Tokens.of(statement.text()).list().stream()
                .anyMatch(token -> token.is("in", "any", "some", "or"));
    return statement
        .blocksPerCall()
        .map(blocks -> (double) statement.calls() * (repeats ? blocks + lookup : lookup))
        .orElse(Double.POSITIVE_INFINITY);
  }
}
