package amaze.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table or view as a statement names it. The lexer alone finds these, because the server cannot
 * parse the statement until its schema is known.
 *
 * @param schema the one that is written before it
 * @param inserted whether the statement inserts into it, which scans nothing
 */
record RelationName(Optional<String> schema, String name, boolean inserted) {
  /** In bytes. */
  private static final int LONGEST_NAME = 63;

  private static final String[] END_OF_FROM =
      "select where group having window order limit offset for set values returning when"
          .split(" ");

  private static final String[] NO_RELATION = {
    "select", "with", "values", "table", "set", "of", "nowait", "skip"
  };

  /** Each once, in the order of the text. */
  static List<RelationName> allIn(Tokens query) {
    List<RelationName> found = new ArrayList<>();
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
          found.add(at(query, i));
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
    return found.stream()
        .filter(each -> each.schema.isPresent() || !commonTables.contains(each.name))
        .distinct()
        .toList();
  }

  /** The same name in another schema, or in none. */
  RelationName in(Optional<String> other) {
    return new RelationName(other, name, inserted);
  }

  private static RelationName at(Tokens query, int start) {
    int last = query.afterName(start) - 1;
    return new RelationName(
        last > start ? Optional.of(query.get(last - 2).name()) : Optional.empty(),
        truncated(query.get(last).name()),
        query.reads(start - 2, "insert", "into"));
  }

  /** As the server cuts a name that is too long. */
  private static String truncated(String name) {
    CharBuffer characters = CharBuffer.wrap(name);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(characters, ByteBuffer.allocate(LONGEST_NAME), true);
    return name.substring(0, characters.position());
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
