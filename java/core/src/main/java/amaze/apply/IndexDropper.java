package amaze.apply;

import amaze.catalog.Parts;
import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Drops amaze's indexes, and the parts of unfinished ones. {@link UserIndexDropper} drops other
 * indexes through it, and nothing else in amaze drops anything.
 */
public final class IndexDropper {
  private static final String DROP = "DROP INDEX CONCURRENTLY IF EXISTS ";

  private final Database database;
  private final BuildStore buildStore;
  private final Journal journal;
  private final HiddenIndexes hidden;
  private final DdlSession ddl;
  private final RetryPolicy retry;
  private final EventListener events;
  private final StandbyQueries standbyQueries;
  private final Deactivation deactivation;
  private final Set<Build> warned = new HashSet<>();
  private final boolean dryRun;

  /** Dead indexes that no query on a standby can have locked any more. */
  private final Set<String> outlasted = new HashSet<>();

  IndexDropper(DdlJob job, DdlSession ddl) {
    this.database = job.database();
    this.buildStore = job.builds();
    this.journal = job.journal();
    this.hidden = new HiddenIndexes(job.session());
    this.ddl = ddl;
    this.retry = job.retry();
    this.events = job.events();
    this.standbyQueries = new StandbyQueries(database, job.servers(), job.options(), events);
    this.deactivation = new Deactivation(job.session(), ddl);
    this.dryRun = job.isDryRun();
  }

  /** A drop that must be put off stays decided, and the next call finishes it. */
  public void drop(Build build, DropReason dropReason, String why) {
    buildStore.decide(build, Build.State.DROPPING, dropReason, why);
    finish(build);
  }

  /** The same for several, which share their waits for standbys. */
  public void drop(List<Build> builds, DropReason dropReason, Function<Build, String> why) {
    if (canShareWaits(builds)) {
      builds.forEach(
          build -> buildStore.decide(build, Build.State.DROPPING, dropReason, why.apply(build)));
      shareWaits(builds);
      builds.forEach(this::finish);
    } else {
      builds.forEach(build -> drop(build, dropReason, why.apply(build)));
    }
  }

  private boolean canShareWaits(List<Build> builds) {
    return !dryRun
        && builds.size() > 1
        && standbyQueries.areReported()
        && deactivation.isPossible();
  }

  /**
   * A wait for a standby lasts until its next report, so this deactivates all of these decided
   * drops and then waits once. {@link #finish} repeats a step that fails here, and tells of it.
   */
  void shareWaits(List<Build> builds) {
    if (!canShareWaits(builds)
        || (builds.stream().anyMatch(IndexDropper::mayStayInUse)
            && !succeeds(() -> standbyQueries.awaitLong(builds.get(0).name())))) {
      return;
    }
    List<String> dead = new ArrayList<>();
    for (Build build : builds) {
      buildStore
          .find(build)
          .filter(index -> !events.stop().isRequested())
          .filter(index -> index.need().isEmpty() && !index.isPartitioned())
          .filter(
              index -> succeeds(() -> leaves(index.sql()).forEach(leaf -> deactivate(build, leaf))))
          .ifPresent(index -> dead.add(index.sql()));
    }
    if (!dead.isEmpty() && succeeds(() -> standbyQueries.awaitRunning(builds.get(0).name()))) {
      outlasted.addAll(dead);
    }
  }

  private static boolean succeeds(Runnable step) {
    return AmazeException.attempt(
            () -> {
              step.run();
              return true;
            })
        .isPresent();
  }

  void finish(Build build) {
    try {
      if (!dryRun) {
        dropParts(build);
        retry.with(
            build.name(), Optional::empty, () -> buildStore.find(build).ifPresent(this::dropWhole));
      }
    } catch (AmazeException failure) {
      String why = "), but " + failure.throwIfFatal().withoutValues();
      String hint = "The next amaze_apply, amaze_revert or amaze_tune drops it.";
      journal.warn(
          build, DropReason.PUT_OFF, "it should be dropped (" + build.detail() + why, hint);
      return;
    }
    if (build.has(DropReason.HANDED_OVER)) {
      return;
    }
    buildStore.update(
        build, BuildStore.in(Build.State.GONE).put("ended_at", buildStore.now().toString()));
    if (build.has(
        DropReason.REVERTED, DropReason.TOO_LARGE, DropReason.FAILED, DropReason.PUT_OFF)) {
      journal.warn(build, build.dropReason(), build.detail(), null);
    } else {
      journal.tell(build, build.dropReason(), build.detail());
    }
  }

