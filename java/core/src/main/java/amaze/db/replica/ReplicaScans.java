package amaze.db.replica;

import static java.util.stream.Collectors.groupingBy;

import amaze.db.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The scans that the replicas have counted for some tables or indexes, which have the same OIDs
 * there.
 */
public final class ReplicaScans {
  private static final String OF_INDEXES =
      "SELECT value AS oid, pg_stat_get_numscans(value::oid) AS scans,"
          + " pg_stat_get_tuples_returned(value::oid) AS entries_read"
          + " FROM json_array_elements_text(?::json)";

  private final List<String> counters;
  private final Map<Long, List<Row>> byOid;

  /** The query gives the column oid and these counters. */
  public ReplicaScans(Replicas replicas, List<String> counters, String sql, Object... parameters) {
    this.counters = counters;
    this.byOid =
        replicas.read(session -> session.database().query(sql, parameters)).stream()
            .flatMap(List::stream)
            .collect(groupingBy(row -> row.integer("oid")));
  }

  /** Their counters are scans and entries_read. */
  public static ReplicaScans ofIndexes(Replicas replicas, Collection<Long> oids) {
    return new ReplicaScans(replicas, List.of("scans", "entries_read"), OF_INDEXES, oids);
  }

  /** A row of the primary's, with the replicas' counts for its oid added. */
  public Row addTo(Row own) {
    return addTo(own, List.of(own.integer("oid")));
  }

  /** The same for a row that has the totals of several relations. */
  public Row addTo(Row own, Collection<Long> oids) {
    Map<String, String> values = new HashMap<>(own.values());
    for (String counter : counters) {
      long elsewhere =
          oids.stream()
              .flatMap(oid -> rowsOf(oid).stream())
              .flatMap(row -> row.optional(counter).stream())
              .mapToLong(Long::parseLong)
              .sum();
      values.computeIfPresent(
          counter, (name, count) -> Long.toString(Long.parseLong(count) + elsewhere));
    }
    return new Row(values);
  }

  /** One from each replica that has this relation. */
  public List<Row> rowsOf(long oid) {
    return byOid.getOrDefault(oid, List.of());
  }
}
