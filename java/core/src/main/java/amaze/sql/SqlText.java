package amaze.sql;

import org.jspecify.annotations.Nullable;

/** A piece of SQL that is lexed on first use, and only once. Two are equal if their texts are. */
public final class SqlText {
  private final String text;

  // Tokens are immutable, so a race between threads only repeats the work.
  private @Nullable Tokens tokens;

  public SqlText(String text) {
    this.text = text;
  }

  public String text() {
    return text;
  }

  public Tokens tokens() {
    Tokens lexed = tokens;
    if (lexed == null) {
      lexed = Tokens.of(text);
      tokens = lexed;
    }
    return lexed;
  }

  public Expression expression() {
    return tokens().expression();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SqlText that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
