package amaze.llm;

import java.util.List;
import java.util.function.Function;

/** The text of a prompt, written within a number of tokens. A list that is cut says so. */
public final class TokenBoundedText {
  /** For the line that says what is left out. */
  private static final int FOR_REMARK = 16;

  private final StringBuilder text = new StringBuilder();
  private int room;
  private boolean cut;

  public TokenBoundedText(int room) {
    this.room = room;
  }

  /** What must be there, whatever the room. */
  public TokenBoundedText line(String line) {
    text.append(line).append('\n');
    room -= TokenCount.of(line) + 1;
    return this;
  }

  /**
   * Lists as many items as fit, from the first on, and gives those.
   *
   * @param share of the room that is left
   * @param overhead the tokens that each item also takes as a choice in the schema, or 0. One
   *     choice is always listed
   */
  public <T> List<T> list(
      String title, List<T> items, Function<T, String> format, double share, int overhead) {
    line("").line(title + ":");
    double floor = room * (1 - share) + FOR_REMARK;
    int count = 0;
    for (T item : items) {
      String line = format.apply(item);
      if ((count > 0 || overhead == 0) && room - TokenCount.of(line) - 1 - overhead < floor) {
        break;
      }
      line(line);
      room -= overhead;
      count++;
    }
    if (count < items.size()) {
      cut = true;
      line("(" + (items.size() - count) + " more are left out)");
    } else if (count == 0) {
      line("none");
    }
    return items.subList(0, count);
  }

  /** Whether some list did not fit. */
  public boolean isCut() {
    return cut;
  }

  public String text() {
    return text.toString();
  }
}
