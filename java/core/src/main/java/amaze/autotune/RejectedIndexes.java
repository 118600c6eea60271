package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.IndexBlocklist;
import amaze.history.TableFingerprint;
import amaze.history.statements.StatementHistory;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.whatif.Measurement;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.List;
import java.util.Optional;

/** What later advice learns from the indexes that have failed their trial. */
public final class RejectedIndexes {
  /** The share of a statement's time under the rejected index that a similar one may leave. */
  private static final double CLEARLY_BETTER = 0.5;

  private RejectedIndexes() {}

  /**
   * Whether a candidate promises some statement clearly more than each similar index that failed.
   */
  static boolean mayDoBetter(Index candidate, IndexBlocklist blocklist, WhatIf whatIf) {
    return blocklist.rejectedLike(candidate).stream()
        .allMatch(
            rejected ->
                whatIf.affectedBy(candidate).stream()
                    .anyMatch(
                        each ->
                            whatIf.estimate(each, List.of(candidate)).ratio()
                                < CLEARLY_BETTER
                                    * whatIf.estimate(each, List.of(rejected)).ratio()));
  }

  /**
   * Tells the search that these indexes left their statements as they were. It then expects less of
   * similar plans.
   */
  public static void correctPredictions(IndexBlocklist blocklist, WhatIf whatIf) {
    for (Build build : blocklist.builds()) {
      for (Index index :
          build.has(DropReason.REJECTED) ? definitions(build, whatIf) : List.<Index>of()) {
        for (PlannedStatement each : List.copyOf(whatIf.affectedBy(index))) {
          PlanEstimate plan = whatIf.estimate(each, List.of(index));
          if (plan.uses(index) && wasInTrial(each, build) && !hasResized(build, index)) {
            double time = each.callMilliseconds();
            whatIf
                .seen()
                .addMeasured(each, List.of(index), plan, new Measurement(time, time, false, true));
          }
        }
      }
    }
  }

  /** Each may be built again once its trial could end otherwise. */
  static void unblock(DdlJob job, WhatIf whatIf) {
    for (Build build : IndexBlocklist.of(job.builds()).builds()) {
      if (build.has(DropReason.REJECTED) && build.ended().orElseThrow().isBefore(job.began())) {
        definitions(build, whatIf).stream()
            .flatMap(index -> change(build, index, whatIf).stream())
            .findFirst()
            .ifPresent(
                why -> {
                  job.builds().unblock(build);
                  job.journal().tell(build, "allowed", why);
                });
      }
    }
  }

  /** There is none where no statement has its table. */
  private static List<Index> definitions(Build build, WhatIf whatIf) {
    return whatIf.workload().tables().stream()
        .flatMap(table -> build.indexOn(table).stream())
        .toList();
  }

  private static boolean wasInTrial(PlannedStatement statement, Build build) {
    return StatementHistory.key(statement.statement())
        .filter(build.gains()::containsKey)
        .isPresent();
  }

  private static boolean hasResized(Build build, Index index) {
    return TableFingerprint.hasResized(build.tableRows(), index.table().storage().rows());
  }

  private static Optional<String> change(Build build, Index index, WhatIf whatIf) {
    if (hasResized(build, index)) {
      return Optional.of("the size of its table has changed since its trial");
    }

    return whatIf.affectedBy(index).stream()
        .filter(
            each -> StatementHistory.key(each.statement()).isPresent() && !wasInTrial(each, build))
        .filter(each -> whatIf.estimate(each, List.of(index)).uses(index))
        .findFirst()
        .map(any -> "a statement that was not in its trial would use it");
  }
}
