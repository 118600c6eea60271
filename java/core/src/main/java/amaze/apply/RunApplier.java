package amaze.apply;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Row;
import amaze.history.History;
import amaze.history.TableFingerprint;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.index.hazard.Approval;
import amaze.index.hazard.Hazard;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.trial.IndexTrial;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the rows of a run, one at a time, as far as they still hold. */
public final class RunApplier {
  private final DdlJob job;
  private final DatabaseContext server;
  private final Approvals approvals;
  private final long runId;
  private final String command;
  private final List<RunRow> rows;
  private final PredictedGains gains;
  private final List<PlannedDrop> drops;

  public RunApplier(
      DdlJob job, DatabaseContext server, Approvals approvals, History history, long runId) {
    this.job = job;
    this.server = server;
    this.approvals = approvals;
    this.runId = runId;
    this.command = history.run(Optional.of(runId)).path("command").asText();
    this.rows =
        Stream.of(History.Part.INDEXES, History.Part.HELD)
            .flatMap(part -> history.read(part, Optional.of(runId)).stream())
            .map(RunRow::of)
            .toList();
    this.drops = command.equals("redesign") ? PlannedDrop.ofRun(history, runId) : List.of();
    this.gains =
        new PredictedGains(
            job.statementStore(),
            history.read(History.Part.STATEMENTS, Optional.of(runId)),
            rows.stream().map(RunRow::name).collect(Collectors.toSet()));
  }

  /**
   * Builds all rows, or those of some names. To name a row approves its hazards.
   *
   * @param room what the budget has left, asked before each build
   */
  public void run(Optional<List<String>> chosen, Supplier<Bytes> room) {
    List<RunRow> wanted = pick(chosen);
    wanted.forEach(this::requireOwner);
    warnOfUnnamedNeeds(wanted);
    Set<String> missing = new HashSet<>();
    for (List<RunRow> group :
        IndexGroups.of(wanted, !command.equals("evaluate") && !command.equals("redesign"))) {
      boolean several = group.size() > 1;
      Predicate<RunRow> build =
          row -> {
            String number = ", index " + (wanted.indexOf(row) + 1) + " of " + wanted.size();
            String place = wanted.size() == 1 ? "" : number;
            return persist(row, () -> apply(row, chosen.isPresent(), several, room.get(), place));
          };
      boolean whole =
          several
              ? job.events().stop().shielding(() -> buildTogether(group, missing, build))
              : buildInTurn(group, missing, build);
      if (!whole) {
        group.forEach(row -> missing.add(row.name()));
      }
    }
  }

  /** After a failure that ends the call, the next call takes the group back. */
  private boolean buildTogether(List<RunRow> group, Set<String> missing, Predicate<RunRow> build) {
    try {
      if (buildInTurn(group, missing, build)) {
        IndexGroups.markWhole(job);
        return true;
      }
    } catch (AmazeException failure) {
      if (failure.is(SqlState.CANCELED)) {
        IndexGroups.takeBack(job);
      }
      throw failure;
    }
    IndexGroups.takeBack(job);
    return false;
  }

  private boolean buildInTurn(List<RunRow> group, Set<String> missing, Predicate<RunRow> build) {
    boolean whole = group.stream().allMatch(row -> Collections.disjoint(missing, row.needs()));
    for (RunRow row : group) {
      whole = whole ? build.test(row) : skip(row, IndexGroups.INCOMPLETE);
    }
    return whole;
  }

  private void warnOfUnnamedNeeds(List<RunRow> wanted) {
    Set<String> there = new HashSet<>();
    wanted.forEach(row -> there.add(row.name()));
    job.builds().present().forEach(build -> there.add(build.name()));
    for (RunRow row : wanted) {
      List<String> lacking = row.needs().stream().filter(name -> !there.contains(name)).toList();
      if (!lacking.isEmpty()) {
        job.events()
            .warning(
                row.name() + " can make the workload slower without " + Phrases.some(lacking, 5),
                "Name those in the option \"indexes\" too.");
      }
    }
  }

