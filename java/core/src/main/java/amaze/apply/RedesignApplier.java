package amaze.apply;

import amaze.catalog.Bytes;
import amaze.history.History;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.StatsAge;
import amaze.spi.AmazeException;
import amaze.sql.StatementLabel;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a run of amaze_redesign: it builds, and then drops what may still go. Where amaze is
 * preloaded, an index is first tried and then hidden for a probation, after which a call for the
 * same run drops it. Nothing else in amaze drops an index that it has not built.
 */
public final class RedesignApplier {
  public static final String MAX_SLOWDOWN = "max_slowdown_pct";
  public static final String MIN_AGE = "min_age";
  public static final String PROBATION = "probation";

  /** The detail of a build that has become its table owner's. */
  static final String STANDS_IN = "it stands in for an index that a redesign takes away";

  private static final double USUAL_SLOWDOWN_PERCENT = 20;
  private static final Duration USUAL_PROBATION = Duration.ofDays(7);

  /** After so long, the statements that a run knew are too old a reason to drop an index. */
  private static final Duration ADVICE_HOLDS = Duration.ofDays(30);

  /** Looks at the application's statements while indexes are hidden. */
  public interface Watch {
    /** What the next calls are compared with. */
    ObjectNode counters();

    /** For indexes that were hidden just now. It returns by the end of their probation. */
    void follow(Duration probation);
  }

  private final DdlJob job;
  private final DatabaseContext server;
  private final History history;
  private final long runId;
  private final ObjectNode run;
  private final UserIndexDropper dropper;
  private final double maxSlowdown;

  public RedesignApplier(DdlJob job, DatabaseContext server, History history, long runId) {
    this.job = job;
    this.server = server;
    this.history = history;
    this.runId = runId;
    this.run = history.run(Optional.of(runId));
    this.maxSlowdown = maxSlowdown(new Arguments(run.path("arguments").path("options")));
    this.dropper = new UserIndexDropper(job);
  }

  /** As a share, from the options of amaze_redesign. */
  public static double maxSlowdown(Arguments options) {
    return options.number(MAX_SLOWDOWN, 0, Integer.MAX_VALUE).orElse(USUAL_SLOWDOWN_PERCENT) / 100;
  }

  /** From the options of amaze_apply. None if it is turned off. */
  public static Optional<Duration> probation(Arguments options) {
    return options.json().path(PROBATION).isBoolean()
        ? Optional.of(USUAL_PROBATION).filter(any -> options.flag(PROBATION))
        : Optional.of(options.duration(PROBATION).orElse(USUAL_PROBATION));
  }

  /** A run of amaze_evaluate only asks what a drop would do. */
  public static void skipDrops(DdlJob job, History history, long runId) {
    PlannedDrop.ofRun(history, runId)
        .forEach(
            drop ->
                job.journal()
                    .tell(
                        drop,
                        Journal.SKIPPED,
                        "amaze_apply drops an index only for a run of amaze_redesign"));
  }

  /** All rows, or those of some names. */
  public void run(
      Optional<List<String>> chosen,
      Approvals approvals,
      Optional<Duration> probation,
      Watch watch) {
    List<PlannedDrop> all = PlannedDrop.ofRun(history, runId);
    List<PlannedDrop> wanted =
        all.stream()
            .filter(drop -> chosen.map(names -> names.contains(drop.name())).orElse(true))
            .toList();
    wanted.stream().map(PlannedDrop::table).distinct().forEach(job::requireOwner);
    Set<String> dropNames = all.stream().map(PlannedDrop::name).collect(Collectors.toSet());
    new RunApplier(job, server, approvals, history, runId)
        .run(
            chosen.map(names -> names.stream().filter(name -> !dropNames.contains(name)).toList()),
            room());

    List<PlannedDrop> fresh = fresh(wanted, chosen.isPresent());
    try {
      fresh = tried(fresh);
    } catch (AmazeException failure) {
      String why = "its trial did not end, because " + failure.throwIfFatal().withoutValues();
      fresh.forEach(drop -> job.journal().warn(drop, DropReason.PUT_OFF, why, again()));
      return;
    }
    new TrialRunner(job).run();
    Optional<Duration> hiding =
        probation.filter(any -> new HiddenIndexes(job.session()).isAvailable());
    Instant began = job.builds().now();
    if (begin(fresh, hiding, watch)) {
      watch.follow(hiding.orElseThrow());
    }
    Set<List<String>> keys =
        wanted.stream().map(drop -> List.of(drop.table(), drop.name())).collect(Collectors.toSet());
    finish(
        job.drops().ofRun(runId).stream()
            .filter(drop -> keys.contains(List.of(drop.planned().table(), drop.planned().name())))
            .toList(),
        probation.isEmpty(),
        began);
  }

