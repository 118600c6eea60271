package amaze.llm;

import amaze.catalog.Table;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Everything from the database reaches a prompt through this class. It takes out the literals and
 * the names that the model may not see, and keeps the rest on one line.
 */
public final class PromptRedactor {
  /** Words of SQL that say nothing about a database. Any other word counts as a name. */
  private static final Set<String> KEYWORDS =
      Set.of(Resources.text(PromptRedactor.class, "keywords.txt").strip().split("\\s+"));

  private static final int LONGEST_VALUE = 40;

  private final boolean values;
  private final boolean names;
  private final Map<String, String> aliases = new HashMap<>();

  public PromptRedactor(LlmSettings settings, List<Table> tables) {
    values = settings.sendValues();
    names = !settings.hideNames();
    tables.forEach(table -> alias(table.name(), "t"));
    tables.forEach(table -> table.columns().forEach(column -> alias(column.name(), "c")));
  }

  public boolean showsValues() {
    return values;
  }

  /** A statement, an index's definition, or a name as SQL writes it. Comments are dropped. */
  public String sql(String sql) {
    return Phrases.line(
        Tokens.of(sql.replaceFirst("^public\\.", "")).text(this::spelling), Integer.MAX_VALUE);
  }

  /** A name as the catalog or a plan has it. */
  public String name(String name) {
    return names ? Phrases.line(name, Integer.MAX_VALUE) : alias(name, "n");
  }

  /** A value from a table, as a literal. */
  public String value(String value) {
    return values ? Quoting.literal(Phrases.line(value, LONGEST_VALUE)) : "?";
  }

  private String spelling(Token token) {
    if (token.isName()) {
      if (token.kind() == Token.Kind.WORD && token.is("true", "false")) {
        return values ? token.text() : "?";
      }
      boolean keyword =
          token.kind() == Token.Kind.WORD
              && KEYWORDS.contains(token.name())
              && !aliases.containsKey(token.name());
      return names || keyword ? token.text() : alias(token.name(), "n");
    }
    return switch (token.kind()) {
      case OPERATOR, PUNCTUATION, PARAMETER -> token.text();
      case STRING, NUMBER -> values ? token.text() : "?";
      default -> "?";
    };
  }

  private String alias(String name, String prefix) {
    return aliases.computeIfAbsent(name, any -> prefix + (aliases.size() + 1));
  }
}
