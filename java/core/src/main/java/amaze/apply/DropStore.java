package amaze.apply;

import amaze.db.Database;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** The table amaze.drops. A dry run changes no row. */
public final class DropStore {
  private final DdlJob job;
  private final Database database;
  private final List<Drop> drops = new ArrayList<>();

  DropStore(DdlJob job) {
    this.job = job;
    this.database = job.database();
    drops.addAll(read(database, "true"));
  }

  static List<Drop> read(Database database, String condition) {
    return database
        .query(
            "SELECT to_jsonb(d) - 'counters' AS json FROM amaze.drops d WHERE "
                + condition
                + " ORDER BY drop_id")
        .stream()
        .map(row -> new Drop((ObjectNode) row.json("json")))
        .toList();
  }

  /** Oldest first. */
  public List<Drop> in(Drop.State... states) {
    return drops.stream().filter(drop -> drop.is(states)).toList();
  }

  public List<Drop> ofRun(long runId) {
    return drops.stream().filter(drop -> drop.planned().runId() == runId).toList();
  }

  /** The columns are further ones of its row. */
  Drop begin(
      PlannedDrop planned, IndexDefinition definition, Drop.State state, ObjectNode columns) {
    ObjectNode row =
        Json.object()
            .put(
                "drop_id",
                database.row("SELECT nextval('amaze.builds_build_id_seq') AS id").integer("id"))
            .put("run_id", planned.runId())
            .put("table_name", planned.table())
            .put("index_name", planned.name())
            .put("state", state.toString())
            .put("started_at", job.builds().now().toString())
            .put("size_bytes", planned.size().value());
    row.set("basis", planned.basis());
    row.set("definition", definition.json());
    row.setAll(columns);
    database.change(
        "INSERT INTO amaze.drops SELECT * FROM json_populate_record(NULL::amaze.drops, ?::json)",
        row);
    row.remove("counters");
    return new Drop(row);
  }

  /** Once its row is committed. */
  void remember(Drop drop) {
    drops.add(drop);
  }

  /** Says whether its drop may begin. The watcher may have shown it since this job read its row. */
  boolean claim(Drop drop) {
    database.change(
        "UPDATE amaze.drops SET state = 'dropping' WHERE drop_id = ?::bigint AND state = 'hidden'",
        drop.id());
    drop.row().setAll(read(database, "drop_id = " + drop.id()).get(0).row());
    return drop.is(Drop.State.DROPPING);
  }

  void update(Drop drop, Drop.State state, String detail) {
    if (!job.isDryRun()) {
      database.change(
          "UPDATE amaze.drops SET state = ?::text, detail = ?::text, ended_at = CASE WHEN ?::boolean THEN clock_timestamp() END WHERE drop_id = ?::bigint",
          state,
          detail,
          !EnumSet.of(Drop.State.HIDDEN, Drop.State.DROPPING, Drop.State.RESTORING).contains(state),
          drop.id());
    }
    drop.row().put("state", state.toString()).put("detail", detail);
  }
}
