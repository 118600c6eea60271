package amaze.ingest;

import amaze.sql.NormalisedText;
import amaze.sql.Tokens;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** All that is known of one statement, over all of its calls. */
final class ImportedTotals {
  /** What makes calls those of one statement. A text is empty where it is not known. */
  record Key(String fingerprint, String role, String database, String searchPath, boolean nested) {}

  /**
   * What the calls of a statement have in common: all but its values and the lengths of its lists.
   */
  static String fingerprint(Tokens query) {
    NormalisedText normalised = NormalisedText.of(query.text(), true);
    return normalised.isComplete() ? normalised.shape() : normalised.text();
  }

  /** A row of pg_stat_statements. */
  record Exported(
      String query,
      long calls,
      OptionalDouble milliseconds,
      OptionalDouble rows,
      OptionalDouble blocks,
      Optional<Long> queryId) {}

  /** Ranks a call with no duration among those that have one. It never reaches the engine. */
  private static final double UNTIMED_MILLISECONDS = 0.1;

  private final Key key;
  private final CallReservoir examples = new CallReservoir();
  private final Sum timed = new Sum();
  private final Sum rows = new Sum();
  private final Sum blocks = new Sum();
  private long calls;
  private @Nullable Exported mostCalled;

  ImportedTotals(Key key) {
    this.key = key;
  }

  Key key() {
    return key;
  }

  void addCall(Tokens query, OptionalDouble milliseconds) {
    timed.add(1, milliseconds);
    calls++;
    examples.offer(query, milliseconds.orElse(0));
  }

  /** For a call that was added without its time. */
  void addTime(double milliseconds) {
    timed.add(1, OptionalDouble.of(milliseconds));
  }

  void addFetch(double milliseconds) {
    timed.add(0, OptionalDouble.of(milliseconds));
  }

  void addExported(Exported row) {
    calls += row.calls();
    timed.add(row.calls(), row.milliseconds());
    rows.add(row.calls(), row.rows());
    blocks.add(row.calls(), row.blocks());
    if (mostCalled == null || row.calls() > mostCalled.calls()) {
      mostCalled = row;
    }
  }

  /** Its time, for choosing which statements to keep. */
  double weight() {
    return timed.total + Math.max(0, calls - timed.calls) * UNTIMED_MILLISECONDS;
  }

  /** The characters that it holds. */
  int size() {
    return examples.size()
        + key.searchPath().length()
        + (mostCalled == null ? 0 : mostCalled.query().length());
  }

  void keepOnlyTypical() {
    examples.keepOnlyTypical();
  }

  /**
   * A few calls with no duration count as average ones. Where they are the majority, only slow
   * calls were timed, so the others become a statement of their own whose time the engine guesses.
   */
  List<ObjectNode> json() {
    long untimed = Math.max(0, calls - timed.calls);
    List<ObjectNode> statements = new ArrayList<>();
    if (timed.calls > 0) {
      long counted = timed.calls + (untimed <= timed.calls ? untimed : 0);
      statements.add(json(counted).put("total_ms", timed.over(counted)));
    }
    if (untimed > timed.calls) {
      statements.add(json(untimed));
    }
    return statements;
  }

  private ObjectNode json(long counted) {

    String query =
        mostCalled == null
            ? NormalisedText.of(examples.typical().orElseThrow(), true).text()
            : mostCalled.query();
    ObjectNode json = Json.object().put("query", query).put("calls", counted);
    for (CallReservoir.Call call : examples.calls()) {
      if (!call.sql().equals(query)) {
        json.withArrayProperty("examples")
            .addObject()
            .put("query", call.sql())
            .put("ms", call.milliseconds());
      }
    }
    if (mostCalled != null) {
      mostCalled.queryId().ifPresent(id -> json.put("queryid", id));
    }
    if (rows.calls > 0) {
      json.put("rows", rows.over(counted));
    }
    if (blocks.calls > 0) {
      json.put("blocks", blocks.over(counted));
    }
    putIfKnown(json, "role", key.role());
    putIfKnown(json, "database", key.database());
    putIfKnown(json, "search_path", key.searchPath());
    return json.put("toplevel", !key.nested());
  }

  private static void putIfKnown(ObjectNode json, String name, String text) {
    if (!text.isEmpty()) {
      json.put(name, text);
    }
  }

  /** A total, over the calls for which it is known. */
  private static final class Sum {
    long calls;
    double total;

    void add(long moreCalls, OptionalDouble amount) {
      if (amount.isPresent()) {
        calls += moreCalls;
        total += amount.getAsDouble();
      }
    }

    double over(long allCalls) {
      return total * ((double) allCalls / calls);
    }
  }
}
