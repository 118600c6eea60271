package amaze.ingest;

import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Numbers as PostgreSQL or a spreadsheet of any country writes them. */
final class LocaleNumberParser {
  private static final Pattern PLAIN =
      Pattern.compile("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?");
  private static final Pattern SPACING = Pattern.compile("[\\s\\p{Zs}'\u2019]");

  /** 1,234 and 1.234: a whole number in one country, and a fraction in the next. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern POINTS_GROUP =
      Pattern.compile("[1-9]\\d{0,2}(\\.\\d{2,3})*\\.\\d{3}(,\\d*)?");
  private static final Pattern COMMAS_GROUP =
      Pattern.compile("[1-9]\\d{0,2}(,\\d{2,3})*,\\d{3}(\\.\\d*)?");

  private final boolean decimalComma;
  private final boolean decimalPoint;

  /**
   * The decimal mark is the one that these values show. Where none does, a point is PostgreSQL's
   * own, and a comma is that of a spreadsheet which separates with semicolons.
   */
  LocaleNumberParser(List<String> values, char separator) {
    boolean comma =
        values.stream().anyMatch(value -> showsMark(value, ',', COMMAS_GROUP, POINTS_GROUP));
    boolean point =
        values.stream().anyMatch(value -> showsMark(value, '.', POINTS_GROUP, COMMAS_GROUP));
    boolean hasCommas = values.stream().anyMatch(value -> value.contains(","));
    decimalComma = comma || (!point && hasCommas && separator == ';');
    decimalPoint = point || (!comma && !hasCommas);
  }

  /** Empty for what is no number, or could be either of two. */
  OptionalDouble parse(String value, boolean whole) {
    String text = SPACING.matcher(value).replaceAll("");
    boolean grouped = POINTS_GROUP.matcher(text).matches() || COMMAS_GROUP.matcher(text).matches();
    if (!whole && AMBIGUOUS.matcher(text).matches()) {
      if (!decimalComma && !decimalPoint) {
        return OptionalDouble.empty();
      }
      grouped = text.contains(",") ? !decimalComma : !decimalPoint;
    }
    if (grouped) {
      text = text.replace(POINTS_GROUP.matcher(text).matches() ? "." : ",", "");
    }
    text = text.replace(',', '.');
    return PLAIN.matcher(text).matches()
        ? OptionalDouble.of(Double.parseDouble(text))
        : OptionalDouble.empty();
  }

  private static boolean showsMark(String value, char mark, Pattern groups, Pattern otherGroups) {
    String text = SPACING.matcher(value).replaceAll("");
    return !AMBIGUOUS.matcher(text).matches()
        && (otherGroups.matcher(text).matches()
            || (text.indexOf(mark) >= 0 && !groups.matcher(text).matches()));
  }
}
