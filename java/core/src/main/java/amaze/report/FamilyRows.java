package amaze.report;

import amaze.index.IndexNames;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Rows for a person, with one for all the tables of a family that get the same index. It is the
 * first of their rows, with the totals of all and with the other tables in {@link #ALSO_ON}.
 */
public final class FamilyRows {
  public static final String ALSO_ON = "also_on";

  /** The names of all its indexes. */
  static final String NAMES = "index_names";

  private static final int MOST_NAMED = 3;
  private static final List<String> ALIKE =
      List.of("database", "run_id", "action", "state", "verdict", "fate", "trial");
  private static final List<String> SHARES =
      List.of("saving_pct", "predicted_pct", "proved_pct", "verified_pct");

  private FamilyRows() {}

  /** For rows of advice, of builds and of the journal. Others stay as they are. */
  public static List<ObjectNode> of(List<ObjectNode> rows) {
    Map<Object, List<ObjectNode>> families = new LinkedHashMap<>();
    Map<List<Object>, Integer> onTable = new HashMap<>();
    for (ObjectNode row : rows) {
      Object key = key(row).orElseGet(Object::new);
      // Two indexes of one table are never of one family, however alike their names are.
      int turn = onTable.merge(List.of(key, row.path("table_name")), 1, Integer::sum);
      families.computeIfAbsent(List.of(key, turn), any -> new ArrayList<>()).add(row);
    }
    return families.values().stream().map(FamilyRows::joined).toList();
  }

  private static Optional<Object> key(ObjectNode row) {
    String table = row.path("table_name").asText();
    String ddl = row.path("ddl").asText();
    int on = ddl.indexOf(" ON " + table + " ");
    if (table.isEmpty() || row.hasNonNull("undo") || (on < 0 && !row.has("detail"))) {
      return Optional.empty();
    }
    String definition =
        on < 0
            ? ""
            : Tokens.of(
                    ddl.substring(on + " ON ".length() + table.length())
                        .replace(" WITH (fillfactor = 100)", ""))
                .moved(Tokens.of(table).get(0).name(), "");
    return IndexNames.stem(row.path("index_name").asText())
        .map(stem -> List.of(stem, definition, ALIKE.stream().map(row::path).toList()));
  }

  private static ObjectNode joined(List<ObjectNode> family) {
    ObjectNode row = family.get(0);
    if (family.size() == 1) {
      return row;
    }
    row = row.deepCopy();
    List<String> others =
        family.stream().skip(1).map(each -> each.path("table_name").asText()).toList();
    row.put(ALSO_ON, Phrases.some(others, MOST_NAMED))
        .set(
            NAMES,
            Json.array(family.stream().map(each -> each.path("index_name").asText()).toList()));
    if (row.hasNonNull("size_bytes")) {
      row.put(
          "size_bytes", family.stream().mapToLong(each -> each.path("size_bytes").asLong()).sum());
    }
    for (String column : SHARES) {
      if (family.stream().anyMatch(each -> each.hasNonNull(column))) {
        row.put(column, family.stream().mapToDouble(each -> each.path(column).asDouble()).sum());
      }
    }
    if (row.hasNonNull("regression_risk")) {
      row.put(
          "regression_risk",
          family.stream()
              .mapToDouble(each -> each.path("regression_risk").asDouble())
              .max()
              .orElseThrow());
    }
    return row;
  }
}
