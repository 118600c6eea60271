package amaze.review;

import amaze.text.Digest;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a change.
 *
 * @param subject what identifies it in a later review. It holds no figure, value, file or line
 * @param location the file and line of the migration's statement that causes it
 * @param indexes those that cure it, as rows of advice
 */
public record Finding(
    Kind kind,
    String subject,
    String table,
    @Nullable String index,
    String query,
    @Nullable String location,
    String reason,
    String fix,
    List<ObjectNode> indexes) {
  public static final String COLUMNS =
      "kind key table_name index_name query location reason fix ddl";

  private static final int KEY_DIGITS = 12;

  /** In the order in which they are shown. */
  enum Kind {
    SLOWER_STATEMENT,
    MISSING_INDEX,
    BLOCKING_BUILD,
    HAZARDOUS_INDEX,
    REDUNDANT_INDEX,
    UNUSED_INDEX;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** As a file of accepted findings has it. */
  public String key() {
    return kind + ":" + Digest.of(subject).substring(0, KEY_DIGITS);
  }

  /** Its columns, and the rows of its indexes under "advice". */
  public ObjectNode json() {
    List<String> ddl = indexes.stream().map(row -> row.path("ddl").asText()).toList();
    return Json.object()
        .put("kind", kind.toString())
        .put("key", key())
        .put("table_name", table)
        .put("index_name", index)
        .put("query", query)
        .put("location", location)
        .put("reason", reason)
        .put("fix", fix)
        .put("ddl", ddl.isEmpty() ? null : String.join("\n", ddl))
        .set("advice", Json.array().addAll(indexes));
  }
}
