package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.index.unused.BuiltIndex;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.workload.HiddenStatements;
import amaze.workload.Sampler;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Hides, shows and drops an index that amaze does not own, for a redesign that was applied. The
 * planner's hook knows a hidden index by its comment, so that is replaced for the probation.
 */
public final class UserIndexDropper {
  static final String ON_PROBATION = "on probation";
  static final String DROPPED = "dropped";

  /** Of the rules that a backend keeps, this leaves some for trials. */
  private static final int MOST_HIDINGS = 800;

  private static final int LONGEST_COMMENT = 500;

  private final DdlJob job;
  private final Database database;
  private final DropStore store;

  public UserIndexDropper(DdlJob job) {
    this.job = job;
    this.database = job.database();
    this.store = job.drops();
  }

  /** No plan reads an invalid index, and the planner must know of a unique one. */
  static boolean canBeHidden(BuiltIndex index) {
    return index.isValid() && !index.refusesDuplicates();
  }

  /** How many more indexes can be hidden. */
  long room() {
    return MOST_HIDINGS
        - database.row("SELECT count(*) AS rows FROM amaze.hidings").integer("rows");
  }

  /** The further columns of its row have the counters, or name the row that has them. */
  Drop hide(
      PlannedDrop planned,
      BuiltIndex index,
      IndexDefinition definition,
      Instant due,
      ObjectNode counters) {
    String comment =
        "Hidden by amaze until run %s drops it (%s). Change this comment to keep the index.%s"
            .formatted(
                planned.runId(),
                UUID.randomUUID(),
                definition
                    .comment()
                    .map(text -> " Its comment was: " + Phrases.line(text, LONGEST_COMMENT))
                    .orElse(""));
    ObjectNode columns = Json.object().put("comment", comment).put("due_at", due.toString());
    columns.setAll(counters);
    List<Drop> begun = new ArrayList<>();
    job.journal()
        .step(planned, "hide", IndexDefinition.commentOn(index.sql(), Optional.of(comment)));
    inOneTransaction(
        planned,
        () -> {
          begun.add(0, store.begin(planned, definition, Drop.State.HIDDEN, columns));
          database.command(IndexDefinition.commentOn(index.sql(), Optional.of(comment)));
          database.change(
              Resources.sql(UserIndexDropper.class, "hide-drop.sql"),
              begun.get(0).id(),
              index.tableOid());
        });
    store.remember(begun.get(0));
    job.journal()
        .tell(
            planned,
            ON_PROBATION,
            "it is hidden from all statements until " + due.truncatedTo(ChronoUnit.SECONDS));
    return begun.get(0);
  }

  /** Ends a probation. The statements get the index back first, since its comment needs a lock. */
  public void show(Drop drop, Drop.State state, String why) {
    if (job.isDryRun()) {
      store.update(drop, state, why);
    } else {
      job.journal().step(drop.planned(), "show", why);
      job.inOneTransaction(
          () -> {
            unhide(drop);
            store.update(drop, state, why);
          });
      restoreComments(List.of(drop));
    }
    if (state == Drop.State.RESTORED) {
      job.journal().tell(drop.planned(), state, why);
    } else {
      job.journal().warn(drop.planned(), Journal.KEPT, why, null);
    }
  }

  /** Records that an index stays, although it was never hidden. */
  void keep(PlannedDrop planned, IndexDefinition definition, String why) {
    store.remember(
        store.begin(
            planned,
            definition,
            Drop.State.NEEDED,
            Json.object().put("detail", why).put("ended_at", job.builds().now().toString())));
    job.journal().warn(planned, Journal.KEPT, why, null);
  }

  void dropAtOnce(PlannedDrop planned, BuiltIndex index, IndexDefinition definition) {
    Drop drop = store.begin(planned, definition, Drop.State.DROPPING, Json.object());
    store.remember(drop);
    drop(drop, index);
  }

  /**
   * Its definition is stored by now. A drop that is put off before it has begun leaves the index as
   * it was.
   */
  void drop(Drop drop, BuiltIndex index) {
    if (!store.claim(drop)) {
      job.journal().warn(drop.planned(), Journal.KEPT, drop.detail(), null);
      return;
    }
    try {
      job.retry()
          .with(
              index.name(),
              job::objection,
              () -> {
                if (find(List.of(drop)).values().stream()
                    .anyMatch(found -> found.integer("oid") == index.oid())) {
                  job.dropper().dropWhole(standIn(drop.id(), drop.planned(), index));
                }
              });
    } catch (AmazeException failure) {
      String why = "it should be dropped, but " + failure.throwIfFatal().withoutValues();
      job.journal()
          .warn(
              drop.planned(),
              DropReason.PUT_OFF,
              why,
              "Repeat CALL amaze_apply(" + drop.planned().runId() + ").");
    }
    settle(drop, Optional.ofNullable(find(List.of(drop)).get(drop.id())));
  }

