package amaze.history.statements;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.sql.NormalisedText;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.StatStatementsSnapshot;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the counters of pg_stat_statements, with those of the replicas, into periods, and keeps the
 * last of them in the history.
 */
public final class StatementHistoryStore {
  private static final int MOST_PERIODS = 60;

  /** A period keeps no more statements than this, apart from those that builds refer to. */
  public static final int MOST_STATEMENTS = 2_000;

  /** A statement's text, and whether it runs outside any function. */
  public record Text(String query, boolean toplevel) {}

  private final Session session;
  private final Database database;
  private final boolean dryRun;
  private final List<SnapshotDelta> unstored = new ArrayList<>();
  private @Nullable StatementTextStore statements;
  private @Nullable AmazeException failure;
  private List<String> hidden = List.of();
  private double hiddenShare;

  /** In a dry run a period is known to this object alone. */
  public StatementHistoryStore(Session session, boolean dryRun) {
    this.session = session;
    this.database = session.database();
    this.dryRun = dryRun;
  }

  /**
   * Ends a period with a new reading. A failure does not keep the call from dropping or building an
   * index: the period then goes on, and is not quiet. Only {@link #history} needs the reading.
   *
   * @param watched statements to keep, however little time they take
   * @return why there is no reading, if there is none
   */
  public Optional<AmazeException> endPeriod(Set<String> watched) {
    failure = null;
    try {
      read(watched);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError caught) {
      statements = null;
      failure = AmazeException.from(caught).throwIfFatal();
    }
    return Optional.ofNullable(failure);
  }

  private void read(Set<String> watched) {
    Optional<Row> last = database.first(sql("last-reading.sql"));
    StatStatementsSnapshot stored = snapshot(last);
    StatStatementsSnapshot snapshot = StatStatementsSnapshot.after(stored, session, session.role());

    Instant reset = instant(snapshot.json().path("reset").asLong());
    Instant ended = instant(snapshot.json().path("ended").asLong());
    Optional<Row> continued =
        last.filter(row -> row.text("source").equals(snapshot.source()))
            .or(() -> ReplicaReadings.ofSource(session, snapshot.source()));
    StatStatementsSnapshot earlier = snapshot(continued);
    Instant began = continued.map(row -> row.instant("read_at")).orElse(reset);
    // After a failover the counters are another server's, and may reach back past amaze's changes.
    boolean quiet =
        last.map(row -> !row.isTrue("changed") && !began.isBefore(row.instant("read_at")))
            .orElse(true);
    long era = last.map(row -> row.integer("era")).orElse(0L) + (quiet ? 0 : 1);
    ReplicaReadings replicas = new ReplicaReadings(session, began, ended);
    List<StatStatementsSnapshot> all = new ArrayList<>(replicas.snapshots());
    all.add(snapshot);
    hidden = all.stream().flatMap(each -> each.hidden().stream()).toList();
    hiddenShare = all.stream().mapToDouble(StatStatementsSnapshot::hiddenShare).max().orElse(0);
    List<ObjectNode> called = new ArrayList<>(snapshot.since(earlier));
    called.addAll(replicas.comparable());
    // Calls that may have had other indexes count for the workload, but for no comparison.
    Instant before = ended.minus(1, ChronoUnit.MICROS);
    List<SnapshotDelta> periods = new ArrayList<>();
    if (quiet) {
      periods.add(
          new SnapshotDelta(before, before, era, false, figures(replicas.mixed(), watched)));
    } else {
      called.addAll(replicas.mixed());
    }
    periods.add(new SnapshotDelta(began, ended, era, quiet, figures(called, watched)));
    periods.removeIf(each -> each.figures().isEmpty());
    if (dryRun) {
      unstored.addAll(periods);
      return;
    }
    ObjectNode reading =
        Json.object()
            .put("only_row", true)
            .put("read_at", ended.toString())
            .put("era", era)
            .put("source", snapshot.source());
    reading.set("counters", snapshot.withoutTexts(earlier).json());
    ArrayNode rows = Json.array().addAll(periods.stream().map(StatementHistoryStore::row).toList());
    database.change(sql("store.sql"), statements().takeUnstored(), rows, replicas.rows(), reading);
    database.change(sql("expire.sql"), MOST_PERIODS);
  }

  /** From a row with a source and its counters. */
  static StatStatementsSnapshot snapshot(Optional<Row> reading) {
    return new StatStatementsSnapshot(
        reading
            .map(row -> ((ObjectNode) row.json("counters")).put("source", row.text("source")))
            .orElseGet(Json::object));
  }

  public StatementHistory history() {
    if (failure != null) {
      throw failure;
    }
    List<SnapshotDelta> periods = new ArrayList<>();
    // One at a time, to bound the memory.
    String one = "SELECT figures FROM amaze.traffic_periods WHERE ended_at = ?::timestamptz";
    for (Row row : database.query(sql("periods.sql"))) {
      Instant ended = row.instant("ended");
      Map<String, ExecutionStats> figures = new HashMap<>();
      for (Map.Entry<String, JsonNode> entry :
          database.row(one, ended).json("figures").properties()) {
        ExecutionStats stats = ExecutionStats.ofStored(entry.getValue());
        figures.merge(statements().key(entry.getKey()), stats, ExecutionStats::plus);
      }
      periods.add(
          new SnapshotDelta(
              row.instant("began"), ended, row.integer("era"), row.isTrue("quiet"), figures));
    }
    periods.addAll(unstored);
    return new StatementHistory(periods);
  }

  /** Where they do not all fit in memory, the later keys get only the start of their texts. */
  public Map<String, Text> texts(Collection<String> keys) {
    return statements().texts(List.copyOf(keys));
  }

  /** The key under which the periods have a statement of a run, which may be of another length. */
  public String key(long queryId, String role, String query) {
    return statements().key(StatementHistory.key(queryId, role), NormalisedText.of(query).shape());
  }

  /** The role of each entry that the session itself may not read. */
  public List<String> hidden() {
    return hidden;
  }

  /** Their share of the recorded time. */
  public double hiddenShare() {
    return hiddenShare;
  }

  private StatementTextStore statements() {
    if (statements == null) {
      statements = new StatementTextStore(database, dryRun);
    }
    return statements;
  }

  private Map<String, ExecutionStats> figures(List<ObjectNode> called, Set<String> watched) {
    called.sort(Comparator.comparingDouble(each -> -each.path("total_ms").asDouble()));
    statements().learn(called, watched);
    Map<String, ExecutionStats> figures = new HashMap<>();
    for (ObjectNode statement : called) {
      String key = statements().key(statement);
      if (figures.size() < MOST_STATEMENTS || watched.contains(key) || figures.containsKey(key)) {
        figures.merge(key, ExecutionStats.ofEntry(statement), ExecutionStats::plus);
        statements().keep(statement);
      }
    }
    return figures;
  }

  private static ObjectNode row(SnapshotDelta period) {
    ObjectNode figures = Json.object();
    period.figures().forEach((key, each) -> figures.set(key, each.stored()));
    return Json.object()
        .put("began_at", period.began().toString())
        .put("ended_at", period.ended().toString())
        .put("era", period.era())
        .put("quiet", period.quiet())
        .set("figures", figures);
  }

  static String sql(String file) {
    return Resources.sql(StatementHistoryStore.class, file);
  }

  private static Instant instant(long microseconds) {
    return Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS);
  }
}
