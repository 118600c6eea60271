package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The indexes that are on probation. Nothing here needs the lock of a {@link DdlJob}, so an index
 * can be shown again while a long build holds that.
 */
public record HiddenDrops(Session session) {
  public List<Drop> all() {
    return DropStore.read(session.database(), "state = 'hidden'");
  }

  /** What pg_stat_statements held when an index was hidden, by {@link Drop#countersId}. */
  public JsonNode countersAt(long dropId) {
    return session
        .database()
        .first("SELECT counters FROM amaze.drops WHERE drop_id = ?::bigint", dropId)
        .map(row -> row.json("counters"))
        .orElseGet(Json::object);
  }

  /** By drop_id, as find-drops.sql gives them. */
  public Map<Long, Row> indexes(List<Drop> drops) {
    Database database = session.database();
    return drops.isEmpty()
        ? Map.of()
        : database
            .query(
                Resources.sql(HiddenDrops.class, "find-drops.sql"),
                drops.stream().map(Drop::id).toList())
            .stream()
            .collect(Collectors.toMap(row -> row.integer("drop_id"), row -> row));
  }

  /** The drop_id of each that amaze.hidings has a row for. The caller must be able to read that. */
  public Set<Long> inEffect() {
    return session
        .database()
        .query("SELECT build_id FROM amaze.hidings WHERE starts_with(work_name, 'amaze_hiding_')")
        .stream()
        .map(row -> row.integer("build_id"))
        .collect(Collectors.toSet());
  }

  /** Unless its drop has begun. The next job gives it its own comment back. */
  public void showNeeded(Drop drop, String why, EventListener events) {
    session.database().change(Resources.sql(HiddenDrops.class, "show-needed.sql"), why, drop.id());
    if (!inEffect().contains(drop.id())) {
      new Journal(session, events, false).warn(drop.planned(), Journal.KEPT, why, null);
    }
  }
}
