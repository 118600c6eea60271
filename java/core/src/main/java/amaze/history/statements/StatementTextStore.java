package amaze.history.statements;

import amaze.db.Database;
import amaze.db.Row;
import amaze.sql.NormalisedText;
import amaze.text.Json;
import amaze.workload.ListLengths;
import amaze.workload.TextAllowance;
import amaze.workload.TextBatches;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * The table amaze.traffic_statements: the text of each key, and which keys are one statement.
 *
 * <p>Entries that differ in the lengths of their lists come and go in pg_stat_statements. Their
 * statement keeps the key under which it was first merged, so that periods can be compared.
 */
final class StatementTextStore {
  /** The repeats of a statement that stands for all lengths. In the table that is NULL. */
  private static final int MERGED = -1;

  private record Known(String shape, int repeats, long bytes) {}

  private record ShapeAndRole(String shape, String role) {}

  private final Database database;
  private final Map<String, Known> known = new HashMap<>();
  private final Map<ShapeAndRole, String> mergedKeys = new HashMap<>();
  private final Map<String, ObjectNode> unstored = new HashMap<>();

  /** Unless it is a dry run, this also normalises the texts that version 0.3.0 has stored. */
  StatementTextStore(Database database, boolean dryRun) {
    this.database = database;
    List<String> old = new ArrayList<>();
    for (Row row : database.query(StatementHistoryStore.sql("shapes.sql"))) {
      int repeats = row.optional("repeats").map(Integer::parseInt).orElse(MERGED);
      String key = row.text("key");
      known.put(key, new Known(row.optional("shape").orElse(""), repeats, row.integer("bytes")));
      if (row.optional("shape").isEmpty()) {
        old.add(key);
      } else if (repeats == MERGED && !row.text("shape").isEmpty()) {
        mergedKeys.merge(
            group(key, row.text("shape")), key, BinaryOperator.minBy(String::compareTo));
      }
    }
    for (List<String> batch : TextBatches.of(old, this::bytes)) {
      ArrayNode rows = Json.array();
      read(batch).forEach(row -> rows.add(normalised(row)));
      if (!dryRun) {
        database.change(StatementHistoryStore.sql("normalise.sql"), rows);
      }
    }
  }

  /**
   * Learns the statements of a period, and decides which keys are merged.
   *
   * @param watched the keys that builds refer to, which are kept where there is a choice
   */
  void learn(List<ObjectNode> statements, Set<String> watched) {
    Map<ShapeAndRole, List<String>> groups = new HashMap<>();
    Set<String> earlier = Set.copyOf(known.keySet());
    for (ObjectNode statement : statements) {
      if (statement.has("shape")) {
        String key = ownKey(statement);
        int repeats = ListLengths.isMerged(statement) ? MERGED : statement.path("repeats").asInt();
        known.put(key, new Known(statement.path("shape").asText(), repeats, bytes(key)));
      }
    }
    known.forEach(
        (key, its) ->
            groups.computeIfAbsent(group(key, its.shape()), any -> new ArrayList<>()).add(key));
    Comparator<String> preferred =
        Comparator.comparing((String key) -> !watched.contains(key))
            .thenComparing(key -> !earlier.contains(key))
            .thenComparing(Comparator.naturalOrder());
    groups.forEach(
        (group, keys) -> {
          List<Integer> lengths = keys.stream().map(key -> get(key).repeats()).distinct().toList();
          if (!group.shape().isEmpty() && (lengths.size() > 1 || lengths.contains(MERGED))) {
            mergedKeys.computeIfAbsent(group, any -> Collections.min(keys, preferred));
          }
        });
  }

  /** The key of a statement that {@link #learn} has seen. */
  String key(JsonNode statement) {
    return key(ownKey(statement));
  }

  /** The key that today stands for one in a stored period. */
  String key(String stored) {
    return key(stored, get(stored).shape());
  }

  String key(String own, String shape) {
    return mergedKeys.getOrDefault(group(own, shape), own);
  }

  /** Notes the text of a statement that a period has figures for. The first for each key counts. */
  void keep(JsonNode statement) {
    String key = key(statement);
    String shape = statement.path("shape").asText();
    boolean merged = mergedKeys.containsKey(group(key, shape));
    String query = statement.path("query").asText();
    if (NormalisedText.whyIncomplete(query).isEmpty() || bytes(key) == 0) {
      unstored.putIfAbsent(
          key,
          Json.object()
              .put("key", key)
              .put("toplevel", statement.path("toplevel").asBoolean())
              .put("query", query)
              .put("shape", shape)
              .put("repeats", merged ? null : Integer.valueOf(statement.path("repeats").asInt())));
    }
  }

  /** The rows that {@link #keep} has made, for the caller to store. */
  ArrayNode takeUnstored() {
    ArrayNode rows = Json.array();
    rows.addAll(unstored.values());
    unstored.values().forEach(this::remember);
    unstored.clear();
    return rows;
  }

  /** The texts of these keys, which come most important first. */
  Map<String, StatementHistoryStore.Text> texts(List<String> keys) {
    Map<String, StatementHistoryStore.Text> texts = new HashMap<>();
    TextAllowance allowance = new TextAllowance();
    for (List<String> batch : TextBatches.of(keys, this::bytes)) {
      Map<String, ObjectNode> stored = new HashMap<>();
      read(batch).forEach(row -> stored.put(row.text("key"), normalised(row)));
      for (String key : batch) {
        ObjectNode row = unstored.getOrDefault(key, stored.get(key));
        if (row != null) {
          String query = allowance.keep(row.path("query").asText());
          texts.put(key, new StatementHistoryStore.Text(query, row.path("toplevel").asBoolean()));
        }
      }
    }
    return texts;
  }

  private List<Row> read(List<String> keys) {
    return database.query(
        "SELECT * FROM amaze.traffic_statements WHERE key IN (SELECT json_array_elements_text(?::json))",
        Json.array(keys));
  }

  private ObjectNode normalised(Row stored) {
    ObjectNode row =
        Json.object().put("key", stored.text("key")).put("toplevel", stored.isTrue("toplevel"));
    if (stored.optional("shape").isPresent()) {
      return row.put("query", stored.text("query"));
    }
    NormalisedText text = NormalisedText.of(stored.text("query"));
    remember(
        row.put("query", text.text()).put("shape", text.shape()).put("repeats", text.repeats()));
    return row;
  }

  private void remember(ObjectNode row) {
    String key = row.path("key").asText();
    long bytes = Math.max(bytes(key), row.path("query").asText().length());
    known.put(key, new Known(row.path("shape").asText(), row.path("repeats").asInt(MERGED), bytes));
  }

  private Known get(String key) {
    return known.getOrDefault(key, new Known("", 0, 0));
  }

  /** Zero where the table has no text for the key. */
  private long bytes(String key) {
    return get(key).bytes();
  }

  private static String ownKey(JsonNode statement) {
    return StatementHistory.key(
        statement.path("queryid").asLong(), statement.path("role").asText());
  }

  private static ShapeAndRole group(String key, String shape) {
    return new ShapeAndRole(shape, StatementHistory.roleIn(key));
  }
}
