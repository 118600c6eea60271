package amaze.workload;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.NormalisedText;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The one place where amaze reads the entries of pg_stat_statements. It takes the figures first,
 * and then the texts in batches. No text leaves it without being normalised.
 */
final class RecordedEntries {
  /** An entry takes up to this much of the heap, in its several forms. */
  private static final int BYTES_PER_ENTRY = 8_000;

  /** The server reads its whole file of texts for each batch. */
  private static final int MOST_BATCHES = 40;

  private final Session session;
  private final Database database;
  private final String schema;
  private final ObjectNode reading;
  private final ObjectNode entries;
  private final ListLengths lengths = new ListLengths();

  /** By shape. */
  private final Map<String, Boolean> isWorkload = new HashMap<>();

  private RecordedEntries(Session session, ObjectNode reading) {
    this.session = session;
    this.database = session.database();
    this.schema = session.schemaOf("pg_stat_statements");
    this.reading = reading;
    this.entries = reading.putObject("entries");
  }

  /**
   * Adds "entries", "hidden", "hidden_share" and perhaps "without_texts" to the JSON of a {@link
   * StatStatementsSnapshot}.
   *
   * @param earlier the entries of the last snapshot. One that has had no call since needs no text
   */
  static void addTo(ObjectNode reading, Session session, String reader, JsonNode earlier) {
    new RecordedEntries(session, reading).read(reader, earlier);
  }

  private void read(String reader, JsonNode earlier) {
    long most = Runtime.getRuntime().maxMemory() / BYTES_PER_ENTRY;
    Optional<List<Row>> withTexts = query("recorded.sql", true, reader, most);
    List<Row> rows =
        withTexts
            .or(() -> query("recorded.sql", false, reader, most))
            .orElseThrow(StatStatementsSnapshot::noTexts);
    ArrayNode hidden = reading.putArray("hidden");
    List<Row> readable = new ArrayList<>();
    for (Row row : rows) {
      if (!row.isTrue("readable")) {
        hidden.add(row.text("role"));
      } else if (isUnchanged(row, earlier.path(row.text("key")))) {
        add(row);
      } else {
        readable.add(row);
      }
    }
    int batches = 0;
    for (List<Row> batch : TextBatches.of(readable, row -> row.integer("bytes"))) {
      if (batches++ >= MOST_BATCHES) {
        addWithoutTexts(batch, "the texts of the statements that take more time are too long");
      } else if (withTexts.isEmpty() || !addWithTexts(batch)) {
        reading.put("without_texts", true);
        addWithoutTexts(batch, StatStatementsSnapshot.noTexts().message());
      }
    }
    addUnrecorded(reader);
    double unseen =
        rows.stream()
            .filter(row -> !row.isTrue("readable"))
            .mapToDouble(row -> row.number("milliseconds"))
            .sum();
    double seen =
        entries.valueStream().mapToDouble(entry -> entry.path("total_ms").asDouble()).sum();
    reading.put("hidden_share", unseen > 0 ? unseen / (unseen + seen) : 0);
  }

  /**
   * The sampler counts two kinds of call that pg_stat_statements does not: those that were canceled
   * and, unless it tracks all, those inside the functions that the workload calls.
   */
  private void addUnrecorded(String reader) {
    Set<Long> outer = new HashSet<>();
    Set<Long> nested = new HashSet<>();
    entries.forEach(
        entry ->
            (entry.path("toplevel").asBoolean() ? outer : nested)
                .add(entry.path("queryid").asLong()));
    Sampler sampler = new Sampler(session);
    for (Sampler.Reservoir reservoir : sampler.visibleTo(reader)) {
      JsonNode parents = reservoir.json().path("parents");
      addUnrecorded(sampler, reservoir, "canceled", parents.isEmpty());
      if (!nested.contains(reservoir.queryId())
          && parents.valueStream().anyMatch(parent -> outer.contains(parent.asLong()))) {
        addUnrecorded(sampler, reservoir, "nested", false);
      }
    }
  }

  /** The time of a foreign key's check is found in the statement that caused it. */
  private void addUnrecorded(
      Sampler sampler, Sampler.Reservoir reservoir, String kind, boolean toplevel) {
    ObjectNode totals = reservoir.json().get(kind).deepCopy();
    Optional<NormalisedText> text =
        totals.path("calls").asLong() > 0 ? sampler.text(reservoir) : Optional.empty();
    if (text.isPresent() && !ForeignKeyCheckQuery.mayBe(text.get().text())) {
      String since = reservoir.json().path("since").asText();
      totals
          .put("role", reservoir.role())
          .put("queryid", reservoir.queryId())
          .put("toplevel", toplevel)
          .put("since", since)
          .put(kind, true);
      entries.set(
          reservoir.userId() + " " + reservoir.queryId() + " " + kind + " " + since, totals);
      lengths.describe(totals, text.get());
    }
  }

  private static boolean isUnchanged(Row row, JsonNode earlier) {
    return earlier.has("shape")
        && earlier.path("calls").asLong() == row.integer("calls")
        && earlier.path("total_ms").asDouble() == row.number("milliseconds")
        && earlier.path("slowest").asDouble() == row.number("slowest");
  }

  private boolean addWithTexts(List<Row> batch) {
    String keys = Quoting.array(batch.stream().map(row -> row.text("key")).toList());
    Optional<List<Row>> rows = query("recorded-texts.sql", true, keys, TextBatches.BYTES);
    if (rows.isEmpty()) {
      return false;
    }
    Map<String, String> texts = new HashMap<>();
    rows.get().forEach(row -> texts.put(row.text("key"), row.text("query")));
    for (Row row : batch) {
      String text = texts.get(row.text("key"));
      if (text == null) {
        add(row, NormalisedText.incomplete("", "pg_stat_statements has lost its text"));
      } else if (StatementText.mayBeWorkload(text)) {
        NormalisedText normalised = NormalisedText.of(text);
        if (row.integer("bytes") > TextBatches.BYTES) {
          add(row, normalised.cut("it is longer than " + TextBatches.BYTES + " bytes"));
        } else if (isWorkload.computeIfAbsent(
            normalised.shape(), any -> StatementText.isWorkload(normalised))) {
          add(row, normalised);
        }
      }
    }
    return true;
  }

  private void addWithoutTexts(List<Row> batch, String reason) {
    NormalisedText none = NormalisedText.incomplete("", reason);
    batch.forEach(row -> add(row, none));
  }

  private void add(Row row, NormalisedText text) {
    lengths.describe(add(row), text);
  }

  private ObjectNode add(Row row) {
    ObjectNode entry =
        Json.object()
            .put("role", row.text("role").intern())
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
    entries.set(row.text("key"), entry);
    return entry;
  }

  /**
   * A text or a role's name that has no form in UTF-8 must not hide all the others, so a second try
   * replaces its characters. None where the view itself fails: it converts the texts of every
   * database before it filters any.
   */
  private Optional<List<Row>> query(String file, boolean showText, Object first, Object second) {
    String sql =
        Resources.sql(RecordedEntries.class, file)
            .replace(":sendable", Resources.sql(RecordedEntries.class, "sendable.sql"))
            .replace(":entries", schema + ".pg_stat_statements" + (showText ? "" : "(false)"));
    for (boolean replacing : List.of(false, true)) {
      try {
        return Optional.of(database.query(sql, replacing, first, second));
      } catch (AmazeException failure) {
        if (!failure.is(SqlState.DATA_CLASS)) {
          throw failure;
        }
      }
    }
    return Optional.empty();
  }
}
