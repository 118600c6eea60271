package amaze.workload;

import amaze.sql.Tokens;
import amaze.workload.repair.SquashedLists;
import amaze.workload.repair.TextRepair;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The tokens of a workload's statements, so that each text is lexed and repaired once. */
final class LexedTexts {
  /** A token takes about 80 bytes. Texts beyond a tenth of the heap are lexed anew when needed. */
  private long tokensLeft = Runtime.getRuntime().maxMemory() / 10 / 80;

  private final Map<String, Tokens> lexed = new HashMap<>();
  private final Map<String, Tokens> repaired = new HashMap<>();

  Tokens of(Statement statement) {
    return of(statement.text());
  }

  /** The query in a statement that has one, repaired where normalising has broken it. */
  Tokens repaired(Statement statement) {
    return repaired(statement, SquashedLists.USUAL_LENGTH);
  }

  Tokens repaired(Statement statement, long listLength) {
    String text = SquashedLists.expand(statement.text(), listLength);
    Tokens query = StatementText.query(of(text)).orElseThrow();
    boolean normalised = statement.measured().isPresent() || !query.parameters().isEmpty();
    return normalised ? kept(repaired, text, () -> TextRepair.applyAll(query)) : query;
  }

  private Tokens of(String text) {
    return kept(lexed, text, () -> Tokens.of(text));
  }

  private Tokens kept(Map<String, Tokens> cache, String text, Supplier<Tokens> maker) {
    Tokens tokens = cache.get(text);
    if (tokens == null) {
      tokens = maker.get();
      if (tokens.size() <= tokensLeft) {
        tokensLeft -= tokens.size();
        cache.put(text, tokens);
      }
    }
    return tokens;
  }
}
