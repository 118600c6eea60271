package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.IndexBlocklist;
import amaze.history.TableFingerprint;
import amaze.history.statements.StatementHistory;
import amaze.index.Index;
import amaze.whatif.WhatIf;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An index that failed its trial may be built again once the trial could end otherwise. */
final class RejectedIndexes {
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

  static void unblock(DdlJob job, WhatIf whatIf) {
    for (Build build : IndexBlocklist.of(job.builds()).builds()) {
      if (build.has(DropReason.REJECTED) && build.ended().orElseThrow().isBefore(job.began())) {
        whatIf.workload().tables().stream()
            .flatMap(table -> build.indexOn(table).stream())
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

  private static Optional<String> change(Build build, Index index, WhatIf whatIf) {
    if (TableFingerprint.hasResized(build.tableRows(), index.table().storage().rows())) {
      return Optional.of("the size of its table has changed since its trial");
    }
    Set<String> judges = build.gains().keySet();
    return whatIf.affectedBy(index).stream()
        .filter(
            each ->
                StatementHistory.key(each.statement())
                    .filter(key -> !judges.contains(key))
                    .isPresent())
        .filter(each -> whatIf.estimate(each, List.of(index)).uses(index))
        .findFirst()
        .map(any -> "a statement that was not in its trial would use it");
  }
}
