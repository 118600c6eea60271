package amaze.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of a page. Text can only get into one escaped, and it is all ASCII, for any client
 * encoding.
 */
final class Html {
  static final Html NOTHING = new Html("");

  private static final Pattern PLACE = Pattern.compile("\\{}");

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** Fills each {} of amaze's own markup with a value, which is text unless it is Html. */
  static Html of(String template, Object... values) {
    Iterator<Object> next = List.of(values).iterator();
    return new Html(
        PLACE
            .matcher(template)
            .replaceAll(place -> Matcher.quoteReplacement(markupOf(next.next()))));
  }

  static <T> Html each(Collection<T> items, Function<T, Html> piece) {
    return new Html(items.stream().map(piece).map(Html::toString).collect(joining()));
  }

  Html onlyIf(boolean shown) {
    return shown ? this : NOTHING;
  }

  @Override
  public String toString() {
    return markup;
  }

  private static String markupOf(Object value) {
    if (value instanceof Html html) {
      return html.markup;
    }
    StringBuilder escaped = new StringBuilder();
    String text = value instanceof JsonNode json ? json.asText("") : value.toString();
    text.codePoints()
        .forEach(
            point -> {
              if (point == '\n'
                  || point == '\t'
                  || (point >= ' ' && point < 0x7f && "<>&\"'".indexOf(point) < 0)) {
                escaped.appendCodePoint(point);
              } else if (point != '\r') {
                escaped
                    .append("&#")
                    .append(Character.isISOControl(point) ? 0xfffd : point)
                    .append(';');
              }
            });
    return escaped.toString();
  }
}
