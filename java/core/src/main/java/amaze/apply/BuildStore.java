package amaze.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.catalog.Bytes;
import amaze.catalog.Parts;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.ReplicaScans;
import amaze.sql.StatementLabel;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The table amaze.builds. In a dry run its rows change in memory alone. */
public final class BuildStore {
  private final Session session;
  private final Database database;
  private final boolean dryRun;
  private final List<Build> builds = new ArrayList<>();

  public BuildStore(Session session, boolean dryRun) {
    this.session = session;
    this.database = session.database();
    this.dryRun = dryRun;
    database
        .query("SELECT to_json(b) AS json FROM amaze.builds b ORDER BY build_id")
        .forEach(row -> builds.add(new Build(visible((ObjectNode) row.json("json")))));
  }

  /** Its detail may name a statement that another role's trial or verification has judged. */
  private ObjectNode visible(ObjectNode row) {
    return row.hasNonNull("detail") && !session.seesAllStatements()
        ? row.put("detail", StatementLabel.withoutText(row.get("detail").asText()))
        : row;
  }

  /** Oldest first. */
  public List<Build> all() {
    return List.copyOf(builds);
  }

  /** Those whose index exists, or may. */
  public List<Build> present() {
    return builds.stream().filter(build -> build.state() != Build.State.GONE).toList();
  }

  public Bytes sizeOf(Predicate<Build> counted) {
    return present().stream().filter(counted).map(Build::size).reduce(Bytes.ZERO, Bytes::plus);
  }

  /** By the server's clock, which the readings go by too. */
  public Instant now() {
    return OffsetDateTime.parse(
            database.row("SELECT to_json(clock_timestamp()) AS now").json("now").asText())
        .toInstant();
  }

  /** The live ones, as they are now. */
  public List<ManagedIndex> owned() {
    return find(builds.stream().filter(Build::isLive).toList());
  }

  /** Those that came by migration, as they are now. They are only ever verified. */
  public List<ManagedIndex> migrated() {
    List<Build> migrated = builds.stream().filter(Build::isMigrated).toList();
    return migrated.isEmpty() ? List.of() : find(migrated);
  }

  /** Indexes grow while amaze works. A dry run keeps the sizes that it has imagined. */
  public void measure() {
    if (!dryRun) {
      owned().forEach(index -> update(index.build(), index.columns()));
    }
  }

  Optional<ManagedIndex> find(Build build) {
    return find(List.of(build)).stream().findFirst();
  }

  Build begin(BuildRequest request, String name) {
    RunRow advice = request.row();
    Table table = request.statement().index().table();
    String mark = String.format(Locale.ROOT, "%012x", new SecureRandom().nextLong() >>> 16);
    String comment =
        "Built by amaze for run %s (%s). amaze may drop it, unless this comment is changed.";
    ObjectNode row =
        Json.object()
            .put("run_id", advice.runId())
            .put("index_name", name)
            .put("ddl", advice.ddl())
            .put("work_name", "amaze_building_" + mark)
            .put("comment", comment.formatted(advice.runId(), mark))
            .put("state", Build.State.BUILDING.toString())
            .put("entries_read", 0)
            .put("started_at", now().toString())
            .put("predicted_pct", advice.savingPercent().orElse(null));
    row.set("gains", gains(request.gains()));
    return add(table, row.setAll(request.columns()));
  }

  /** A new row, with these columns beside those of its table. */
  Build add(Table table, ObjectNode columns) {
    String next = "SELECT nextval('amaze.builds_build_id_seq') AS id";
    ObjectNode row =
        Json.object()
            .put("build_id", dryRun ? -1L - builds.size() : database.row(next).integer("id"))
            .put("role_name", session.caller().role())
            .put("schema_name", table.schema())
            .put("table_name", table.sql())
            .put("table_oid", table.oid())
            .put("table_rows", table.storage().rows())
            .setAll(columns);
    if (!dryRun) {
      database.change(
          "INSERT INTO amaze.builds SELECT * FROM json_populate_record(NULL::amaze.builds, ?::json)",
          row);
    }
    builds.add(new Build(row));
    return builds.get(builds.size() - 1);
  }

  /** The members are named as the columns. */
  public void update(Build build, ObjectNode changes) {
    build.change(changes);
    if (!dryRun) {
      String columns = changes.propertyStream().map(Map.Entry::getKey).collect(joining(", "));
      String sql =
          "UPDATE amaze.builds b SET (%s) = (SELECT %s FROM json_populate_record(b, ?::json)) WHERE build_id = ?::bigint";
      database.change(sql.formatted(columns, columns), changes, build.id());
    }
  }

  /** Notes why an index goes, which also blocks it for a time. */
  void decide(Build build, Build.State state, DropReason dropReason, String detail) {
    Instant now = now();
    Duration blocked = dropReason.blockedFor();
    update(
        build,
        in(state)
            .put("fate", dropReason.toString())
            .put("detail", detail)
            .put("ended_at", now.toString())
            .put("barred_until", blocked.isZero() ? null : now.plus(blocked).toString()));
  }

  /** Scans of this index up to now may be missing from its counters. */
  public void noteUncounted(Build build, String why) {
    update(
        build, Json.object().put("uncounted_at", now().toString()).put("uncounted_because", why));
  }

  public void unblock(Build build) {
    clear(build, "barred_until");
  }

  void clear(Build build, String column) {
    update(build, Json.object().putNull(column));
  }

  public static ObjectNode gains(Map<String, Double> gains) {
    ObjectNode json = Json.object();
    gains.forEach((key, gain) -> json.put(key, gain.floatValue()));
    return json;
  }

  static ObjectNode in(Build.State state) {
    return Json.object().put("state", state.toString());
  }

  private List<ManagedIndex> find(List<Build> wanted) {
    Map<Long, Row> found = new HashMap<>();
    List<Long> ids = wanted.stream().map(Build::id).toList();
    List<Row> rows =
        Parts.complete(
            database,
            database.query(Resources.sql(BuildStore.class, "owned.sql"), ids),
            PartIndexes::owned);
    ReplicaScans elsewhere =
        ReplicaScans.ofIndexes(
            session.replicas(),
            rows.stream().flatMap(row -> ManagedIndex.oids(row).stream()).toList());
    for (Row row : rows) {
      found.putIfAbsent(row.integer("build_id"), elsewhere.addTo(row, ManagedIndex.oids(row)));
    }
    List<HiddenIndexes.Hiding> hidings = new HiddenIndexes(session).all();
    Function<Build, Set<Long>> hiddenFrom =
        build ->
            hidings.stream()
                .filter(each -> each.buildId() == build.id() && each.exposedBecause().isEmpty())
                .flatMap(each -> each.queryId().stream().boxed())
                .collect(Collectors.toSet());
    return wanted.stream()
        .filter(build -> found.containsKey(build.id()))
        .map(
            build ->
                new ManagedIndex(
                    build, requireNonNull(found.get(build.id())), hiddenFrom.apply(build)))
        .toList();
  }
}
