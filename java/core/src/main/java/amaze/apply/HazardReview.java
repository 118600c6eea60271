package amaze.apply;

import amaze.db.Row;
import amaze.host.AmazeException;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.hazard.Hazard;
import amaze.index.hazard.IndexSafety;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.Server;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Predicate;

/**
 * Examines the indexes that amaze has built. It records why each one is safe, which the event
 * triggers go by, and drops one that a migration has made unsafe where they could not act.
 */
public final class HazardReview {
  private final Works works;
  private final Server server;

  /** The server must not remember the tables from before the last build. */
  public HazardReview(Works works, Server server) {
    this.works = works;
    this.server = server;
  }

  /** All indexes on the caller's tables. */
  public void run(Predicate<Owned> droppable) {
    for (Owned index : works.ledger().owned()) {
      if (works.actsFor(index.owner())) {
        examine(index.build(), droppable.test(index));
      }
    }
    // Whoever drops an index for its hazard has nothing against a safe form of it.
    Bars.of(works.ledger()).builds().stream()
        .filter(
            build ->
                build.hasUnapprovedHazard() && (build.has(Fate.UNDONE) || build.has(Fate.VANISHED)))
        .forEach(works.ledger()::liftBar);
  }

  void examine(Build build, boolean droppable) {
    try {
      for (Row state :
          works
              .session()
              .database()
              .query(Resources.sql(HazardReview.class, "hazard-state.sql"), build.id())) {
        server
            .catalog()
            .table(state.text("schema"), state.text("table_name"))
            .map(table -> CreateIndex.existing(table).get(state.text("index_name")))
            .ifPresent(index -> judge(build, index, state, droppable));
      }
    } catch (AmazeException failure) {
      works
          .events()
          .warning(
              "could not check "
                  + build.name()
                  + " for hazards: "
                  + failure.throwIfFatal().withoutValues(),
              "The next night tries again.");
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
    List<Hazard> open =
        server.hazards().unapproved(index).stream()
            .filter(
                hazard ->
                    examined
                        ? !allowed.contains(hazard.kind().toString())
                        : !state.isTrue("by_hand"))
            .toList();
    if (examined && open.stream().anyMatch(hazard -> hazard.kind() != Hazard.Kind.TYPE_CHANGE)) {
      remove(build, "its table has changed. " + Hazard.describe(open), droppable);
      return;
    }
    // Where a hazard is approved, the loss of what prevents it is no reason to drop the index.
    boolean anySize = server.hazards().approves(index, Hazard.Kind.ENTRY_SIZE);
    boolean anyRow =
        anySize
            && (index.isPlain()
                || server.hazards().approves(index, Hazard.Kind.FAILING_EXPRESSION));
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
      works
          .journal()
          .warn(
              Journal.Subject.of(build),
              Journal.HELD,
              "it was built without approval, and stays for now. " + Hazard.describe(open),
              "Approve it with "
                  + call("amaze_apply", build.runId(), build.name())
                  + " or drop it with "
                  + call("amaze_revert", build.runId(), build.name())
                  + ". A night then builds a safe form, if one serves.");
    }
    works.ledger().update(build, changes);
  }

  /** The CALL that names one index of a run. */
  static String call(String procedure, long runId, String index) {
    ObjectNode options = Json.object().set("indexes", Json.array(List.of(index)));
    return "CALL " + procedure + "(" + runId + ", " + Quoting.literal(options.toString()) + ")";
  }

  private void remove(Build build, String why, boolean droppable) {
    if (droppable) {
      works.dropper().drop(build, Fate.UNSAFE, why);
    } else {
      works.ledger().update(build, Json.object().put("unapproved_hazard", why));
      works
          .journal()
          .warn(
              Journal.Subject.of(build),
              Journal.HELD,
              "a night may not drop it, but " + why,
              "Drop it with " + call("amaze_revert", build.runId(), build.name()) + ".");
    }
  }
}
