package amaze.index.unused;

import static java.util.stream.Collectors.toSet;

import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.ReplicaScans;
import amaze.text.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/**
 * The indexes of a database. Their scans include the replicas'.
 *
 * @param locked the tables whose indexes are missing, because reading them would mean waiting
 */
public record BuiltIndexes(List<BuiltIndex> all, SortedSet<String> locked) {
  /** The filter is asked about tables, or for a partition about the table at the top. */
  public static BuiltIndexes read(Session session, LongPredicate wanted) {
    List<Row> rows =
        session
            .database()
            .query(Resources.sql(BuiltIndexes.class, "indexes.sql"), session.caller().role());
    // A build that ended during that query looks invalid there, and has given up its lock.
    Set<String> stillInvalid =
        session.database().query("SELECT indexrelid FROM pg_index WHERE NOT indisvalid").stream()
            .map(row -> row.text("indexrelid"))
            .collect(toSet());

    ReplicaScans elsewhere =
        ReplicaScans.ofIndexes(
            session.replicas(), rows.stream().map(row -> row.integer("oid")).toList());
    Map<Long, BuiltIndex> indexes = new LinkedHashMap<>();
    SortedSet<String> locked = new TreeSet<>();
    for (Row row : PartCounters.ofIndexes(session.database(), rows)) {
      if (!wanted.test(row.integer("table_root"))) {
        continue;
      }
      if (row.isTrue("locked")) {
        if (row.isTrue("readable") && row.integer("table_depth") == 0) {
          locked.add(BuiltIndex.qualified(row, "quoted_table"));
        }
      } else if (exists(row) && (row.isTrue("valid") || stillInvalid.contains(row.text("oid")))) {
        indexes.put(row.integer("oid"), new BuiltIndex(elsewhere.addTo(row)));
      }
    }
    for (BuiltIndex index : indexes.values()) {
      BuiltIndex root = indexes.get(index.row().integer("root"));
      if (index.isAttached() && root != null) {
        index.attachTo(root);
      }
    }
    return new BuiltIndexes(List.copyOf(indexes.values()), locked);
  }

  /** One that is dropped meanwhile has neither. */
  private static boolean exists(Row row) {
    return row.optional("size").isPresent() && row.optional("definition").isPresent();
  }
}
