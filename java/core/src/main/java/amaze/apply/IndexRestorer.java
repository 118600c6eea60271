package amaze.apply;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Row;
import amaze.index.CreateIndex;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds a dropped index again as amaze builds its own, and then gives it back to its owner. */
final class IndexRestorer {
  private final DdlJob job;

  IndexRestorer(DdlJob job) {
    this.job = job;
  }

  /** A failure leaves it dropped, and is in the journal. */
  void restore(Drop drop, DatabaseContext server) {
    PlannedDrop planned = drop.planned();
    if (job.isDryRun()) {
      job.drops().update(drop, Drop.State.RESTORED, "");
      job.journal().tell(planned, Drop.State.RESTORED, "as " + drop.definition().create());
      return;
    }
    job.drops().update(drop, Drop.State.RESTORING, "");
    try {
      if (members(drop).isEmpty()) {
        job.retry().with(planned.name(), job::objection, () -> build(drop, server.afresh()));
      }
    } catch (AmazeException failure) {
      job.journal()
          .warn(
              planned,
              DropReason.FAILED,
              failure.throwIfFatal().withoutValues(),
              "Build it by hand: " + drop.definition().create());
    }
    finishIfBuilt(drop);
  }

  /** Also for an index that an interrupted call has built, or the DBA. */
  void finishIfBuilt(Drop drop) {
    PlannedDrop planned = drop.planned();
    List<JsonNode> members = members(drop);
    if (members.isEmpty()) {
      job.drops().update(drop, Drop.State.DROPPED, "it could not be built again");
      return;
    }
    try {
      List<Build> builds =
          job.builds().present().stream()
              .filter(
                  build ->
                      build.runId() == planned.runId()
                          && planned.isAbout(build.table(), build.name()))
              .toList();
      // First, so that no tuning run can take it for amaze's own.
      for (Build build : builds) {
        job.builds()
            .decide(
                build, Build.State.GONE, DropReason.HANDED_OVER, "amaze_revert has restored it");
        job.builds().clear(build, "built_at");
      }
      job.retry()
          .with(
              planned.name(),
              Optional::empty,
              () -> job.inOneTransaction(() -> members.forEach(member -> settle(member, drop))));
      job.drops().update(drop, Drop.State.RESTORED, "");
      job.journal()
          .tell(planned, Drop.State.RESTORED, "it is as it was before run " + planned.runId());
    } catch (AmazeException failure) {
      job.journal()
          .warn(
              planned,
              DropReason.PUT_OFF,
              "it is built, but lacks its comment: " + failure.throwIfFatal().withoutValues(),
              null);
    }
  }

  private void build(Drop drop, DatabaseContext server) {
    PlannedDrop planned = drop.planned();
    Table root = server.catalog().named(planned.table());
    Row own =
        job.database()
            .row(
                "SELECT c.oid, nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ?::regclass",
                Quoting.forRegclass(planned.table()));
    // The index may be on one partition alone.
    Table table =
        new Table(
            own.integer("oid"),
            own.text("nspname"),
            own.text("relname"),
            planned.table(),
            root.owner(),
            root.readable(),
            root.storage(),
            root.columns(),
            root.indexes());
    if (server.catalog().isTaken(table, planned.name())) {
      throw new AmazeException(SqlState.OBJECT_IN_USE, "another relation has its name", null);
    }
    CreateIndex statement = CreateIndex.parse(drop.definition().create(), any -> table);
    RunRow row =
        new RunRow(
            planned.runId(),
            planned.table(),
            planned.name(),
            drop.definition().create(),
            planned.size(),
            Optional.empty(),
            List.of(),
            Json.object());
    job.builder()
        .build(
            new BuildRequest(row, statement, Map.of(), Json.object()),
            planned.name(),
            new Bytes(Long.MAX_VALUE),
            "restoring " + planned.name());
  }

  /**
   * Gives the index of one table or partition the name, comment and statistics targets that it had.
   */
  private void settle(JsonNode member, Drop drop) {
    Optional<JsonNode> earlier =
        drop.definition().members().stream()
            .filter(
                each ->
                    each.path("schema").equals(member.path("schema"))
                        && each.path("table").equals(member.path("table")))
            .findFirst();
    List<String> statements = new ArrayList<>();
    earlier
        .filter(each -> !each.path("name").equals(member.path("name")))
        .ifPresent(
            each ->
                statements.add(
                    "ALTER INDEX "
                        + IndexDefinition.nameOf(member)
                        + " RENAME TO "
                        + each.path("name").asText()));
    statements.addAll(
        earlier
            .map(each -> IndexDefinition.settings(each, true))
            .orElse(
                List.of(
                    IndexDefinition.commentOn(IndexDefinition.nameOf(member), Optional.empty()))));
    statements.forEach(job.database()::command);
  }

  /** None unless a valid index has its name and its definition. */
  private List<JsonNode> members(Drop drop) {
    Row found = new HiddenDrops(job.session()).indexes(List.of(drop)).get(drop.id());
    if (found == null || !found.isTrue("valid")) {
      return List.of();
    }
    String now =
        job.database()
            .row("SELECT pg_get_indexdef(?::oid) AS ddl", found.integer("oid"))
            .text("ddl");
    boolean same =
        (now.replace(" ON ONLY ", " ON ") + ";")
            .equals(
                drop.planned().basis().path("definition").asText().replace(" ON ONLY ", " ON "));
    return same
        ? Json.elements(
            job.database()
                .row(
                    Resources.sql(IndexDefinition.class, "definitions.sql"),
                    List.of(found.integer("oid")))
                .json("members"))
        : List.of();
  }
}