  /**
   * The budget holds after the drops. Where it cannot be met, each new index is still smaller than
   * what it replaces.
   */
  private Supplier<Bytes> room() {
    long staying =
        history.read(History.Part.EXISTING, Optional.of(runId)).stream()
            .filter(row -> row.path("action").asText().equals("keep"))
            .mapToLong(row -> row.path("size_bytes").asLong())
            .sum();
    long free = run.path("budget_bytes").asLong() - staying;
    long planned = run.path("size_bytes").asLong();
    Bytes room = new Bytes(free >= planned ? free : 2 * planned);
    return () -> room.minus(job.builds().sizeOf(build -> build.runId() == runId));
  }

  /** Those that no earlier call has begun with. Naming an index overrules its earlier probation. */
  private List<PlannedDrop> fresh(List<PlannedDrop> wanted, boolean byName) {
    Map<List<String>, Drop> latest = new HashMap<>();
    job.drops()
        .in(Drop.State.values())
        .forEach(drop -> latest.put(List.of(drop.planned().table(), drop.planned().name()), drop));
    boolean stale =
        OffsetDateTime.parse(run.path("finished_at").asText())
            .toInstant()
            .plus(ADVICE_HOLDS)
            .isBefore(job.began());
    List<PlannedDrop> fresh = new ArrayList<>();
    for (PlannedDrop drop : wanted) {
      Optional<Drop> earlier = Optional.ofNullable(latest.get(List.of(drop.table(), drop.name())));
      Optional<Drop> own = earlier.filter(its -> its.planned().runId() == runId);
      if (own.filter(Drop::isAway).isPresent()) {
        continue;
      }
      if (earlier.filter(its -> its.is(Drop.State.HIDDEN, Drop.State.DROPPING)).isPresent()) {
        skip(drop, "run " + earlier.get().planned().runId() + " is taking it away");
      } else if (!byName
          && own.filter(
                  its ->
                      its.is(Drop.State.NEEDED)
                          || (its.is(Drop.State.KEPT) && its.row().hasNonNull("comment")))
              .isPresent()) {
        String why = own.get().detail();
        skip(
            drop,
            (job.session().seesAllStatements() ? why : StatementLabel.withoutText(why))
                + ". Name it in the option \"indexes\" to try again");
      } else if (stale) {
        skip(
            drop,
            "the run is over "
                + Phrases.duration(ADVICE_HOLDS)
                + " old. Call amaze_redesign again");
      } else {
        fresh.add(drop);
      }
    }
    return fresh;
  }

  /**
   * Those that may still go after a trial, where there can be one. It shows the new indexes that
   * pass.
   */
  private List<PlannedDrop> tried(List<PlannedDrop> drops) {
    if (drops.isEmpty() || !job.proves() || job.isDryRun()) {
      return drops;
    }
    DropPreconditions now = new DropPreconditions(job, server.afresh(), drops, true);
    List<PlannedDrop> ready = drops.stream().filter(drop -> mayBegin(drop, now)).toList();
    Map<PlannedDrop, String> objections = new RedesignTrial(job, maxSlowdown).run(ready, now);
    Map<Long, IndexDefinition> definitions = definitions(List.copyOf(objections.keySet()), now);
    objections.forEach(
        (drop, why) ->
            Optional.ofNullable(definitions.get(now.index(drop).orElseThrow().oid()))
                .ifPresent(its -> dropper.keep(drop, its, why)));
    return ready.stream().filter(drop -> !objections.containsKey(drop)).toList();
  }

