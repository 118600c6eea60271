package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.host.AmazeException;
import amaze.host.Events;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Drops amaze's indexes, and the parts of unfinished ones. Nothing else in amaze drops anything.
 */
public final class Dropper {
  private final Database database;
  private final Ledger ledger;
  private final Journal journal;
  private final DdlSession ddl;
  private final Patience patience;
  private final Events events;
  private final Servers servers;
  private final StandbyQueries standbyQueries;
  private final Deactivation deactivation;
  private final Set<Build> warned = new HashSet<>();
  private final boolean dryRun;

  Dropper(Works works, DdlSession ddl) {
    this.database = works.session().database();
    this.ledger = works.ledger();
    this.journal = works.journal();
    this.ddl = ddl;
    this.patience = works.patience();
    this.events = works.events();
    this.servers = works.servers();
    this.standbyQueries = new StandbyQueries(database, servers, works.care(), events);
    this.deactivation = new Deactivation(works.session(), ddl);
    this.dryRun = works.care().dryRun();
  }

  /**
   * A drop that must be put off stays decided, and the next call finishes it. An index that has
   * harmed the primary is left to the DBA if a replica may gain from it.
   */
  public void drop(Build build, Fate fate, String why) {
    if (fate == Fate.REVERTED && build.has(Verdict.HARMED) && mayHelpReplica(build)) {
      journal.warn(
          Journal.Subject.of(build),
          Verdict.HARMED.toString(),
          why + ", but it stays, because amaze cannot measure what it saves on a replica",
          "CALL amaze_revert(" + build.runId() + ") drops the indexes of its run. " + Servers.HINT);
      return;
    }
    ledger.decide(build, Build.State.DROPPING, fate, why);
    finish(build);
  }

  void finish(Build build) {
    Journal.Subject subject = Journal.Subject.of(build);
    try {
      if (!dryRun) {
        dropParts(build);
        patience.with(
            build.name(), Optional::empty, () -> ledger.find(build).ifPresent(this::dropWhole));
      }
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      journal.warn(
          subject,
          Fate.PUT_OFF.toString(),
          "it is to be dropped (" + build.detail() + "), but " + failure.message(),
          "The next apply, revert or night drops it.");
      return;
    }
    if (build.has(Fate.HANDED_OVER)) {
      return;
    }
    ledger.update(build, Ledger.in(Build.State.GONE).put("ended_at", ledger.now().toString()));
    if (Stream.of(Fate.REVERTED, Fate.TOO_LARGE, Fate.FAILED, Fate.PUT_OFF).anyMatch(build::has)) {
      journal.warn(subject, build.fate(), build.detail(), null);
    } else {
      journal.tell(subject, build.fate(), build.detail());
    }
  }

  /** From now on it is the DBA's. */
  void handOver(Build build, String why) {
    ledger.decide(build, Build.State.GONE, Fate.HANDED_OVER, why);
    journal.tell(
        Journal.Subject.of(build),
        Fate.HANDED_OVER.toString(),
        why + ", so amaze will never drop it");
  }

  /** Each index that a build has made, and not yet given its name. */
  List<Row> parts(Build build) {
    return database.query(Resources.sql(Dropper.class, "parts.sql"), build.workName());
  }

  void dropParts(Build build) {
    parts(build)
        .forEach(part -> patience.with(build.name(), Optional::empty, () -> dropPart(build, part)));
  }

  /** What a REINDEX CONCURRENTLY has left behind. */
  void dropCopies(Owned index) {
    database
        .query(Resources.sql(Dropper.class, "reindex-leftovers.sql"), index.oids())
        .forEach(
            copy ->
                patience.with(
                    index.build().name(), Optional::empty, () -> dropPart(index.build(), copy)));
  }

  void dropPart(Build build, Row part) {
    dropConcurrently(build, part.text("quoted"));
  }

  /** REINDEX CONCURRENTLY, which ends in a drop. {@link #dropCopies} must follow. */
  void reindex(Owned index, Supplier<Optional<AmazeException>> objection) {
    Build build = index.build();
    String command = "REINDEX INDEX CONCURRENTLY ";
    String phase = "rebuilding " + build.name();
    warnOfUnreported(build);
    journal.step(build, "rebuild", command + index.sql());
    if (standbyQueries.areReported() && deactivation.isPossible()) {
      for (Row leaf : leaves(index.sql())) {
        deactivation.run(
            leaf.text("quoted_table"), command + leaf.text("quoted"), phase, objection);
      }
    } else {
      standbyQueries.awaitIdle(build.name());
      ddl.concurrently(command + index.sql(), phase, objection);
    }
  }

  private boolean mayHelpReplica(Build build) {
    return !servers.replicas().isEmpty()
        && database
            .query(
                Resources.sql(Dropper.class, "gains-elsewhere.sql"),
                Ledger.gains(build.gains()),
                build.id())
            .stream()
            .anyMatch(row -> row.isTrue("possible"));
  }

  private void dropWhole(Owned index) {
    if (index.need().isPresent()) {
      handOver(index.build(), index.need().get());
    } else if (index.isPartitioned()) {
      // PostgreSQL cannot drop these concurrently.
      String sql = "DROP INDEX " + index.sql();
      warnOfUnreported(index.build());
      standbyQueries.awaitIdle(index.build().name());
      journal.step(index.build(), "drop", sql);
      ddl.briefly(index.build().table(), List.of(sql), index.oids().size(), "");
    } else {
      dropConcurrently(index.build(), index.sql());
    }
  }

  private void dropConcurrently(Build build, String quoted) {
    String sql = "DROP INDEX CONCURRENTLY IF EXISTS " + quoted;
    warnOfUnreported(build);
    if (standbyQueries.areReported()) {
      leaves(quoted).forEach(index -> outlastStandbyQueries(build, index, sql));
    }
    journal.step(build, "drop", sql);
    ddl.unstoppably(sql, "dropping " + build.name());
  }

  private void outlastStandbyQueries(Build build, Row index, String drop) {
    if (index.isTrue("live")) {
      if (!deactivation.isPossible()) {
        standbyQueries.awaitIdle(build.name());
        return;
      }
      // A drop that a long query puts off leaves the index as it was, unless it must not be used.
      if (index.isTrue("valid") && !build.has(Fate.UNSAFE) && !build.has(Fate.TAKEN_BACK)) {
        standbyQueries.awaitLong(build.name());
      }
      journal.step(build, "deactivate", drop);
      deactivation.run(
          index.text("quoted_table"), drop, "dropping " + build.name(), Optional::empty);
    }
    standbyQueries.awaitRunning(build.name());
  }

  private void warnOfUnreported(Build build) {
    Collection<String> replicas = standbyQueries.unreported();
    if (!replicas.isEmpty() && warned.add(build)) {
      String risk =
          "may cancel a long query on a replica that sends no feedback ("
              + Phrases.some(replicas, 3)
              + ")";
      journal.step(build, "warn", "the drop " + risk);
      events.warning(
          "dropping " + build.name() + " on " + build.table() + " " + risk,
          "With hot_standby_feedback = on there, amaze waits for such queries.");
    }
  }

  private List<Row> leaves(String quoted) {
    return database.query(Resources.sql(Dropper.class, "leaves.sql"), quoted);
  }
}
