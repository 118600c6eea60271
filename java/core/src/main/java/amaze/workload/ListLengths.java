package amaze.workload;

import amaze.sql.Lexer;
import amaze.sql.NormalisedText;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes one statement of the entries that differ only in the lengths of their lists. Entries with
 * the very same text stay apart, since they read different tables, such as those of two schemas.
 *
 * <p>An entry has the members of {@link JsonStatementSource}, and the shape and repeats of its
 * {@link NormalisedText}. One without repeats stands for all lengths of its shape.
 */
public final class ListLengths {
  private static final List<String> TOTALS = List.of("total_ms", "rows", "blocks", "squares");

  private final TextAllowance allowance = new TextAllowance();
  private final Map<List<String>, Integer> firstRepeats = new HashMap<>();
  private final Set<List<Object>> lengthsWithText = new HashSet<>();

  /**
   * Gives an entry its shape, and its text too unless an earlier entry of about that length has
   * one. Entries come most important first.
   */
  public void describe(ObjectNode entry, NormalisedText normalised) {
    entry.remove("query");
    if (!normalised.isComplete()) {
      entry.put("query", normalised.text());
      return;
    }
    entry.put("shape", normalised.shape());
    // The server keeps an entry for each name and each literal of a cursor or a CALL.
    boolean utility = new Lexer(normalised.text()).next().is("declare", "call");
    if (!utility) {
      entry.put("repeats", normalised.repeats());
    }
    int first = firstRepeats.computeIfAbsent(group(entry), any -> normalised.repeats());
    long length = Math.round(3 * Math.log1p(normalised.repeats()));
    if (lengthsWithText.add(List.of(group(entry), length))
        || (!utility && first == normalised.repeats())) {
      entry.put("query", allowance.keep(normalised.text())).put("length", normalised.repeats());
    }
  }

  /**
   * Each merged statement has the sum of the figures, the text whose length is nearest to that of
   * the average call, and the queryid of the shortest entry. Those that took most time come first.
   *
   * @param called the entries to add up
   * @param all those that may supply the text and the queryid
   */
  public static List<ObjectNode> merge(List<ObjectNode> called, List<? extends JsonNode> all) {
    Map<List<String>, List<JsonNode>> groups = new HashMap<>();
    all.stream()
        .filter(entry -> entry.has("shape"))
        .forEach(
            entry -> groups.computeIfAbsent(group(entry), any -> new ArrayList<>()).add(entry));
    groups.values().removeIf(entries -> !differInLength(entries));

    List<ObjectNode> statements = new ArrayList<>();
    Map<List<String>, List<ObjectNode>> merged = new LinkedHashMap<>();
    for (ObjectNode entry : called) {
      if (groups.containsKey(group(entry))) {
        merged.computeIfAbsent(group(entry), any -> new ArrayList<>()).add(entry);
      } else {
        statements.add(entry);
      }
    }
    merged.forEach(
        (group, entries) -> statements.add(sum(entries, groups.getOrDefault(group, List.of()))));
    statements.sort(Comparator.comparingDouble(each -> -each.path("total_ms").asDouble()));
    return statements;
  }

  /** Whether {@link #merge} has made it. */
  public static boolean isMerged(JsonNode statement) {
    return statement.has("shape") && !statement.has("repeats");
  }

  private static boolean differInLength(List<JsonNode> entries) {
    JsonNode first = entries.get(0).path("repeats");
    return entries.stream()
        .anyMatch(entry -> isMerged(entry) || !entry.path("repeats").equals(first));
  }

  private static ObjectNode sum(List<ObjectNode> entries, List<JsonNode> all) {
    long calls = entries.stream().mapToLong(entry -> entry.path("calls").asLong()).sum();
    ObjectNode sum = entries.get(0).deepCopy().put("calls", calls);
    for (String total : TOTALS) {
      if (sum.hasNonNull(total)) {
        sum.put(total, entries.stream().mapToDouble(entry -> entry.path(total).asDouble()).sum());
      }
    }
    double average =
        entries.stream()
                .mapToDouble(each -> each.path("calls").asDouble() * each.path("repeats").asInt())
                .sum()
            / (double) calls;
    all.stream()
        .filter(entry -> entry.has("query"))
        .min(
            Comparator.comparing(
                    (JsonNode entry) ->
                        NormalisedText.whyIncomplete(entry.path("query").asText()).isPresent())
                .thenComparingDouble(entry -> Math.abs(entry.path("length").asInt() - average)))
        .ifPresent(entry -> sum.set("query", entry.get("query")));
    all.stream()
        .min(
            Comparator.comparingInt((JsonNode entry) -> entry.path("repeats").asInt())
                .thenComparingLong(entry -> entry.path("queryid").asLong()))
        .ifPresent(entry -> sum.set("queryid", entry.get("queryid")));
    return sum.without("repeats");
  }

  private static List<String> group(JsonNode entry) {
    return List.of(
        entry.path("shape").asText(), entry.path("role").asText(), entry.path("toplevel").asText());
  }
}
