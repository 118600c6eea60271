package amaze.apply;

import amaze.index.Index;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Compares definitions that may be spelled differently, as a DBA's and pg_get_indexdef()'s are. */
final class IndexDefinitionComparator {
  private IndexDefinitionComparator() {}

  static boolean startAlike(Index one, Index other) {
    return bare(one.keys().get(0).sql()).equals(bare(other.keys().get(0).sql()));
  }

  static boolean areAlike(Index one, Index other) {
    return bare(one.definition()).equals(bare(other.definition()));
  }

  /**
   * Without brackets, schemas, quotes, and the casts that the server adds to constants and to text.
   */
  static List<String> bare(String sql) {
    Tokens tokens = Tokens.of(sql);
    List<String> words = new ArrayList<>();
    int next = 0;
    while (next < tokens.size()) {
      int at = next++;
      Token token = tokens.get(at);
      if (token.is("::") && (tokens.get(at - 1).isLiteral() || tokens.get(at + 1).is("text"))) {
        next = tokens.afterType(at + 1);
      } else if (!token.is("(", ")", ".") && !tokens.get(at + 1).is(".")) {
        words.add(token.isName() ? token.name() : token.value());
      }
    }
    return words;
  }
}
