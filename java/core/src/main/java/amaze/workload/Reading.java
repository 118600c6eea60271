package amaze.workload;

import amaze.db.Row;
import amaze.db.Session;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/**
 * The counters of pg_stat_statements at one moment. It is JSON, so that a host can carry it from a
 * replica to the primary.
 *
 * <pre>
 * source     which counters these are: another server or a full reset gives another source
 * server     the same for two sources only if the later one has replaced the earlier
 * reset      when they were last reset, in microseconds
 * began      the server's clock before the reading, in microseconds, and "ended" the one after it
 * entries    by a key of their own: the members of ImportedStatements, fastest, slowest, since,
 *            and squares: the sum of the squares of the calls' times
 * hidden     the role of each entry that the caller may not read
 * </pre>
 */
public record Reading(ObjectNode json) {
  private static final List<String> TOTALS = List.of("total_ms", "rows", "blocks");

  private enum Fate {
    CONTINUED,
    RESET,
    UNKNOWN
  }

  public static Reading of(Session session) {
    return of(session, session.caller().role());
  }

  /** With the texts that this role may read. */
  public static Reading of(Session session, String reader) {
    String schema = session.schemaOf("pg_stat_statements");
    String clock = Resources.sql(Reading.class, "reading.sql").replace(":schema", schema);
    Row before = session.database().row(clock);
    ObjectNode json =
        Json.object()
            .put("source", before.text("source"))
            .put("server", before.text("server"))
            .put("reset", before.integer("reset"))
            .put("began", before.integer("now"));
    ObjectNode entries = json.putObject("entries");
    ArrayNode hidden = json.putArray("hidden");
    for (Row row : RecordedStatements.entries(session, schema, reader)) {
      if (row.optional("query").isEmpty()) {
        hidden.add(row.text("role"));
      } else if (RecordedStatements.isWorkload(row.text("query"))) {
        entries
            .putObject(
                row.text("userid") + " " + row.text("queryid") + " " + row.isTrue("toplevel"))
            .put("query", row.text("query"))
            .put("role", row.text("role"))
            .put("queryid", row.integer("queryid"))
            .put("toplevel", row.isTrue("toplevel"))
            .put("calls", row.integer("calls"))
            .put("total_ms", row.number("milliseconds"))
            .put("rows", row.number("rows"))
            .put("blocks", row.number("blocks"))
            .put("squares", row.number("squares"))
            .put("fastest", row.number("fastest"))
            .put("slowest", row.number("slowest"))
            .put("since", row.optional("since").orElse(null));
      }
    }
    return new Reading(json.put("ended", session.database().row(clock).integer("now")));
  }

  public String source() {
    return json.path("source").asText();
  }

  public String server() {
    return json.path("server").asText();
  }

  public List<String> hidden() {
    return Json.texts(json.path("hidden"));
  }

  /** Otherwise its counters may be the lower ones, which would look like a reset. */
  public boolean isAfter(Reading earlier) {
    return json.path("began").asLong() > earlier.json.path("ended").asLong();
  }

  /**
   * The statements that have been called since an earlier reading, with the figures of that time.
   */
  public List<ObjectNode> since(Reading earlier) {
    JsonNode entries = json.path("entries");
    JsonNode before = earlier.json.path("entries");
    List<Fate> fates = new ArrayList<>();
    before.forEachEntry(
        (key, then) -> {
          if (!isHidden(then)) {
            fates.add(fate(then, entries.path(key)));
          }
        });
    // A reset of one database leaves no mark, but then no entry at all shows that it has continued.
    boolean allReset = fates.contains(Fate.RESET) && !fates.contains(Fate.CONTINUED);

    List<ObjectNode> added = new ArrayList<>();
    entries.forEachEntry(
        (key, now) -> {
          JsonNode then = before.path(key);
          ObjectNode statement = now.deepCopy();
          if (!allReset && fate(then, now) != Fate.RESET) {
            statement.put("calls", now.path("calls").asLong() - then.path("calls").asLong());
            TOTALS.forEach(total -> statement.put(total, growth(then, now, total)));
            statement.put("squares", growth(then, now, "squares"));
          }
          if (statement.path("calls").asLong() > 0) {
            added.add(statement);
          }
        });
    return added;
  }

  /** What the next reading is compared with. An entry that is hidden for now keeps its place. */
  public Reading withoutTexts(Reading earlier) {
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
                    entry.<ObjectNode>deepCopy().remove(List.of("query", "queryid", "toplevel"))));
    return new Reading(kept);
  }

  private boolean isHidden(JsonNode entry) {
    return json.path("hidden").valueStream().anyMatch(entry.path("role")::equals);
  }

  /**
   * From PostgreSQL 17 on an entry says when it began. Before that, one that was reset or evicted
   * shows by a figure that cannot follow from the earlier ones, and one that has continued by still
   * having the very same slowest call.
   */
  private static Fate fate(JsonNode then, JsonNode now) {
    if (then.isMissingNode() || now.isMissingNode()) {
      return Fate.RESET;
    }
    if (then.hasNonNull("since") && now.hasNonNull("since")) {
      return then.get("since").equals(now.get("since")) ? Fate.CONTINUED : Fate.RESET;
    }
    double calls = growth(then, now, "calls");
    if (calls < 0
        || TOTALS.stream().anyMatch(total -> growth(then, now, total) < 0)
        || (calls == 0 && growth(then, now, "total_ms") > 0)
        || growth(then, now, "fastest") > 0
        || growth(then, now, "slowest") < 0) {
      return Fate.RESET;
    }
    return growth(then, now, "slowest") == 0 ? Fate.CONTINUED : Fate.UNKNOWN;
  }

  private static double growth(JsonNode then, JsonNode now, String figure) {
    return now.path(figure).asDouble() - then.path(figure).asDouble();
  }
}
