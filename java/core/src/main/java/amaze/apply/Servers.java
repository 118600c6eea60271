package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.index.unused.StatsAge;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The table amaze.servers: where the indexes may be scanned, and whether the primary's counters
 * have seen all of those scans.
 */
public final class Servers {
  /** How a DBA ends the protection that a replica gives. */
  public static final String HINT =
      "If a replica is gone for good, drop its slot and saved workload and delete its row in"
          + " amaze.servers. If it serves no reads, set serves_reads to false there.";

  private final Database database;
  private final boolean dryRun;
  private boolean explained;

  Servers(Database database, boolean dryRun) {
    this.database = database;
    this.dryRun = dryRun;
  }

  /** Whether another server may scan this database's indexes. It needs no history. */
  public static boolean hasReplica(Session session) {
    Database database = session.database();
    return History.ifUsable(session, History::isCurrent).orElse(false)
        ? !new Servers(database, true).replicas().isEmpty()
            || database.exists("SELECT WHERE pg_is_in_recovery()")
        : database.exists(Resources.sql(Servers.class, "any-replica.sql"));
  }

  /** Why scans go uncounted right now, if they do. */
  public Optional<String> whyUncounted() {
    SortedSet<String> replicas = replicas();
    if (!replicas.isEmpty()) {
      return Optional.of(
          "a replica's scans are not counted here (" + Phrases.some(replicas, 3) + ")");
    }
    return StatsAge.state(database).isTrue("counting")
        ? Optional.empty()
        : Optional.of("track_counts is off");
  }

  /** Whether a replica may gain from an index, where amaze cannot measure that. */
  public boolean mayHelpReplica(Build build) {
    String sql = Resources.sql(Servers.class, "gains-elsewhere.sql");
    return !replicas().isEmpty()
        && database.query(sql, BuildStore.gains(build.gains()), build.id()).stream()
            .anyMatch(row -> row.isTrue("possible"));
  }

  /** Tells the caller what replicas mean for the indexes, if there are any. */
  public void explainOnce(EventListener events) {
    if (!explained && !replicas().isEmpty()) {
      events.notice("amaze retires and evicts no index while a replica may be using it", HINT);
    }
    explained = true;
  }

  /**
   * Remembers the replicas, and marks each index whose counters may have missed a scan since the
   * last call. It must run before {@link Recovery}, which updates the indexes' oids.
   */
  void observe(BuildStore buildStore) {
    String counters = StatsAge.state(database).text("identity");
    Optional<String> earlier =
        database
            .first("SELECT counters FROM amaze.servers WHERE kind = 'primary'")
            .flatMap(row -> row.optional("counters"));
    Optional<String> forAll = whyUncounted().or(() -> whyDiscontinued(earlier, counters));
    for (ManagedIndex index : buildStore.owned()) {
      forAll
          .or(
              () ->
                  Optional.of(
                          "its scans are counted from zero, since a REINDEX or a restore has made it anew")
                      .filter(any -> index.isReplaced()))
          .ifPresent(why -> buildStore.noteUncounted(index.build(), why));
    }
    if (!dryRun) {
      ArrayNode found = Json.array();
      for (Row row : signs()) {
        found.addObject().put("name", row.text("name")).put("kind", row.text("kind"));
      }
      database.change(Resources.sql(Servers.class, "store-servers.sql"), found, counters);
    }
  }

  /** The names of those that may serve reads, connected or not. */
  SortedSet<String> replicas() {
    SortedSet<String> names = new TreeSet<>(names("kind IN ('standby', 'workload')"));
    signs().forEach(row -> names.add(row.text("name")));
    names.removeAll(names("NOT serves_reads"));
    return names;
  }

  /** Those of them that are connected. Each has snapshot_xmin if it sends hot_standby_feedback. */
  List<Row> standbys() {
    Set<String> ignored = names("NOT serves_reads");
    return signs().stream()
        .filter(row -> row.text("kind").equals("standby") && !ignored.contains(row.text("name")))
        .toList();
  }

  private static Optional<String> whyDiscontinued(Optional<String> earlier, String counters) {
    if (earlier.isEmpty()) {
      return Optional.of("amaze had not yet checked the counters for resets and replicas");
    }
    return Optional.of("the counters were reset, or lost in a crash, a failover or a restore")
        .filter(any -> !earlier.get().equals(counters));
  }

  private List<Row> signs() {
    return database.query(Resources.sql(Servers.class, "replicas.sql"));
  }

  private Set<String> names(String condition) {
    return database.query("SELECT name FROM amaze.servers WHERE " + condition).stream()
        .map(row -> row.text("name"))
        .collect(Collectors.toSet());
  }
}
