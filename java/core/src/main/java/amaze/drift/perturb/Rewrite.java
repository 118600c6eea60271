package amaze.drift.perturb;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A statement's text with the edits that a cursor has chosen. */
final class Rewrite {
  private final Tokens statement;
  private final Map<Slot, TokenEdit> changes;
  private final Map<Integer, Map.Entry<Tokens, String>> replaced = new HashMap<>();
  private final Map<Integer, List<String>> inserted = new HashMap<>();
  private final Map<Integer, Integer> opened = new HashMap<>();
  private final Map<Integer, Integer> closed = new HashMap<>();

  /** The changes come in the order of their slots. */
  Rewrite(Tokens statement, Map<Slot, TokenEdit> changes) {
    this.statement = statement;
    this.changes = changes;
    List<Tokens> alternatives = new ArrayList<>();
    changes.forEach(
        (slot, change) -> {
          for (Tokens place : slot.places().stream().distinct().toList()) {
            if (place.size() == 0) {
              inserted.computeIfAbsent(place.start(), any -> new ArrayList<>()).add(change.sql());
            } else {
              replaced.put(place.start(), Map.entry(place, change.sql()));
            }
          }
          if (change.kind() == Edit.Category.OR) {
            addAlternative(slot.context(), alternatives);
          }
        });
    // Without brackets an OR would also undo the conditions around it, the joins among them.
    for (Tokens range : alternatives) {
      opened.merge(range.start(), 1, Integer::sum);
      closed.merge(range.end(), 1, Integer::sum);
    }
  }

  Perturbed result() {
    Map<Tokens, Edit.Category> kinds = new LinkedHashMap<>();
    changes.forEach(
        (slot, change) ->
            kinds.merge(
                slot.context(),
                change.kind(),
                (one, other) -> Collections.min(List.of(one, other))));
    List<Edit> edits = new ArrayList<>();
    kinds.forEach(
        (context, kind) ->
            edits.add(
                new Edit(
                    kind,
                    context.text(),
                    context.size() == 0
                        ? String.join(" ", inserted.getOrDefault(context.start(), List.of()))
                            .replaceFirst("^, ", "")
                        : text(context, false))));
    return new Perturbed(
        text(statement, true),
        changes.keySet().stream().mapToInt(slot -> slot.places().size()).sum(),
        edits);
  }

  /** Neighbours that share a term share one pair of brackets. */
  private static void addAlternative(Tokens pair, List<Tokens> alternatives) {
    for (int i = 0; i < alternatives.size(); i++) {
      Tokens earlier = alternatives.get(i);
      if (earlier.start() < pair.start()
          && pair.start() < earlier.end()
          && earlier.end() < pair.end()) {
        alternatives.set(i, earlier.through(pair));
        return;
      }
    }
    alternatives.add(pair);
  }

  private String text(Tokens range, boolean whole) {
    StringBuilder text = new StringBuilder();
    boolean apart = false;
    int i = range.start();
    while (true) {
      if (whole) {
        text.append(")".repeat(closed.getOrDefault(i, 0)));
        for (String sql : inserted.getOrDefault(i, List.of())) {
          text.append(sql.startsWith(",") ? "" : " ").append(sql);
          apart = true;
        }
      }
      if (i >= range.end()) {
        return text.toString().strip();
      }
      Token token = statement.get(i);
      Map.Entry<Tokens, String> replacement = replaced.get(i);
      // What was apart by its kind of character may no longer be, as in a=-1 or 'x'ORDER.
      boolean touches = apart || replacement != null;
      boolean bracketed = token.is("(", ")", ",") || statement.get(i - 1).is("(");
      text.append(
          token.spaced()
                  || (touches && !bracketed)
                  || (replacement != null && token.is("(") && !statement.get(i - 1).is("("))
              ? " "
              : "");
      text.append("(".repeat(whole ? opened.getOrDefault(i, 0) : 0));
      text.append(replacement == null ? token.text() : replacement.getValue());
      apart = replacement != null;
      i = replacement == null ? i + 1 : replacement.getKey().end();
    }
  }
}
