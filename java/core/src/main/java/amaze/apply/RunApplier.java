package amaze.apply;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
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
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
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
  private final List<ObjectNode> rows;
  private final PredictedGains gains;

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
            .toList();
    this.gains =
        new PredictedGains(
            job.trafficLog(),
            history.read(History.Part.STATEMENTS, Optional.of(runId)),
            rows.stream().map(RunApplier::name).collect(Collectors.toSet()));
  }

  /**
   * Builds all rows, or those of some names. To name a row approves its hazards.
   *
   * @param room what the budget has left, asked before each build
   */
  public void run(Optional<List<String>> chosen, Supplier<Bytes> room) {
    List<ObjectNode> wanted = pick(chosen);
    wanted.forEach(this::requireOwner);
    warnOfUnnamedNeeds(wanted);
    Set<String> missing = new HashSet<>();
    for (List<ObjectNode> group : IndexGroups.of(wanted, !command.equals("evaluate"))) {
      boolean several = group.size() > 1;
      Predicate<ObjectNode> build =
          row -> {
            String place =
                wanted.size() == 1
                    ? ""
                    : ", index " + (wanted.indexOf(row) + 1) + " of " + wanted.size();
            return persist(row, () -> apply(row, chosen.isPresent(), several, room.get(), place));
          };
      boolean whole =
          several
              ? job.events().stop().shielding(() -> buildTogether(group, missing, build))
              : buildInTurn(group, missing, build);
      if (!whole) {
        group.forEach(row -> missing.add(name(row)));
      }
    }
  }

  /** After a failure that ends the call, the next call takes the group back. */
  private boolean buildTogether(
      List<ObjectNode> group, Set<String> missing, Predicate<ObjectNode> build) {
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

  private boolean buildInTurn(
      List<ObjectNode> group, Set<String> missing, Predicate<ObjectNode> build) {
    boolean whole =
        group.stream()
            .allMatch(row -> Collections.disjoint(missing, Json.texts(row.path("needs"))));
    for (ObjectNode row : group) {
      whole =
          whole
              ? build.test(row)
              : skip(row, "it helps only together with an index that was not built");
    }
    return whole;
  }

  private void warnOfUnnamedNeeds(List<ObjectNode> wanted) {
    Set<String> there =
        Stream.concat(
                wanted.stream().map(RunApplier::name),
                job.ledger().present().stream().map(Build::name))
            .collect(Collectors.toSet());
    for (ObjectNode row : wanted) {
      List<String> lacking =
          Json.texts(row.path("needs")).stream().filter(name -> !there.contains(name)).toList();
      if (!lacking.isEmpty()) {
        job.events()
            .warning(
                name(row) + " can make the workload slower without " + Phrases.some(lacking, 5),
                "Name those in the option \"indexes\" too.");
      }
    }
  }

  private List<ObjectNode> pick(Optional<List<String>> chosen) {
    List<String> names = rows.stream().map(RunApplier::name).toList();
    for (String name : chosen.orElse(List.of())) {
      if (!names.contains(name)) {
        throw AmazeException.invalid(
            "run " + runId + " has no index " + Phrases.quoted(name),
            names.isEmpty() ? "It advised none." : "It has " + Phrases.some(names, 10) + ".");
      }
    }
    return rows.stream().filter(row -> chosen.orElse(names).contains(name(row))).toList();
  }

  private void requireOwner(ObjectNode row) {
    Optional<String> owner =
        job
            .session()
            .database()
            .query(
                "SELECT pg_get_userbyid(relowner) AS owner FROM pg_class WHERE oid = to_regclass(?)",
                Quoting.forRegclass(row.path("table_name").asText()))
            .stream()
            .findFirst()
            .map(found -> found.text("owner"));
    if (owner.isPresent() && !job.actsFor(owner.get())) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "must be owner of table " + row.path("table_name").asText(),
          "Recommend and apply as "
              + Quoting.name(owner.get())
              + ", or name the indexes of your own tables in the option \"indexes\".");
    }
  }

  /** Even reading a table's definition waits for a session that has locked it. */
  private boolean persist(ObjectNode row, BooleanSupplier attempt) {
    AtomicBoolean there = new AtomicBoolean();
    try {
      job.patience().with(name(row), job::objection, () -> there.set(attempt.getAsBoolean()));
    } catch (AmazeException failure) {
      if (!failure.is(SqlState.PUT_OFF)) {
        throw failure;
      }
      job.journal().warn(subject(row), DropReason.PUT_OFF.toString(), failure.message(), null);
    }
    return there.get();
  }

  /** Says whether the index, or one that does its job, is there afterwards. */
  private boolean apply(ObjectNode row, boolean byName, boolean inGroup, Bytes room, String place) {
    String ddl = row.path("ddl").asText();
    BuildRequest request;
    try {
      // With nothing remembered, since the last build may have taken hours.
      DatabaseContext now = approvals.equip(server);
      CreateIndex statement = CreateIndex.parse(ddl, now.catalog()::named);
      List<Hazard> hazards = now.hazards().unapproved(statement.index());
      if (byName) {
        String role = job.session().caller().role();
        hazards.forEach(
            hazard -> approvals.add(Approval.of(role, statement.index().table(), hazard)));
      }
      if (builds(ddl).anyMatch(Build::isLive)) {
        examine(ddl);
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
        job.events()
            .warning(
                name(row) + " can change more than speed. " + Hazard.describe(hazards),
                "CALL amaze_revert(" + runId + ") drops the indexes of its run.");
      }
      Optional<Double> saving =
          Optional.of(row.path("saving_pct")).filter(JsonNode::isNumber).map(JsonNode::asDouble);
      ObjectNode columns = Json.object().put("awaits_group", inGroup);
      // Then a hazard that a migration adds during the build counts as new, and the index is
      // dropped.
      if (command.equals("tune")) {
        columns.set("hazards", Json.array(Hazard.kinds(now.hazards().of(statement.index()))));
      }
      request =
          new BuildRequest(
              runId,
              ddl,
              statement,
              new Bytes(row.path("size_bytes").asLong()),
              saving,
              gains.of(name(row)),
              columns);
    } catch (AmazeException failure) {
      if (failure.throwIfFatal().is(SqlState.LOCK_NOT_AVAILABLE)) {
        throw RetryPolicy.notNow("another session holds a lock on its table");
      }
      return skip(row, "the advice no longer holds: " + failure.withoutValues());
    }
    Index index = request.statement().index();
    String name =
        server.catalog().isTaken(index.table(), name(row))
            ? new IndexNames(server.catalog()::isTaken).next(index)
            : name(row);
    boolean built = job.builder().build(request, name, room, "building " + name + place);
    examine(ddl);
    return built;
  }

  private Stream<Build> builds(String ddl) {
    return job.ledger().all().stream()
        .filter(build -> build.runId() == runId && build.ddl().equals(ddl));
  }

  private void examine(String ddl) {
    builds(ddl)
        .filter(Build::isLive)
        .forEach(
            build ->
                new HazardReview(job, approvals.equip(server))
                    .examine(build, !ddl.startsWith("CREATE UNIQUE")));
  }

  private boolean hold(ObjectNode row, List<Hazard> hazards) {
    job.journal()
        .tell(
            subject(row),
            Journal.HELD,
            "it would save "
                + Phrases.percent(row.path("saving_pct").asDouble() / 100)
                + " of workload time, and needs approval. "
                + Hazard.describe(hazards),
            "Approve it with "
                + HazardReview.call("amaze_apply", runId, name(row))
                + ". The option \"approve\" takes a column or a kind of hazard.");
    return false;
  }

  private Optional<String> objection(ObjectNode row, Index index, boolean byName, Bytes room) {
    Bytes expected = new Bytes(row.path("size_bytes").asLong());
    return TableFingerprint.change(row.path("table_state"), index.table())
        .map(change -> "the table has changed since the run: " + change)
        .or(
            () ->
                Optional.of("it was too large for the budget")
                    .filter(
                        any ->
                            !byName
                                && builds(row.path("ddl").asText())
                                    .anyMatch(build -> build.has(DropReason.TOO_LARGE))))
        .or(
            () ->
                IndexBlocklist.of(job.ledger())
                    .forHarm()
                    .against(index)
                    .filter(any -> !byName)
                    .map(
                        build ->
                            build.name()
                                + " made things worse. Name it in the option \"indexes\" to build it all the same"))
        .or(
            () ->
                Optional.of("it needs about " + expected + ", and the budget has " + room + " left")
                    .filter(any -> expected.exceeds(room)))
        .or(
            () ->
                UnsafeConstantCheck.unsafeType(server, index, job.searchPath())
                    .map(
                        type ->
                            "reading its constant of type "
                                + type
                                + " could run a user's code with amaze's rights. Build it by hand"));
  }

  private Optional<String> twin(CreateIndex statement) {
    Table table = statement.index().table();
    return server.existingIndexes().of(table).entrySet().stream()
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

  private boolean skipAsPresent(ObjectNode row, String why) {
    skip(row, why);
    return true;
  }

  private boolean skip(ObjectNode row, String why) {
    job.journal().tell(subject(row), Journal.SKIPPED, why);
    return false;
  }

  private Journal.Subject subject(ObjectNode row) {
    return new Journal.Subject(runId, row.path("table_name").asText(), name(row));
  }

  private static String name(ObjectNode row) {
    return row.path("index_name").asText();
  }
}
