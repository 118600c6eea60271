package amaze.history.statements;

import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.Replica;
import amaze.text.Json;
import amaze.workload.StatStatementsSnapshot;
import amaze.workload.StatStatementsSource;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What the replicas' pg_stat_statements has counted in one of the primary's periods. */
final class ReplicaReadings {
  private final List<ObjectNode> comparable = new ArrayList<>();
  private final List<ObjectNode> mixed = new ArrayList<>();
  private final List<StatStatementsSnapshot> snapshots = new ArrayList<>();
  private final ArrayNode rows = Json.array();

  /** A replica that cannot be read keeps its last reading, so its calls only count later. */
  ReplicaReadings(Session primary, Instant began, Instant ended) {
    for (Replica replica : primary.replicas().all()) {
      Optional<Row> last = last(primary, "name = ?::text", replica.name());
      StatStatementsSnapshot stored = StatementHistoryStore.snapshot(last);
      replica
          .read(session -> StatStatementsSnapshot.after(stored, session, session.role()))
          .ifPresent(
              snapshot -> add(replica, snapshot, last, Duration.between(began, ended), ended));
    }
  }

  /** The last reading of these counters, which a new primary has from its time as a replica. */
  static Optional<Row> ofSource(Session primary, String source) {
    return last(primary, "source = ?::text", source);
  }

  /** The statements whose calls all had the indexes that the period began with. */
  List<ObjectNode> comparable() {
    return comparable;
  }

  /** Those of a replica that lags, or whose last reading was before a change of indexes. */
  List<ObjectNode> mixed() {
    return mixed;
  }

  List<StatStatementsSnapshot> snapshots() {
    return snapshots;
  }

  /** For amaze.replica_readings. */
  ArrayNode rows() {
    return rows;
  }

  private void add(
      Replica replica,
      StatStatementsSnapshot snapshot,
      Optional<Row> last,
      Duration period,
      Instant ended) {
    Optional<Row> continued = last.filter(row -> row.text("source").equals(snapshot.source()));
    StatStatementsSnapshot earlier = StatementHistoryStore.snapshot(continued);
    Duration covered =
        continued
            .map(row -> Duration.between(row.instant("read_at"), ended))
            .orElse(snapshot.age());
    boolean isMixed =
        replica.state() != Replica.State.OK
            || last.filter(row -> row.isTrue("changed")).isPresent();
    double weight = weight(period, covered);
    snapshot
        .since(earlier)
        .forEach(
            each -> (isMixed ? mixed : comparable).add(StatStatementsSource.scaled(each, weight)));
    snapshots.add(snapshot);
    rows.addObject()
        .put("name", replica.name())
        .put("read_at", ended.toString())
        .put("source", snapshot.source())
        .set("counters", snapshot.withoutTexts(earlier).json());
  }

  /**
   * Calls over a longer time than the period's are cut down to it. Those over a shorter time are
   * raised only as far as the history lowers all calls of a very long period.
   */
  static double weight(Duration period, Duration covered) {
    Duration own = Collections.max(List.of(period, StatStatementsSource.RATE_KNOWN_AFTER));
    Duration counted = Collections.min(List.of(own, StatementHistory.LONGEST));
    return (double) own.toSeconds()
        / (double) Collections.max(List.of(covered, counted)).toSeconds();
  }

  private static Optional<Row> last(Session primary, String condition, String value) {
    return primary
        .database()
        .first(StatementHistoryStore.sql("last-replica-reading.sql") + " AND " + condition, value);
  }
}
