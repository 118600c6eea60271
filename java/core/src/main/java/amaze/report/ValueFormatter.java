package amaze.report;

import amaze.catalog.Bytes;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The history's values as a page shows them. A NULL is a dash. */
final class ValueFormatter {
  private static final String DASH = "\u2013";

  private static final int LONGEST_STATEMENT = 3_000;

  private ValueFormatter() {}

  static String size(JsonNode bytes) {
    return bytes.isNumber() ? new Bytes(bytes.asLong()).toString() : DASH;
  }

  static String percent(JsonNode percent) {
    return percent.isNumber() ? percent(percent.asDouble()) : DASH;
  }

  static String percent(double percent) {
    return (percent < 0 ? "\u2212" : "") + Phrases.percent(Math.abs(percent) / 100);
  }

  static String ratio(JsonNode ratio) {
    return ratio.isNumber()
        ? String.format(Locale.ROOT, "%.2f", ratio.asDouble()).replace('-', '\u2212')
        : DASH;
  }

  /** In the server's time zone, to the minute. */
  static String moment(JsonNode timestamp) {
    return timestamp.isTextual()
        ? timestamp.asText().substring(0, "2000-01-01T00:00".length()).replace('T', ' ')
        : DASH;
  }

  static String statement(JsonNode row) {
    String text = row.path("query").asText().strip();
    return text.codePointCount(0, text.length()) <= LONGEST_STATEMENT
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_STATEMENT)) + " ...";
  }

  /** A heading that starts with # is over numbers. */
  static <T> Html table(List<String> headings, List<T> rows, Function<T, List<Object>> cells) {
    List<Integer> places = IntStream.range(0, headings.size()).boxed().toList();
    Function<Integer, String> kind =
        place -> headings.get(place).startsWith("#") ? "number" : "text";
    return Html.of(
        "<div class=\"scroll\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n",
        Html.each(
            places,
            place ->
                Html.of(
                    "<th class=\"{}\">{}</th>",
                    kind.apply(place),
                    headings.get(place).replace("#", ""))),
        Html.each(
            rows.stream().map(cells).toList(),
            row ->
                Html.of(
                    "<tr>{}</tr>\n",
                    Html.each(
                        places,
                        place ->
                            Html.of(
                                "<td class=\"{}\">{}</td>", kind.apply(place), row.get(place))))));
  }

  /** The last line of a list that shows only its first items. */
  static Html rest(int all, int shown, String where) {
    return Html.of("<p class=\"quiet\">{} more are in {}.</p>\n", all - shown, where)
        .onlyIf(all > shown);
  }

  static <T> List<T> first(int count, List<T> items) {
    return items.subList(0, Math.min(count, items.size()));
  }
}