  /**
   * By default, an index that nothing has read stays hidden until a quarterly job has had its turn.
   */
  private Duration ofUnread(Duration probation) {
    if (!probation.equals(USUAL_PROBATION) || run.path("arguments").path("options").has(MIN_AGE)) {
      return probation;
    }
    Duration rest = StatsAge.LONG_ENOUGH.minus(new StatsAge(job.session()).age());
    return Collections.max(List.of(probation, rest));
  }

  /** Hides each index that may go, or drops it. Says whether it has hidden any. */
  private boolean begin(List<PlannedDrop> drops, Optional<Duration> probation, Watch watch) {
    if (drops.isEmpty()) {
      return false;
    }
    DropPreconditions now = new DropPreconditions(job, server.afresh(), drops, false);
    List<PlannedDrop> ready = drops.stream().filter(drop -> mayBegin(drop, now)).toList();
    Map<Long, IndexDefinition> definitions = definitions(ready, now);
    Map<Long, Build> owned =
        job.builds().owned().stream()
            .collect(Collectors.toMap(ManagedIndex::oid, ManagedIndex::build));
    long room = probation.isPresent() ? dropper.room() : 0;
    Optional<Duration> ofUnread =
        probation
            .filter(any -> ready.stream().anyMatch(PlannedDrop::isOnlyUnread))
            .map(this::ofUnread);
    List<Drop> hidden = new ArrayList<>();
    for (PlannedDrop planned : ready) {
      BuiltIndex index = now.index(planned).orElseThrow();
      IndexDefinition definition = definitions.get(index.oid());
      boolean hides = probation.isPresent() && UserIndexDropper.canBeHidden(index);
      if (job.isDryRun()) {
        job.journal()
            .tell(
                planned,
                hides ? UserIndexDropper.ON_PROBATION : UserIndexDropper.DROPPED,
                "it takes " + index.size());
      } else if (hides && hidden.size() >= room) {
        job.journal()
            .warn(planned, DropReason.PUT_OFF, "amaze hides as many indexes as it can", again());
      } else if (definition != null && !isStopped(planned)) {
        List<BuiltIndex> needs = now.needs(planned);
        needs.forEach(need -> handOver(owned.remove(need.oid()), STANDS_IN));
        handOver(owned.remove(index.oid()), "run " + runId + " takes it away");
        if (hides) {
          Duration hiddenFor = (planned.isOnlyUnread() ? ofUnread : probation).orElseThrow();
          ObjectNode counters =
              hidden.isEmpty()
                  ? Json.object().set("counters", watch.counters().put("max_slowdown", maxSlowdown))
                  : Json.object().put("counters_id", hidden.get(0).id());
          hidden.add(
              dropper.hide(
                  planned.needing(needs),
                  index,
                  definition,
                  job.builds().now().plus(hiddenFor),
                  counters));
        } else {
          dropper.dropAtOnce(planned.needing(needs), index, definition);
        }
      }
    }
    return !hidden.isEmpty();
  }

