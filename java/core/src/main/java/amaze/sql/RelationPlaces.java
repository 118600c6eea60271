package amaze.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Finds the tables and views that a statement names, with the lexer alone. */
public final class RelationPlaces {
  private static final String[] END_OF_FROM =
      "select where group having window order limit offset for set values returning when"
          .split(" ");

  private static final String[] NO_RELATION = {
    "select", "with", "values", "table", "set", "of", "nowait", "skip"
  };

  private RelationPlaces() {}

  /** Where each name starts, in the order of the text. Those of WITH queries are left out. */
  public static List<Integer> in(Tokens query) {
    List<Integer> found = new ArrayList<>();
    Set<String> commonTables = query.cteNames();
    // For each open bracket, whether a comma in it separates relations.
    Deque<Boolean> inFrom = new ArrayDeque<>(List.of(false));
    boolean expected = false;
    for (int i = 0; i < query.size(); i++) {
      Token token = query.get(i);
      Token before = query.get(i - 1);

      if (token.is("(", "[")) {
        inFrom.push(expected);
      } else if (token.is(")", "]") && inFrom.size() > 1) {
        inFrom.pop();
        expected = false;
      } else if (expected && token.isName() && !token.is(NO_RELATION)) {
        expected = token.is("only", "lateral");
        if (!expected && (before.is("into") || !query.get(query.afterName(i)).is("("))) {
          found.add(i);
        }
      } else if (!before.is(".")) {
        boolean opens = opensList(query, i);
        if (opens || token.is(END_OF_FROM)) {
          inFrom.pop();
          inFrom.push(opens);
        }
        expected =
            opens
                || token.is("join", "into", "update", "table")
                || (token.is(",") && inFrom.element());
      }
    }
    found.removeIf(i -> query.afterName(i) == i + 1 && commonTables.contains(query.get(i).name()));
    return found;
  }

  /** The FROM of IS DISTINCT FROM and of extract opens none, nor does USING (a). */
  private static boolean opensList(Tokens query, int i) {
    if (query.get(i).is("using")) {
      return !query.get(i + 1).is("(");
    }
    return query.get(i).is("from")
        && !(query.get(i - 1).is("distinct") && query.get(i - 2).is("is", "not"))
        && !query.reads(i - 3, "extract", "(");
  }
}
