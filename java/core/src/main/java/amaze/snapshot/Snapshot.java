package amaze.snapshot;

import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.StandInValues;
import amaze.db.replica.PlanningServers;
import amaze.pipeline.InputWorkload;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes a snapshot of a database. It only reads. */
public final class Snapshot {
  private Snapshot() {}

  /** Without values, each is replaced by a stand-in. */
  public static ObjectNode take(
      DatabaseContext server,
      InputWorkload input,
      boolean values,
      Deadline deadline,
      EventListener events) {
    Session session = server.session();
    Database database = session.database();
    if (database.hasExtension("citus") || database.hasExtension("timescaledb")) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "a scratch database cannot plan as Citus or TimescaleDB does",
          "Ask for advice on the database itself, or on a replica.");
    }
    Workload workload =
        WorkloadPlanner.plan(server, input.statements(), deadline.shareOfRest(0.5), events);
    WorkloadDump statements = new WorkloadDump(input.statements(), workload);
    ExecutionRole busiest =
        statements.actors().stream()
            .findFirst()
            .orElse(new ExecutionRole(session.caller().role(), session.caller().searchPath()));
    // The catalog of a large database takes longer than a plan.
    session.set(Map.of("statement_timeout", "5min"));
    SchemaDump schema =
        new SchemaDump(
            database,
            statements.actors().stream().map(ExecutionRole::role).toList(),
            statements.statements().findValuesAsText("query"),
            values);
    StatisticsDump statistics = new StatisticsDump(server, schema.schemas(), events);
    session.set(Map.of("statement_timeout", Session.STATEMENT_TIMEOUT.toSeconds() + "s"));
    if (database.exists("SELECT FROM pg_tablespace WHERE spcoptions::text ~ 'page_cost'")) {
      events.warning(
          "a snapshot leaves out the page costs of tablespaces, so plans from it can differ",
          "Set them for the database, or ask for advice on the database itself.");
    }
    SampleDump samples = new SampleDump(server, workload, deadline.shareOfRest(0.6), events);
    ObjectNode snapshot =
        Json.object()
            .put("format", SnapshotFile.FORMAT)
            .put("version", SnapshotFile.VERSION)
            .put("taken_at", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
            .put("values", values)
            .put("search_path", WorkloadDump.searchPath(busiest))
            .put("period_ms", input.period().map(Duration::toMillis).orElse(null));
    snapshot.set("server", database.row(ScratchDatabase.sql("server.sql")).json("server"));
    snapshot.set("settings", settings(session, busiest.role()));
    snapshot.set("schemas", Json.array(schema.schemas()));
    snapshot.set("extensions", schema.extensions());
    snapshot.set("objects", schema.objects());
    snapshot.set("relations", statistics.relations());
    snapshot.set("extended_statistics", statistics.extended());
    snapshot.set("statements", statements.statements());
    if (values) {
      return snapshot.set("samples", samples.answers(Optional.empty()));
    }
    StandIns standIns = new StandIns(server, snapshot.path("objects"));
    Set<String> constants = standIns.replace(statistics, statements, deadline, events);
    constants.addAll(samples.inferredConstants());
    snapshot.set("samples", samples.answers(Optional.of(new StandInValues(constants))));
    constants.removeAll(standIns.chosen());
    return snapshot.set("constants", Json.array(constants));
  }

  /** The planner's settings, as this role has them when it logs in. */
  private static ObjectNode settings(Session session, String role) {
    ObjectNode settings = Json.object();
    PlanningServers.plannerSettings(session).forEach(settings::put);
    for (Row row : session.database().query(ScratchDatabase.sql("role-settings.sql"), role)) {
      if (settings.has(row.text("name"))) {
        settings.put(row.text("name"), row.text("value"));
      }
    }
    return settings;
  }
}
