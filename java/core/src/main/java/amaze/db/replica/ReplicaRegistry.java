package amaze.db.replica;

import amaze.db.Database;
import amaze.db.Row;
import amaze.text.Json;
import amaze.text.Resources;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The table amaze.replicas, and what amaze.replica_readings remembers of each replica. */
public final class ReplicaRegistry {
  /** Those that only a command line has named are forgotten after this time. */
  private static final String EXPIRE =
      "DELETE FROM amaze.replica_readings WHERE seen_at < now() - interval '400 days'"
          + " AND name NOT IN (SELECT name FROM amaze.replicas)";

  private final Database database;
  private final boolean usable;

  public ReplicaRegistry(Database database) {
    this.database = database;
    this.usable = database.exists(sql("registry-usable.sql"));
  }

  /** By name. There are none without a history that this session may read. */
  public List<Endpoint> all() {
    return query("SELECT name, conninfo FROM amaze.replicas ORDER BY name").stream()
        .map(row -> new Endpoint(row.text("name"), row.text("conninfo"), true))
        .toList();
  }

  public void add(Endpoint endpoint) {
    database.change(
        "INSERT INTO amaze.replicas VALUES (?::text, ?::text, now())",
        endpoint.name(),
        endpoint.conninfo());
  }

  public void drop(String name) {
    database.change(sql("forget.sql"), name);
  }

  /** By name: known_as, scan_counters and statement_counters. */
  Map<String, Row> remembered() {
    return query(
            "SELECT name, to_json(known_as) AS known_as, scan_counters, statement_counters FROM amaze.replica_readings")
        .stream()
        .collect(Collectors.toMap(row -> row.text("name"), row -> row));
  }

  /** The names are those that it has in amaze.servers. */
  void remember(Replica replica, Collection<String> names) {
    database.change(
        sql("remember.sql"),
        replica.name(),
        Json.array(names),
        replica.scanCounters(),
        replica.statementCounters());
    database.change(EXPIRE);
  }

  private List<Row> query(String sql) {
    return usable ? database.query(sql) : List.of();
  }

  private static String sql(String file) {
    return Resources.sql(ReplicaRegistry.class, file);
  }
}