  private List<RunRow> pick(Optional<List<String>> chosen) {
    List<String> names = rows.stream().map(RunRow::name).toList();
    for (String name : chosen.orElse(List.of())) {
      if (!names.contains(name)) {
        throw AmazeException.invalid(
            "run " + runId + " has no index " + Phrases.quoted(name),
            names.isEmpty() ? "It advised none." : "It has " + Phrases.some(names, 10) + ".");
      }
    }
    return rows.stream().filter(row -> chosen.orElse(names).contains(row.name())).toList();
  }

  private void requireOwner(RunRow row) {
    String sql =
        "SELECT pg_get_userbyid(relowner) AS owner FROM pg_class WHERE oid = to_regclass(?)";
    String hint =
        "Recommend and apply as %s, or name the indexes of your own tables in the option \"indexes\".";
    for (Row table : job.database().query(sql, Quoting.forRegclass(row.table()))) {
      job.session().requireOwner(row.table(), table.text("owner"), hint);
    }
  }

  /** Even reading a table's definition waits for a session that has locked it. */
  private boolean persist(RunRow row, BooleanSupplier attempt) {
    AtomicBoolean there = new AtomicBoolean();
    try {
      job.retry().with(row.name(), job::objection, () -> there.set(attempt.getAsBoolean()));
    } catch (AmazeException failure) {
      if (!failure.is(SqlState.PUT_OFF)) {
        throw failure;
      }
      job.journal().warn(row, DropReason.PUT_OFF, failure.message(), null);
    }
    return there.get();
  }

  /** Says whether the index, or one that does its job, is there afterwards. */
  private boolean apply(RunRow row, boolean byName, boolean inGroup, Bytes room, String place) {
    BuildRequest request;
    try {
      // With nothing remembered, since the last build may have taken hours.
      DatabaseContext now = approvals.addTo(server);
      CreateIndex statement = CreateIndex.parse(row.ddl(), now.catalog()::namedOrPartition);
      List<Hazard> hazards = now.hazards().unapproved(statement.index());
      if (byName) {
        String role = job.session().caller().role();
        hazards.forEach(
            hazard -> approvals.add(Approval.of(role, statement.index().table(), hazard)));
      }
      if (builds(row).anyMatch(Build::isLive)) {
        examine(row, now);
        if (!job.options().trial().prove().orElse(true) && !job.isDryRun()) {
          builds(row)
              .filter(build -> build.isLive() && build.awaitsTrial())
              .forEach(new TrialRunner(job)::showUntried);
        }
        return skipAsPresent(row, "it is built already");
      }
      Optional<String> twin = twin(statement);
      if (twin.isPresent()) {
        return skipAsPresent(row, "the index " + twin.get() + " does this already");
      }
      if (!byName && !hazards.isEmpty() && command.equals("tune")) {
        return hold(row, hazards);
      }
      Optional<String> objection = objection(row, statement.index(), byName, room);
      if (objection.isPresent()) {
        return skip(row, objection.get());
      }
      if (!hazards.isEmpty()) {
        String warning = row.name() + " can change more than speed. " + Hazard.describe(hazards);
        job.events().warning(warning, Journal.revertHint(row));
      }

      ObjectNode columns = Json.object().put("awaits_group", inGroup);
      if (job.proves()
          && !job.isDryRun()
          && PartIndexes.whyNotHidden(statement.index().table()).isEmpty()) {
        // The planner must know of a unique index, which is built for its constraint anyway.
        columns.put(
            "trial", statement.unique() ? IndexTrial.Finding.UNTRIED.toString() : Build.PENDING);
      }
      // Then a hazard that a migration adds during the build counts as new, and the index is
      // dropped.
      if (command.equals("tune")) {
        columns.set("hazards", Json.array(Hazard.kinds(now.hazards().of(statement.index()))));
      }
      request = new BuildRequest(row, statement, gains.of(row.name()), columns);
    } catch (AmazeException failure) {
      if (failure.throwIfFatal().is(SqlState.LOCK_NOT_AVAILABLE)) {
        throw RetryPolicy.notNow("another session holds a lock on its table");
      }
      return skip(row, "the advice no longer holds: " + failure.withoutValues());
    }
    Index index = request.statement().index();
    String name =
        server.catalog().isTaken(index.table(), row.name())
            ? new IndexNames(server.catalog()::isTaken).next(index)
            : row.name();
    boolean built = job.builder().build(request, name, room, "building " + name + place);
    examine(row, approvals.addTo(server));
    return built;
  }

