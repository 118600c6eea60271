package amaze.llm;

/**
 * Counts tokens without knowing the model, and errs on the high side. Small models spend one on
 * each digit and sign.
 */
public final class TokenCount {
  private static final int LETTERS = 4;

  private TokenCount() {}

  public static int of(String text) {
    int tokens = 0;
    int run = 0;
    for (int i = 0; i < text.length(); i++) {
      char sign = text.charAt(i);
      if (sign >= 'a' && sign <= 'z') {
        tokens += run++ % LETTERS == 0 ? 1 : 0;
      } else {
        run = 0;
        boolean joinsNext = sign == ' ' && i + 1 < text.length() && text.charAt(i + 1) > '9';
        tokens += joinsNext ? 0 : sign < 128 ? 1 : 2;
      }
    }
    return tokens;
  }
}
