package amaze.traffic;

import static java.util.Objects.requireNonNull;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.Reading;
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

/**
 * Turns the counters of pg_stat_statements into periods, and keeps the last of them in the history.
 */
public final class TrafficLog {
  private static final int MOST_PERIODS = 60;
  private static final int MOST_STATEMENTS = 2_000;

  /** A statement's text, and whether it runs outside any function. */
  public record Text(String query, boolean toplevel) {}

  private final Session session;
  private final Database database;
  private final boolean dryRun;
  private final List<Period> unstored = new ArrayList<>();
  private final Map<String, Text> newTexts = new HashMap<>();
  private List<String> hidden = List.of();

  /** In a dry run a period is known to this object alone. */
  public TrafficLog(Session session, boolean dryRun) {
    this.session = session;
    this.database = session.database();
    this.dryRun = dryRun;
  }

  /**
   * Ends a period with a new reading.
   *
   * @param watched statements to keep, however little time they take
   */
  public void endPeriod(Set<String> watched) {
    Reading reading = Reading.of(session, session.role());
    hidden = reading.hidden();
    Optional<Row> last =
        database.query(Resources.sql(TrafficLog.class, "last-reading.sql")).stream().findFirst();
    Instant reset = instant(reading.json().path("reset").asLong());
    Instant ended = instant(reading.json().path("ended").asLong());
    Optional<Row> continued = last.filter(row -> row.text("source").equals(reading.source()));
    Reading earlier =
        new Reading(
            continued.map(row -> (ObjectNode) row.json("counters")).orElseGet(Json::object));
    Instant began = continued.map(row -> instant(row.integer("read_at"))).orElse(reset);
    // After a failover the counters are another server's, and may reach back past amaze's changes.
    boolean quiet =
        last.map(row -> !row.isTrue("changed") && !began.isBefore(instant(row.integer("read_at"))))
            .orElse(true);
    long era = last.map(row -> row.integer("era")).orElse(0L) + (quiet ? 0 : 1);
    Period period = new Period(began, ended, era, quiet, figures(reading.since(earlier), watched));
    if (!dryRun) {
      store(period, reading.source(), reading.withoutTexts(earlier));
    } else if (!period.figures().isEmpty()) {
      unstored.add(period);
    }
  }

  public Traffic traffic() {
    List<Period> periods = new ArrayList<>();
    // One at a time, to bound the memory.
    for (Row row : database.query(Resources.sql(TrafficLog.class, "periods.sql"))) {
      Map<String, Figures> figures = new HashMap<>();
      database
          .row(
              "SELECT figures FROM amaze.traffic_periods WHERE ended_at = ?::timestamptz",
              instant(row.integer("ended")))
          .json("figures")
          .forEachEntry((key, stored) -> figures.put(key, Figures.ofStored(stored)));
      periods.add(
          new Period(
              instant(row.integer("began")),
              instant(row.integer("ended")),
              row.integer("era"),
              row.isTrue("quiet"),
              figures));
    }
    periods.addAll(unstored);
    return new Traffic(periods);
  }

  public Map<String, Text> texts(Collection<String> keys) {
    Map<String, Text> texts = new HashMap<>(newTexts);
    database
        .query(
            "SELECT * FROM amaze.traffic_statements WHERE key IN (SELECT json_array_elements_text(?::json))",
            Json.array(keys))
        .forEach(
            row -> texts.put(row.text("key"), new Text(row.text("query"), row.isTrue("toplevel"))));
    return texts;
  }

  /** The role of each entry that the session itself may not read. */
  public List<String> hidden() {
    return hidden;
  }

  private Map<String, Figures> figures(List<ObjectNode> entries, Set<String> watched) {
    Map<String, Figures> figures = new HashMap<>();
    for (ObjectNode entry :
        entries.stream()
            .sorted(Comparator.comparingDouble(each -> -each.path("total_ms").asDouble()))
            .toList()) {
      String key = Traffic.key(entry.path("queryid").asLong(), entry.path("role").asText());
      if (figures.size() < MOST_STATEMENTS || watched.contains(key)) {
        figures.merge(key, Figures.ofEntry(entry), Figures::plus);
        newTexts.putIfAbsent(
            key, new Text(entry.path("query").asText(), entry.path("toplevel").asBoolean()));
      }
    }
    return figures;
  }

  private void store(Period period, String source, Reading counters) {
    ObjectNode figures = Json.object();
    ArrayNode texts = Json.array();
    period
        .figures()
        .forEach(
            (key, each) -> {
              figures.set(key, each.stored());
              Text text = requireNonNull(newTexts.get(key));
              texts
                  .addObject()
                  .put("key", key)
                  .put("query", text.query())
                  .put("toplevel", text.toplevel());
            });
    ObjectNode row =
        Json.object()
            .put("only_row", true)
            .put("began_at", period.began().toString())
            .put("ended_at", period.ended().toString())
            .put("read_at", period.ended().toString())
            .put("era", period.era())
            .put("quiet", period.quiet())
            .put("source", source);
    row.set("figures", figures);
    row.set("counters", counters.json());
    database.change(Resources.sql(TrafficLog.class, "store.sql"), row, texts);
    database.change(Resources.sql(TrafficLog.class, "expire.sql"), MOST_PERIODS);
    newTexts.clear();
  }

  private static Instant instant(long microseconds) {
    return Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS);
  }
}
