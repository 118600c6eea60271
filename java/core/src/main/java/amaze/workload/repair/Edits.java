package amaze.workload.repair;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.HashMap;
import java.util.Map;

/** Replacements of runs of tokens, which must not overlap. */
public final class Edits {
  private record Replacement(int end, String sql) {}

  private final Tokens original;
  private final Map<Integer, Replacement> edits = new HashMap<>();

  public Edits(Tokens original) {
    this.original = original;
  }

  public Edits replace(int start, int end, String sql) {
    edits.put(start, new Replacement(end, sql));
    return this;
  }

  /** The range must lie within the original. */
  Edits replace(Tokens range, String sql) {
    return replace(range.start() - original.start(), range.end() - original.start(), sql);
  }

  public Edits replace(int index, String sql) {
    return replace(index, index + 1, sql);
  }

  /** The form that is allowed wherever a parameter is, even in FETCH FIRST. */
  public static String cast(String value, String type) {
    return "CAST(" + value + " AS " + type + ")";
  }

  /**
   * The planner cannot look into a subquery, so it estimates as for any value. The outer cast keeps
   * IN and ANY from reading it as their own subquery.
   */
  public static String opaque(String value, String type) {
    return cast("(SELECT " + value + ")", type);
  }

  public Tokens result() {
    if (edits.isEmpty()) {
      return original;
    }
    StringBuilder sql = new StringBuilder();
    int next = 0;
    while (next < original.size()) {
      Replacement edit = edits.get(next);
      Token token = original.get(next);
      sql.append(token.spaced() || (edit != null && !original.get(next - 1).is("(")) ? " " : "");
      sql.append(edit == null ? token.text() : edit.sql());
      next = edit == null ? next + 1 : edit.end();
      if (edit != null && original.get(next).isName()) {
        sql.append(' ');
      }
    }
    return Tokens.of(sql.toString());
  }
}