  /**
   * Drops those whose probation is over, and those of which an earlier call has left an invalid
   * index.
   */
  private void finish(List<Drop> drops, boolean early, Instant began) {
    Instant moment = job.builds().now();
    List<Drop> open =
        drops.stream()
            .filter(
                drop ->
                    drop.is(Drop.State.HIDDEN)
                        || (drop.is(Drop.State.DROPPING) && drop.started().isBefore(began)))
            .toList();
    List<Drop> due =
        open.stream()
            .filter(drop -> early || drop.is(Drop.State.DROPPING) || !drop.due().isAfter(moment))
            .toList();
    if (due.size() < open.size()) {
      Instant last = open.stream().map(Drop::due).max(Comparator.naturalOrder()).orElseThrow();
      job.events()
          .notice(
              Phrases.indexes(open.size() - due.size())
                  + " on probation until "
                  + last.truncatedTo(ChronoUnit.SECONDS),
              "To drop them, repeat CALL amaze_apply("
                  + runId
                  + ") then. Until then, call amaze_verify() or amaze_tune() regularly: they show an index again if a statement is slower.");
    }
    if (due.isEmpty()) {
      return;
    }
    DropPreconditions now = new DropPreconditions(job, server.afresh(), List.of(), false);
    due.stream()
        .filter(drop -> drop.is(Drop.State.HIDDEN) && !now.isLocked(drop.planned()))
        .forEach(
            drop ->
                now.objection(drop.planned())
                    .ifPresent(why -> dropper.show(drop, Drop.State.KEPT, why)));
    // Statements may have come since they were hidden.
    List<Drop> older =
        due.stream()
            .filter(
                drop ->
                    drop.is(Drop.State.HIDDEN)
                        && drop.started().isBefore(began)
                        && !now.isLocked(drop.planned()))
            .toList();
    if (job.proves() && !job.isDryRun()) {
      Map<PlannedDrop, String> objections =
          new RedesignTrial(job, maxSlowdown).run(older.stream().map(Drop::planned).toList(), now);
      older.forEach(
          drop ->
              Optional.ofNullable(objections.get(drop.planned()))
                  .ifPresent(why -> dropper.show(drop, Drop.State.NEEDED, why)));
    }
    for (Drop drop : due.stream().filter(Drop::isAway).toList()) {
      if (now.isLocked(drop.planned())) {
        job.journal()
            .warn(
                drop.planned(),
                DropReason.PUT_OFF,
                "another session holds a lock on its table",
                again());
      } else if (job.isDryRun()) {
        job.journal().tell(drop.planned(), UserIndexDropper.DROPPED, "its probation is over");
      } else {
        now.index(drop.planned()).ifPresent(index -> dropper.drop(drop, index));
      }
    }
  }

  private boolean mayBegin(PlannedDrop drop, DropPreconditions now) {
    if (now.isLocked(drop)) {
      job.journal()
          .warn(drop, DropReason.PUT_OFF, "another session holds a lock on its table", again());
      return false;
    }
    Optional<String> objection = now.objection(drop).or(() -> now.news(drop));
    objection.ifPresent(why -> skip(drop, why));
    return objection.isEmpty();
  }

  /** Outside the window an index is put off, and a cancel ends the call. */
  private boolean isStopped(PlannedDrop drop) {
    Optional<AmazeException> objection = job.objection();
    objection.ifPresent(
        failure ->
            job.journal()
                .warn(drop, DropReason.PUT_OFF, failure.throwIfFatal().message(), again()));
    return objection.isPresent();
  }

  /** No tuning run may retire or evict it from now on. */
  private void handOver(@Nullable Build build, String why) {
    if (build != null) {
      job.builds().decide(build, Build.State.GONE, DropReason.HANDED_OVER, why);
      job.journal().tell(build, DropReason.HANDED_OVER, why + ", so no tuning run drops it");
    }
  }

  private Map<Long, IndexDefinition> definitions(List<PlannedDrop> drops, DropPreconditions now) {
    return IndexDefinition.of(
        job.database(), drops.stream().map(drop -> now.index(drop).orElseThrow()).toList());
  }

  private void skip(PlannedDrop drop, String why) {
    job.journal().tell(drop, Journal.SKIPPED, "it is not dropped: " + why);
  }

  private String again() {
    return "Repeat CALL amaze_apply(" + runId + ").";
  }
}
