package amaze.workload;

import static java.util.stream.Collectors.groupingBy;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.ReplicaScans;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Which schemas have a relation of some name, and how much each has been used, here and on the
 * replicas.
 *
 * <p>The server's counters can reach back years, to when other tenants were busy. So each tuning
 * run stores them. From the second run on only their growth counts, with exponential decay.
 */
public final class TableScans {
  private static final String COUNTERS = Resources.sql(TableScans.class, "table-scans.sql");

  /**
   * The weight that a count keeps from one tuning run to the next. A weekend does not outweigh the
   * week, and a lasting shift does so in three runs.
   */
  public static final double FADING = 0.75;

  /** Growth by this share of the counters stands for a whole period's. */
  private static final double TELLING_GROWTH = 0.05;

  /** A table is new for this many tuning runs, of which one may fail or find it still empty. */
  private static final int NEW_FOR = 3;

  public static final List<String> STORED_COUNTERS =
      List.of("scans", "inserts", "own_scans", "seq_scans");

  private record Use(double scans, double inserts) {}

  private final Map<String, Map<String, Use>> byName = new HashMap<>();

  private final Map<String, Set<String>> newByName = new HashMap<>();

  private TableScans() {}

  static TableScans read(Session session, Collection<String> names) {
    TableScans read = new TableScans();
    List<Row> rows = counters(session, false, names);
    JsonNode stored = stored(session.database());
    for (List<Row> copies : rows.stream().collect(groupingBy(row -> row.text("name"))).values()) {
      JsonNode base = hasGrown(copies, stored) ? stored : Json.object();
      read.newByName.put(copies.get(0).text("name"), newAmong(copies, stored));
      for (Row row : copies) {
        read.byName
            .computeIfAbsent(row.text("name"), any -> new TreeMap<>())
            .put(
                row.text("schema"),
                new Use(
                    earlier(row, base, "scans") + growth(row, base, "scans"),
                    earlier(row, base, "inserts") + growth(row, base, "inserts")));
      }
    }

    return read;
  }

  /** Ends a tuning run's period. The history must have a snapshot of pg_stat_statements. */
  public static void store(Session session) {
    // Without a replica's part, a counter is no base for the next run.
    if (session.replicas().whyIncomplete().isPresent()) {
      return;
    }
    Database database = session.database();
    JsonNode stored = stored(database);
    ObjectNode next = Json.object();
    for (Row row : counters(session, true, List.of())) {
      ObjectNode table = next.putObject(row.text("oid"));
      if (runsAsNew(row, stored) > 1) {
        table.put("new", runsAsNew(row, stored) - 1);
      }
      for (String counter : STORED_COUNTERS.stream().filter(row.values()::containsKey).toList()) {
        double recent =
            stored.isEmpty()
                ? 0
                : FADING * earlier(row, stored, counter) + growth(row, stored, counter);
        table.putArray(counter).add(row.integer(counter)).add((float) recent);
      }
    }
    database.change("UPDATE amaze.traffic_reading SET table_scans = ?::json", next);
  }

  /**
   * By OID, one counter of the partitions of a table. Each row has "oid", "scans", "seq_scans" and
   * that counter.
   */
  public static Map<Long, Double> ofPartitions(
      Database database, List<Row> partitions, String counter) {
    JsonNode stored = stored(database);
    JsonNode base = hasGrown(partitions, stored) ? stored : Json.object();
    Map<Long, Double> recent = new HashMap<>();
    for (Row row : partitions) {
      recent.put(row.integer("oid"), earlier(row, base, counter) + growth(row, base, counter));
    }
    return recent;
  }

  /** Those in which a relation of this name has appeared since the last tuning runs. */
  Set<String> newSchemasWith(String name) {
    return newByName.getOrDefault(name, Set.of());
  }

  /** In the order of their names. */
  Set<String> schemasWith(String name) {
    return byName.getOrDefault(name, Map.of()).keySet();
  }

  /** The scans of that relation in a schema or, for the target of an INSERT, its new rows. */
  double uses(RelationName relation, String schema) {
    Use use = byName.getOrDefault(relation.name(), Map.of()).getOrDefault(schema, new Use(0, 0));
    return relation.inserted() ? use.inserts() : use.scans();
  }

  private static List<Row> counters(Session session, boolean allCopies, Collection<String> names) {
    ReplicaScans elsewhere =
        new ReplicaScans(
            session.replicas(), STORED_COUNTERS, COUNTERS, allCopies, Json.array(names));
    return session.database().query(COUNTERS, allCopies, Json.array(names)).stream()
        .map(elsewhere::addTo)
        .toList();
  }

  /** After a restore all have new OIDs, and none is new. */
  private static Set<String> newAmong(List<Row> copies, JsonNode stored) {
    Set<String> schemas = new TreeSet<>();
    copies.stream()
        .filter(row -> runsAsNew(row, stored) > 0)
        .forEach(row -> schemas.add(row.text("schema")));
    return schemas.size() < copies.size() ? schemas : Set.of();
  }

  private static int runsAsNew(Row row, JsonNode stored) {
    JsonNode known = stored.path(row.text("oid"));
    return known.isMissingNode() && !stored.isEmpty() ? NEW_FOR + 1 : known.path("new").asInt();
  }

  /** By a table's OID and a counter's name: its value then, and what is left of its growth. */
  private static JsonNode stored(Database database) {
    if (database.query(Resources.sql(TableScans.class, "scans-are-stored.sql")).isEmpty()) {
      return Json.object();
    }
    return database.query("SELECT table_scans FROM amaze.traffic_reading").stream()
        .findFirst()
        .map(row -> row.json("table_scans"))
        .orElseGet(Json::object);
  }

  /** Just after the first tuning run has stored them, the growth is that of a few moments. */
  private static boolean hasGrown(List<Row> copies, JsonNode stored) {
    double all = copies.stream().mapToDouble(row -> row.number("scans")).sum();
    double grown = copies.stream().mapToDouble(row -> growth(row, stored, "scans")).sum();
    return grown >= TELLING_GROWTH * all + ScanShares.MAINTENANCE_SCANS * copies.size()
        || copies.stream()
            .anyMatch(row -> earlier(row, stored, "scans") > ScanShares.MAINTENANCE_SCANS);
  }

  /** Nothing is left of the scans of an index that has gone and that no scan has replaced. */
  private static double earlier(Row row, JsonNode stored, String counter) {
    return lostIndex(row, stored, counter) && growth(row, stored, counter) == 0
        ? 0
        : stored.path(row.text("oid")).path(counter).path(1).asDouble();
  }

  /** A dropped index takes its scans out of the sum. A reset would take the sequential ones too. */
  private static boolean lostIndex(Row row, JsonNode stored, String counter) {
    double sequential = then(row, stored, "seq_scans");
    return !counter.equals("inserts")
        && row.number(counter) < then(row, stored, counter)
        && sequential > 0
        && row.number("seq_scans") >= sequential;
  }

  private static double then(Row row, JsonNode stored, String counter) {
    return stored.path(row.text("oid")).path(counter).path(0).asDouble();
  }

  /** All that a counter shows after a reset is new. */
  private static double growth(Row row, JsonNode stored, String counter) {
    if (lostIndex(row, stored, counter)) {
      return growth(row, stored, "seq_scans");
    }
    double now = row.number(counter);
    double then = then(row, stored, counter);
    return now < then ? now : now - then;
  }
}