  /** Brings amaze.drops and the catalog to agree. It drops nothing, so a tuning run may call it. */
  void reconcile() {
    List<Drop> open = store.in(Drop.State.HIDDEN, Drop.State.DROPPING, Drop.State.RESTORING);
    Map<Long, Row> found = find(open);
    for (Drop drop : open) {
      Optional<Row> index = Optional.ofNullable(found.get(drop.id()));
      if (drop.is(Drop.State.RESTORING)) {
        new IndexRestorer(job).finishIfBuilt(drop);
      } else {
        settle(drop, index);
      }
    }
    keepShown();
    restoreComments(store.in(Drop.State.NEEDED, Drop.State.KEPT, Drop.State.RESTORED));
  }

  /** The classes that time calls and drop indexes take amaze's own. This stands for one there. */
  static ManagedIndex standIn(long id, PlannedDrop planned, BuiltIndex index) {
    ObjectNode build =
        Json.object()
            .put("build_id", id)
            .put("run_id", planned.runId())
            .put("table_name", index.table())
            .put("index_name", index.name())
            .put("ddl", index.definition());
    Map<String, String> facts =
        Map.of(
            "oid",
            Long.toString(index.oid()),
            "oids",
            index.oids().toString(),
            "names",
            Json.array(index.names()).toString(),
            "quoted",
            Quoting.forRegclass(index.sql()),
            "table_oid",
            Long.toString(index.tableOid()),
            "partitioned",
            Boolean.toString(index.isPartitioned()));
    return new ManagedIndex(new Build(build), new Row(facts), Set.of());
  }

  private Map<Long, Row> find(List<Drop> drops) {
    return new HiddenDrops(job.session()).indexes(drops);
  }

  /** Each whose row in amaze.hidings somebody has deleted has had no probation since, and stays. */
  private void keepShown() {
    HiddenDrops hidden = new HiddenDrops(job.session());
    if (!store.in(Drop.State.HIDDEN).isEmpty()
        && HiddenStatements.mayRead(job.session(), "hidings")) {
      Set<Long> inEffect = hidden.inEffect();
      // The watcher deletes a row too, and has then given the drop its state.
      Set<Long> open = hidden.all().stream().map(Drop::id).collect(Collectors.toSet());
      store.in(Drop.State.HIDDEN).stream()
          .filter(drop -> open.contains(drop.id()) && !inEffect.contains(drop.id()))
          .forEach(
              drop -> show(drop, Drop.State.KEPT, "its row in amaze.hidings has been deleted"));
    }
  }

  private void settle(Drop drop, Optional<Row> index) {
    boolean dropping = drop.is(Drop.State.DROPPING);
    if (index.isEmpty()) {
      unhide(drop);
      store.update(drop, Drop.State.DROPPED, dropping ? "" : "it was dropped outside amaze");
      job.journal()
          .tell(
              drop.planned(),
              DROPPED,
              dropping ? "that frees " + drop.planned().size() : drop.detail());
    } else if (dropping && !index.get().isTrue("valid")) {
      String call = "CALL amaze_%s(" + drop.planned().runId() + ")";
      job.events()
          .warning(
              "the drop of "
                  + index.get().text("quoted")
                  + " has not ended, and the index is invalid",
              call.formatted("apply")
                  + " ends it, and "
                  + call.formatted("revert")
                  + " builds the index again.");
    } else if (!index.get().isTrue("marked")) {
      if (drop.row().hasNonNull("comment")) {
        show(drop, Drop.State.KEPT, "its comment has been changed");
      } else {
        store.update(drop, Drop.State.KEPT, "its drop did not begin");
      }
    } else if (!Sampler.isPreloaded(job.session())) {
      show(drop, Drop.State.KEPT, "amaze is no longer preloaded, which has ended its probation");
    } else if (dropping) {
      store.update(drop, Drop.State.HIDDEN, "");
    }
  }

  private void unhide(Drop drop) {
    if (drop.row().hasNonNull("comment")
        && job.session().isSuperuser()
        && HiddenStatements.mayRead(job.session(), "hidings")) {
      database.change("DELETE FROM amaze.hidings WHERE build_id = ?::bigint", drop.id());
    }
  }

  /** What a lock or a crash prevents, the next call does. */
  private void restoreComments(List<Drop> drops) {
    Map<Long, Row> found =
        find(drops.stream().filter(drop -> drop.row().hasNonNull("comment")).toList());
    for (Drop drop : drops) {
      Row index = found.get(drop.id());
      if (index != null && index.isTrue("marked")) {
        try {
          database.command(
              IndexDefinition.commentOn(index.text("quoted"), drop.definition().comment()));
        } catch (AmazeException failure) {
          job.events()
              .warning(
                  "could not restore the comment of "
                      + index.text("quoted")
                      + ": "
                      + failure.throwIfFatal().withoutValues(),
                  "The next amaze_apply, amaze_verify or amaze_tune tries again.");
        }
      }
    }
  }

  private void inOneTransaction(PlannedDrop planned, Runnable changes) {
    job.retry().with(planned.name(), job::objection, () -> job.inOneTransaction(changes));
  }
}
