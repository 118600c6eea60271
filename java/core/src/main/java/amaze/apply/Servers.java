package amaze.apply;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.Replica;
import amaze.db.replica.Standbys;
import amaze.history.History;
import amaze.index.unused.StatsAge;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import amaze.workload.Sampler;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The table amaze.servers: where the indexes may be scanned, and whether the counters that amaze
 * reads have seen all of those scans.
 */
public final class Servers {
  /** How a DBA ends the protection that a replica gives. */
  public static final String HINT =
      "Register each replica with amaze_replica_add(). If one is gone for good, drop its slot and saved workload and delete its row in"
          + " amaze.servers. If it serves no reads, set serves_reads to false there.";

  private final Session session;
  private final Database database;
  private final boolean dryRun;
  private boolean explained;

  Servers(Session session, boolean dryRun) {
    this.session = session;
    this.database = session.database();
    this.dryRun = dryRun;
  }

  /**
   * Whether another server may use this database's indexes without amaze seeing that, or being able
   * to hide them there. It needs no history.
   */
  public static boolean hasReplica(Session session) {
    return session.isStandby()
        || !unregistered(session).isEmpty()
        || session.replicas().whyIncomplete().isPresent()
        || session.replicas().all().stream()
            .anyMatch(
                each -> each.isReadable() && !each.isPreloaded() && Sampler.isPreloaded(session));
  }

  /** The names of those that may serve reads, and that amaze does not read. It needs no history. */
  public static List<String> unregistered(Session session) {
    return History.ifUsable(
            session,
            history ->
                Optional.of(history)
                    .filter(History::isCurrent)
                    .map(any -> new Servers(session, true).unregistered()))
        .flatMap(names -> names)
        .map(List::copyOf)
        .orElseGet(
            () ->
                session.replicas().standbys().unregisteredRows().stream()
                    .map(row -> row.text("name"))
                    .toList());
  }

  /** Why scans go uncounted right now, if they do. */
  public Optional<String> whyUncounted() {
    return whyLost().or(session.replicas()::whyIncomplete);
  }

  /** Whether a replica may gain from an index, where amaze cannot measure that. */
  public boolean mayHelpReplica(Build build) {
    String sql = Resources.sql(Servers.class, "gains-elsewhere.sql");
    return session.replicas().whyIncomplete().isPresent()
        || (!unregistered().isEmpty()
            && database.query(sql, BuildStore.gains(build.gains()), build.id()).stream()
                .anyMatch(row -> row.isTrue("possible")));
  }

  /** Tells the caller what replicas mean for the indexes, if there are any. */
  public void explainOnce(EventListener events) {
    if (!explained && !unregistered().isEmpty()) {
      events.notice(
          "amaze retires and evicts no index while an unregistered replica may be using it", HINT);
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
    Optional<String> forAll =
        whyLost()
            .or(() -> whyDiscontinued(earlier, counters))
            .or(session.replicas()::whyDiscontinued);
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
      // One that only a command line has named must still count when that is left out.
      List<Row> all = signs(session.replicas().standbys());
      all.addAll(Standbys.of(database));
      for (Row row : all) {
        found.addObject().put("name", row.text("name")).put("kind", row.text("kind"));
      }
      database.change(Resources.sql(Servers.class, "store-servers.sql"), found, counters);
      session.replicas().remember(session.replicas().all());
    }
  }

  /** The names of those that may serve reads, connected or not. */
  SortedSet<String> replicas() {
    SortedSet<String> names = unregistered();
    session.replicas().all().stream()
        .filter(each -> each.state() != Replica.State.DUPLICATE)
        .forEach(each -> names.add(each.name()));
    return names;
  }

  /** Those of them that are connected. Each has snapshot_xmin if it sends hot_standby_feedback. */
  List<Row> standbys() {
    Set<String> ignored = names("NOT serves_reads");
    return Standbys.of(database).stream()
        .filter(row -> row.text("kind").equals("standby") && !ignored.contains(row.text("name")))
        .toList();
  }

  /** A replica that is only down for a while keeps its counters, and so loses no scan. */
  private Optional<String> whyLost() {
    SortedSet<String> replicas = unregistered();
    if (!replicas.isEmpty()) {
      return Optional.of(
          "a replica's scans are not counted here (" + Phrases.some(replicas, 3) + ")");
    }
    Row state = StatsAge.state(database);
    return state
        .optional("secondaries")
        .map(nodes -> "the scans of secondary nodes are not counted here (" + nodes + ")")
        .or(() -> Optional.of("track_counts is off").filter(any -> !state.isTrue("counting")));
  }

  private SortedSet<String> unregistered() {
    Standbys standbys = session.replicas().standbys();
    SortedSet<String> names = new TreeSet<>(names("kind IN ('standby', 'workload')"));
    signs(standbys).forEach(row -> names.add(row.text("name")));
    names.removeAll(standbys.registered());
    names.removeAll(names("NOT serves_reads"));
    return names;
  }

  private static Optional<String> whyDiscontinued(Optional<String> earlier, String counters) {
    if (earlier.isEmpty()) {
      return Optional.of("amaze had not yet checked the counters for resets and replicas");
    }
    return Optional.of("the counters were reset, or lost in a crash, a failover or a restore")
        .filter(any -> !earlier.get().equals(counters));
  }

  private List<Row> signs(Standbys standbys) {
    List<Row> signs = new ArrayList<>(standbys.unregisteredRows());
    signs.addAll(database.query(Resources.sql(Servers.class, "workload-servers.sql")));
    return signs;
  }

  private Set<String> names(String condition) {
    return database.query("SELECT name FROM amaze.servers WHERE " + condition).stream()
        .map(row -> row.text("name"))
        .collect(Collectors.toSet());
  }
}