  private Stream<Build> builds(RunRow row) {
    return job.builds().all().stream()
        .filter(build -> build.runId() == runId && build.ddl().equals(row.ddl()));
  }

  private void examine(RunRow row, DatabaseContext now) {
    boolean droppable = !row.ddl().startsWith("CREATE UNIQUE");
    builds(row)
        .filter(Build::isLive)
        .forEach(build -> new HazardReview(job, now).examine(build, droppable));
  }

  private boolean hold(RunRow row, List<Hazard> hazards) {
    String saving = Phrases.percent(row.savingPercent().orElse(0.0) / 100);
    String why = "it would save " + saving + " of workload time, but needs approval. ";
    String hint = "Approve it with %s. The option \"approve\" takes a column or a kind of hazard.";
    job.journal()
        .tell(
            row,
            Journal.HELD,
            why + Hazard.describe(hazards),
            hint.formatted(Journal.call("amaze_apply", row)));
    return false;
  }

  /** Naming a row overrules what amaze has learned from earlier builds, and nothing else. */
  private Optional<String> objection(RunRow row, Index index, boolean byName, Bytes room) {
    Optional<String> change = TableFingerprint.change(row.tableState(), index.table());
    if (change.isPresent()) {
      return Optional.of("the table has changed since the run: " + change.get());
    }
    if (!byName && builds(row).anyMatch(build -> build.has(DropReason.TOO_LARGE))) {
      return Optional.of("it was too large for the budget");
    }
    if (!byName && job.proves() && builds(row).anyMatch(build -> build.has(DropReason.REJECTED))) {
      return Optional.of(
          "it has failed its trial. Name it in the option \"indexes\" to try it again");
    }
    Optional<Build> harmful = IndexBlocklist.of(job.builds()).forHarm().against(index);
    if (!byName && harmful.isPresent()) {
      return Optional.of(
          harmful.get().name()
              + " made the workload slower. Name this index in the option \"indexes\" to build it anyway");
    }
    Optional<String> untried = PartIndexes.whyNotHidden(index.table());
    if (untried.isPresent() && job.options().trial().prove().orElse(false)) {
      return Optional.of("the option prove asks for a trial, and " + untried.get());
    }
    if (row.size().exceeds(room)) {
      return Optional.of("it needs about " + row.size() + ", and the budget has " + room + " left");
    }
    String unsafe =
        "reading its constant of type %s could run a user's code with amaze's rights. Build it by hand";
    return UnsafeConstantCheck.unsafeType(server, index).map(unsafe::formatted);
  }

  private Optional<String> twin(CreateIndex statement) {
    Table table = statement.index().table();
    return server.existingIndexes().of(table).entrySet().stream()
        .filter(
            built -> drops.stream().noneMatch(drop -> drop.isAbout(table.sql(), built.getKey())))
        .filter(
            built ->
                statement.unique()
                    ? table.indexes().getOrDefault(built.getKey(), "").startsWith("CREATE UNIQUE")
                        && IndexDefinitionComparator.areAlike(built.getValue(), statement.index())
                    : built.getValue().covers(statement.index())
                        || IndexDefinitionComparator.areAlike(built.getValue(), statement.index()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private boolean skipAsPresent(RunRow row, String why) {
    skip(row, why);
    return true;
  }

  private boolean skip(RunRow row, String why) {
    job.journal().tell(row, Journal.SKIPPED, why);
    return false;
  }
}
