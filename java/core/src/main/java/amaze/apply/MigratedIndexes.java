package amaze.apply;

import amaze.catalog.Table;
import amaze.db.Prerequisite;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.statements.StatementHistoryStore;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the indexes that a run has advised and somebody else has built, so that they are verified.
 * Their rows of amaze.builds are in the state "gone" from the start, which keeps everything that
 * drops, hides or budgets away from them.
 */
public final class MigratedIndexes {
  private final DdlJob job;
  private final DatabaseContext server;
  private final Map<Long, PredictedGains> gains = new HashMap<>();

  public MigratedIndexes(DdlJob job, DatabaseContext server) {
    this.job = job;
    this.server = server;
  }

  /**
   * Reads pg_stat_statements, so that the indexes of a migration have figures to be compared with.
   * Where amaze builds or tunes, those calls do that, and a further reading would age theirs.
   */
  public static void readBeforeMigration(Session session) {
    String isIdle =
        """
        SELECT WHERE NOT EXISTS (SELECT FROM amaze.builds WHERE state <> 'gone')
          AND NOT EXISTS (SELECT FROM amaze.nights WHERE started_at > now() - interval '2 days')
          AND NOT EXISTS (SELECT FROM amaze.traffic_periods WHERE ended_at > now() - interval '12 hours' OFFSET 3)
          AND pg_try_advisory_lock(?::bigint)""";
    if (!session.isStandby()
        && !session.isBorrowed()
        && session.prerequisites().stream().allMatch(Prerequisite::allowsReading)
        && History.ifUsable(
                session, it -> it.isCurrent() && session.database().exists(isIdle, DdlSession.LOCK))
            .orElse(false)) {
      new StatementHistoryStore(session, false).endPeriod(Set.of());
    }
  }

  /** After the job's first reading. */
  public void follow() {
    BuildStore builds = job.builds();
    List<ManagedIndex> present = builds.migrated();
    for (Build build : builds.all()) {
      if (build.isMigrated() && present.stream().noneMatch(it -> it.build().equals(build))) {
        String why = "it was dropped outside amaze";
        builds.decide(build, Build.State.GONE, DropReason.VANISHED, why);
        job.journal().tell(build, DropReason.VANISHED, why);
      }
    }
    present.forEach(this::refresh);
    Set<Long> known = new HashSet<>();
    present.forEach(index -> known.add(index.oid()));
    int before = known.size();
    for (Row pair : job.database().query(Resources.sql(MigratedIndexes.class, "migrated.sql"))) {
      if (!known.contains(pair.integer("oid"))) {
        AmazeException.attempt(() -> tableIfAlike(pair))
            .flatMap(table -> table)
            .ifPresent(
                table -> {
                  known.add(pair.integer("oid"));
                  record(pair, table);
                });
      }
    }
    if (known.size() > before) {
      builds.migrated().forEach(this::refresh);
    }
  }

  private Optional<Table> tableIfAlike(Row pair) {
    Table table = server.catalog().named(pair.text("table_name"));
    Index advised =
        CreateIndex.parse(
                pair.text("ddl").replace(" varchar_pattern_ops", " text_pattern_ops"), any -> table)
            .index();
    return Optional.ofNullable(server.existingIndexes().of(table).get(pair.text("name")))
        .filter(built -> IndexDefinitionComparator.areAlike(built, advised))
        .map(any -> table)
        .filter(it -> job.actsFor(it.owner()));
  }

  private void record(Row pair, Table table) {
    long runId = pair.integer("run_id");
    Instant after = pair.instant("after");
    boolean comparable = pair.optional("before").isPresent();
    String why = "it was built outside amaze, as run " + runId + " has advised";
    ObjectNode row =
        Json.object()
            .put("by_migration", true)
            .put("state", Build.State.GONE.toString())
            .put("run_id", runId)
            .put("index_name", pair.text("name"))
            .put("index_oid", pair.integer("oid"))
            .put("ddl", pair.text("ddl"))
            .put("work_name", "")
            .put("comment", "")
            .put("detail", why)
            .put("started_at", (comparable ? pair.instant("before") : after).toString())
            .put("built_at", after.toString())
            .put("verdict", (comparable ? Verdict.WAITING : Verdict.UNKNOWN).toString())
            .put("predicted_pct", pair.optional("saving_pct").map(Double::valueOf).orElse(null));
    row.set(
        "gains",
        BuildStore.gains(gains.computeIfAbsent(runId, this::gainsOf).of(pair.text("index_name"))));
    Build build = job.builds().add(table, row);
    job.journal().tell(build, "recognised", why + ". amaze will never drop or hide it");
    if (!comparable) {
      job.journal()
          .tell(
              build,
              Verdict.UNKNOWN,
              "amaze had not read pg_stat_statements before it was built",
              "Call amaze_verify() before each deployment too.");
    }
  }

  /** The run may be another role's. Only numbers are taken from it. */
  private PredictedGains gainsOf(long runId) {
    String statements =
        "SELECT to_json(s) AS json FROM amaze.run_statements s WHERE run_id = ?::bigint";
    String names = "SELECT index_name FROM amaze.run_indexes WHERE run_id = ?::bigint";
    return new PredictedGains(
        job.statementStore(),
        job.database().query(statements, runId).stream()
            .map(row -> (ObjectNode) row.json("json"))
            .toList(),
        Set.copyOf(
            job.database().query(names, runId).stream().map(it -> it.text("index_name")).toList()));
  }

  private void refresh(ManagedIndex index) {
    ObjectNode columns = index.columns().put("scans", index.scans());
    if (index.scans() > 0 && index.scans() != index.build().scans()) {
      columns.put("used_at", job.began().toString());
    }
    job.builds().update(index.build(), columns);
  }
}
