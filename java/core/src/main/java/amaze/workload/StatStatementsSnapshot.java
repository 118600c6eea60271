package amaze.workload;

import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The counters of pg_stat_statements at one moment. It is JSON, so that a host can carry it from a
 * replica to the primary.
 *
 * <pre>
 * source     which counters these are: another server or a full reset gives another source
 * server     the same for two sources only if the later one has replaced the earlier
 * reset      when they were last reset, in microseconds
 * began      the server's clock before the snapshot, in microseconds, and "ended" the one after it
 * entries    by a key of their own: the members of JsonStatementSource, fastest, slowest, since,
 *            squares (the sum of the squares of the calls' times), and what ListLengths adds
 * hidden     the role of each entry that the caller may not read
 * without_texts  true where the server could give the figures, but not the texts
 * </pre>
 */
public record StatStatementsSnapshot(ObjectNode json) {
  private static final List<String> TOTALS = List.of("total_ms", "rows", "blocks");

  private enum EntryChange {
    CONTINUED,
    RESET,
    UNKNOWN
  }

  public static StatStatementsSnapshot of(Session session) {
    StatStatementsSnapshot snapshot =
        after(new StatStatementsSnapshot(Json.object()), session, session.caller().role());
    if (snapshot.json.has("without_texts")) {
      throw noTexts();
    }
    return snapshot;
  }

  /**
   * With the entries that this role may read, even if the server cannot give their texts. It has
   * only the texts that {@link #since} needs for that earlier snapshot.
   */
  public static StatStatementsSnapshot after(
      StatStatementsSnapshot earlier, Session session, String reader) {
    String schema = session.schemaOf("pg_stat_statements");
    String clock =
        Resources.sql(StatStatementsSnapshot.class, "reading.sql").replace(":schema", schema);
    Row before = session.database().row(clock);
    ObjectNode json =
        Json.object()
            .put("source", before.text("source"))
            .put("server", before.text("server"))
            .put("reset", before.integer("reset"))
            .put("began", before.integer("now"));
    boolean continued = earlier.source().equals(before.text("source"));
    RecordedEntries.addTo(
        json, session, reader, continued ? earlier.json.path("entries") : Json.object());
    return new StatStatementsSnapshot(
        json.put("ended", session.database().row(clock).integer("now")));
  }

  static AmazeException noTexts() {
    return new AmazeException(
        SqlState.BAD_ENCODING,
        "pg_stat_statements cannot be read here, because another database has put a text in it that this database's encoding cannot hold",
        "Remove that database's entries with pg_stat_statements_reset(0, its oid, 0), or pass the statements as queries.");
  }

  public String source() {
    return json.path("source").asText();
  }

  public String server() {
    return json.path("server").asText();
  }

  /** The time since its counters were reset. */
  public Duration age() {
    long microseconds = json.path("ended").asLong() - json.path("reset").asLong();
    return Duration.of(Math.max(0, microseconds), ChronoUnit.MICROS);
  }

  public List<String> hidden() {
    return Json.texts(json.path("hidden"));
  }

  /** Their share of the time since the last reset. */
  public double hiddenShare() {
    return json.path("hidden_share").asDouble();
  }

  /** Otherwise its counters may be the lower ones, which would look like a reset. */
  public boolean isAfter(StatStatementsSnapshot earlier) {
    return json.path("began").asLong() > earlier.json.path("ended").asLong();
  }

  /**
   * The statements that have been called since an earlier snapshot, with the figures of that time.
   * Those that differ only in the lengths of their lists are one. Those that took most time come
   * first.
   */
  public List<ObjectNode> since(StatStatementsSnapshot earlier) {
    JsonNode entries = json.path("entries");
    JsonNode before = earlier.json.path("entries");
    List<EntryChange> changes = new ArrayList<>();
    before.forEachEntry(
        (key, then) -> {
          if (!isHidden(then)) {
            changes.add(change(then, entries.path(key)));
          }
        });
    // A reset of one database leaves no mark, but then no entry at all shows that it has continued.
    boolean allReset =
        changes.contains(EntryChange.RESET) && !changes.contains(EntryChange.CONTINUED);

    List<ObjectNode> added = new ArrayList<>();
    List<JsonNode> all = new ArrayList<>();
    entries.forEachEntry(
        (key, now) -> {
          JsonNode then = before.path(key);
          ObjectNode statement = withShape(now, then);
          all.add(statement);
          if (!allReset && change(then, now) != EntryChange.RESET) {
            statement.put("calls", now.path("calls").asLong() - then.path("calls").asLong());
            TOTALS.forEach(total -> statement.put(total, growth(then, now, total)));
            statement.put("squares", growth(then, now, "squares"));
          }
          if (statement.path("calls").asLong() > 0) {
            added.add(statement);
          }
        });
    return ListLengths.merge(withCanceledCalls(added), all);
  }

  /**
   * The canceled calls of a statement have an entry of their own, which joins that of the others.
   */
  private static List<ObjectNode> withCanceledCalls(List<ObjectNode> statements) {
    Map<List<JsonNode>, ObjectNode> byId = new HashMap<>();
    List<ObjectNode> merged = new ArrayList<>();
    for (ObjectNode statement : statements) {
      ObjectNode first =
          byId.putIfAbsent(List.of(statement.path("role"), statement.path("queryid")), statement);
      if (first == null || !statement.has("canceled")) {
        merged.add(statement);
      } else {
        first.put("calls", first.path("calls").asLong() + statement.path("calls").asLong());
        double each = statement.path("total_ms").asDouble() / statement.path("calls").asDouble();
        first.put(
            "squares",
            first.path("squares").asDouble() + each * statement.path("total_ms").asDouble());
        TOTALS.forEach(
            total ->
                first.put(total, first.path(total).asDouble() + statement.path(total).asDouble()));
      }
    }
    return merged;
  }

  /** What the next snapshot is compared with. An entry that is hidden for now keeps its place. */
  public StatStatementsSnapshot withoutTexts(StatStatementsSnapshot earlier) {
    ObjectNode kept = Json.object().put("ended", json.path("ended").asLong());
    ObjectNode entries = kept.putObject("entries");
    earlier
        .json
        .path("entries")
        .forEachEntry(
            (key, entry) -> {
              if (isHidden(entry)) {
                entries.set(key, entry);
              }
            });
    json.path("entries")
        .forEachEntry(
            (key, entry) ->
                entries.set(
                    key,
                    withShape(entry, earlier.json.path("entries").path(key))
                        .remove(List.of("query", "length", "queryid", "toplevel"))));
    return new StatStatementsSnapshot(kept);
  }

  /** A copy of an entry. If its text could not be read this time, it has the shape that it had. */
  private static ObjectNode withShape(JsonNode now, JsonNode then) {
    ObjectNode copy = now.deepCopy();
    if (!now.has("shape")) {
      Stream.of("shape", "repeats")
          .filter(then::has)
          .forEach(name -> copy.set(name, then.get(name)));
    }
    return copy;
  }

  private boolean isHidden(JsonNode entry) {
    return json.path("hidden").valueStream().anyMatch(entry.path("role")::equals);
  }

  /**
   * From PostgreSQL 17 on an entry says when it began. Before that, one that was reset or evicted
   * shows by a figure that cannot follow from the earlier ones, and one that has continued by still
   * having the very same slowest call.
   */
  private static EntryChange change(JsonNode then, JsonNode now) {
    if (then.isMissingNode() || now.isMissingNode()) {
      return EntryChange.RESET;
    }
    if (then.hasNonNull("since") && now.hasNonNull("since")) {
      return then.get("since").equals(now.get("since")) ? EntryChange.CONTINUED : EntryChange.RESET;
    }
    double calls = growth(then, now, "calls");
    if (calls < 0
        || TOTALS.stream().anyMatch(total -> growth(then, now, total) < 0)
        || (calls == 0 && growth(then, now, "total_ms") > 0)
        || growth(then, now, "fastest") > 0
        || growth(then, now, "slowest") < 0) {
      return EntryChange.RESET;
    }
    return growth(then, now, "slowest") == 0 ? EntryChange.CONTINUED : EntryChange.UNKNOWN;
  }

  private static double growth(JsonNode then, JsonNode now, String figure) {
    return now.path(figure).asDouble() - then.path(figure).asDouble();
  }
}