  /** From now on it is the DBA's. It stays hidden from the statements that it slows down. */
  void handOver(Build build, String why) {
    for (String risk : hidden.endingWithHandOver(build)) {
      journal.warn(build, "exposed", risk, "Drop the index if it slows a statement down.");
    }
    buildStore.decide(build, Build.State.GONE, DropReason.HANDED_OVER, why);
    journal.tell(build, DropReason.HANDED_OVER, why + ", so amaze will never drop it");
  }

  /** Each index that a build has made, and not yet given its name. */
  List<Row> parts(Build build) {
    List<Row> parts =
        database.query(Resources.sql(IndexDropper.class, "parts.sql"), build.workName());
    return Parts.complete(database, parts, PartIndexes::unfinished);
  }

  void dropParts(Build build) {
    dropEach(build, parts(build));
  }

  /** What a REINDEX CONCURRENTLY has left behind. */
  void dropCopies(ManagedIndex index) {
    String sql = Resources.sql(IndexDropper.class, "reindex-leftovers.sql");
    dropEach(index.build(), database.query(sql, index.oids()));
  }

  private void dropEach(Build build, List<Row> parts) {
    parts.forEach(part -> retry.with(build.name(), Optional::empty, () -> dropPart(build, part)));
  }

  void dropPart(Build build, Row part) {
    dropConcurrently(build, part.text("quoted"));
  }

  /** REINDEX CONCURRENTLY, which ends in a drop. {@link #dropCopies} must follow. */
  void reindex(ManagedIndex index, Supplier<Optional<AmazeException>> objection) {
    Build build = index.build();
    String command = "REINDEX INDEX CONCURRENTLY ";
    String phase = "rebuilding " + build.name();
    warnOfUnreported(build);
    journal.step(build, "rebuild", command + index.sql());
    if (standbyQueries.areReported() && deactivation.isPossible()) {
      for (Row leaf : index.rebuiltAs().stream().flatMap(sql -> leaves(sql).stream()).toList()) {
        deactivation.run(
            leaf.text("quoted_table"), command + leaf.text("quoted"), phase, objection);
      }
    } else {
      standbyQueries.awaitIdle(build.name());
      index.rebuiltAs().forEach(sql -> ddl.concurrently(command + sql, phase, objection));
    }
  }

  void dropWhole(ManagedIndex index) {
    if (index.need().isPresent()) {
      handOver(index.build(), index.need().get());
    } else if (index.isPartitioned()) {
      // PostgreSQL cannot drop these concurrently.
      String sql = "DROP INDEX " + index.sql();
      warnOfUnreported(index.build());
      standbyQueries.awaitIdle(index.build().name());
      journal.step(index.build(), "drop", sql);
      ddl.briefly(index.build().table(), List.of(sql), index.relations(), "");
    } else {
      dropConcurrently(index.build(), index.sql());
    }
  }

  private void dropConcurrently(Build build, String quoted) {
    String sql = DROP + quoted;
    warnOfUnreported(build);
    boolean waited = outlasted.remove(quoted);
    if (standbyQueries.areReported()) {
      leaves(quoted).stream()
          .filter(index -> !waited || index.isTrue("live"))
          .forEach(index -> outlastStandbyQueries(build, index));
    }
    journal.step(build, "drop", sql);
    ddl.unstoppably(sql, "dropping " + build.name());
  }

  private void outlastStandbyQueries(Build build, Row index) {
    if (index.isTrue("live")) {
      if (!deactivation.isPossible()) {
        standbyQueries.awaitIdle(build.name());
        return;
      }
      if (index.isTrue("valid") && mayStayInUse(build)) {
        standbyQueries.awaitLong(build.name());
      }
      deactivate(build, index);
    }
    standbyQueries.awaitRunning(build.name());
  }

  /** A drop that a long query puts off leaves the index as it was, unless it must not be used. */
  private static boolean mayStayInUse(Build build) {
    return !build.has(DropReason.UNSAFE, DropReason.TAKEN_BACK);
  }

  private void deactivate(Build build, Row index) {
    if (index.isTrue("live")) {
      String drop = DROP + index.text("quoted");
      journal.step(build, "deactivate", drop);
      deactivation.run(
          index.text("quoted_table"), drop, "dropping " + build.name(), Optional::empty);
    }
  }

  private void warnOfUnreported(Build build) {
    Collection<String> replicas = standbyQueries.unreported();
    if (!replicas.isEmpty() && warned.add(build)) {
      String names = Phrases.some(replicas, 3);
      String risk = "may cancel a long query on a replica that sends no feedback (" + names + ")";
      journal.step(build, "warn", "the drop " + risk);
      events.warning(
          "dropping " + build.name() + " on " + build.table() + " " + risk,
          "With hot_standby_feedback = on there, amaze waits for such queries.");
    }
  }

  private List<Row> leaves(String quoted) {
    return database.query(Resources.sql(IndexDropper.class, "leaves.sql"), quoted);
  }
}
