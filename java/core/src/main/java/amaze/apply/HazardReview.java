package amaze.apply;

import amaze.db.Row;
import amaze.index.Index;
import amaze.index.hazard.Hazard;
import amaze.index.hazard.IndexSafety;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Predicate;

/**
 * Examines the indexes that amaze has built. It records why each one is safe, which the event
 * triggers go by, and drops one that a migration has made unsafe where they could not act.
 */
public final class HazardReview {
  private final DdlJob job;
  private final DatabaseContext server;

  /** The server must not remember the tables from before the last build. */
  public HazardReview(DdlJob job, DatabaseContext server) {
    this.job = job;
    this.server = server;
  }

  /** All indexes on the caller's tables. */
  public void run(Predicate<ManagedIndex> droppable) {
    for (ManagedIndex index : job.builds().owned()) {
      if (job.actsFor(index.owner())) {
        examine(index.build(), droppable.test(index));
      }
    }
    // Whoever drops an index for its hazard has nothing against a safe form of it.
    for (Build build : IndexBlocklist.of(job.builds()).builds()) {
      if (build.hasUnapprovedHazard() && build.has(DropReason.UNDONE, DropReason.VANISHED)) {
        job.builds().unblock(build);
      }
    }
  }

  void examine(Build build, boolean droppable) {
    String sql = Resources.sql(HazardReview.class, "hazard-state.sql");
    try {
      for (Row state : job.database().query(sql, build.id())) {
        server
            .catalog()
            .table(state.text("schema"), state.text("table_name"))
            .map(table -> server.existingIndexes().of(table).get(state.text("index_name")))
            .ifPresent(index -> judge(build, index, state, droppable));
      }
    } catch (AmazeException failure) {
      String why = " for hazards: " + failure.throwIfFatal().withoutValues();
      job.events()
          .warning("could not check " + build.name() + why, "The next tuning run tries again.");
    }
  }

  private void judge(Build build, Index index, Row state, boolean droppable) {
    if (state.isTrue("functions_changed")) {
      remove(
          build, "a function that it calls has changed, so it could return wrong rows", droppable);
      return;
    }
    IndexSafety safety = server.hazards().assess(index);
    boolean examined = state.optional("allowed").isPresent();
    List<String> allowed = Json.texts(state.json("allowed"));
    Predicate<Hazard> accepted =
        hazard -> examined ? allowed.contains(hazard.kind().toString()) : state.isTrue("by_hand");
    List<Hazard> open =
        server.hazards().unapproved(index).stream().filter(accepted.negate()).toList();
    if (examined && open.stream().anyMatch(hazard -> hazard.kind() != Hazard.Cause.TYPE_CHANGE)) {
      remove(build, "its table has changed. " + Hazard.describe(open), droppable);
      return;
    }
    // Where a hazard is approved, the loss of what prevents it is no reason to drop the index.
    boolean anySize = server.hazards().approves(index, Hazard.Cause.ENTRY_SIZE);
    boolean anyRow =
        anySize
            && (index.isPlain()
                || server.hazards().approves(index, Hazard.Cause.FAILING_EXPRESSION));
    ObjectNode changes =
        Json.object()
            .put("function_digest", state.optional("digest").orElse(null))
            .put("unapproved_hazard", open.isEmpty() ? null : Hazard.describe(open))
            .put("spare_bytes", anySize ? null : safety.spareBytes().orElse(null))
            .set("constraints", Json.array(anyRow ? List.of() : safety.constraints()));
    if (open.isEmpty()) {
      changes.set("hazards", Json.array(Hazard.kinds(safety.hazards())));
    } else {
      // It may be in use, so the DBA decides.
      String why = "it was built without approval, and stays for now. " + Hazard.describe(open);
      String hint =
          "Approve it with %s or drop it with %s. After a drop, the next tuning run builds a safe form of it, if there is a useful one."
              .formatted(Journal.call("amaze_apply", build), Journal.call("amaze_revert", build));
      job.journal().warn(build, Journal.HELD, why, hint);
    }
    job.builds().update(build, changes);
  }

  private void remove(Build build, String why, boolean droppable) {
    if (droppable) {
      job.dropper().drop(build, DropReason.UNSAFE, why);
    } else {
      job.builds().update(build, Json.object().put("unapproved_hazard", why));
      String detail = "amaze_tune may not drop it, although " + why;
      job.journal().warn(build, Journal.HELD, detail, Journal.revertHint(build));
    }
  }
}
