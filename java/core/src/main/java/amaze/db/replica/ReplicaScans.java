package amaze.db.replica;

import amaze.db.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The scans that the replicas have counted for some indexes, which have the same OIDs there. */
public final class ReplicaScans {
  private static final String COUNTERS =
      "SELECT value AS oid, pg_stat_get_numscans(value::oid) AS scans,"
          + " pg_stat_get_tuples_returned(value::oid) AS entries_read"
          + " FROM json_array_elements_text(?::json)";

  private final List<Map<Long, Row>> byReplica;

  public ReplicaScans(Replicas replicas, Collection<Long> oids) {
    byReplica =
        oids.isEmpty()
            ? List.of()
            : replicas.read(
                session -> {
                  Map<Long, Row> rows = new HashMap<>();
                  session
                      .database()
                      .query(COUNTERS, oids)
                      .forEach(row -> rows.put(row.integer("oid"), row));
                  return rows;
                });
  }

  /**
   * A row of the primary's, with the replicas' counts for these indexes added to its columns scans
   * and entries_read.
   */
  public Row addTo(Row own, Collection<Long> oids) {
    Map<String, String> values = new HashMap<>(own.values());
    for (String column : List.of("scans", "entries_read")) {
      values.put(column, Long.toString(own.integer(column) + sum(column, oids)));
    }

    return new Row(values);
  }

  private long sum(String column, Collection<Long> oids) {
    return byReplica.stream()
        .flatMap(rows -> oids.stream().filter(rows::containsKey).map(rows::get))
        .mapToLong(row -> row.integer(column))
        .sum();
  }
}
