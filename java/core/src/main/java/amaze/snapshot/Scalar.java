package amaze.snapshot;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The types whose values have stand-ins, and how each is written. */
enum Scalar {
  SMALLINT(Family.NUMBER, "int2"),
  INTEGER(Family.NUMBER, "int4|int8|oid"),
  FRACTION(Family.NUMBER, "numeric|float4|float8"),
  DATE(Family.MOMENT, "date"),
  TIMESTAMP(Family.MOMENT, "timestamp"),
  TIMESTAMPTZ(Family.MOMENT, "timestamptz"),
  UUID(Family.UUID, "uuid"),
  TEXT(Family.TEXT, "text|varchar|name|ltree|json|jsonb"),
  PADDED_TEXT(Family.TEXT, "bpchar"),
  CASELESS_TEXT(Family.TEXT, "citext"),
  ADDRESS(Family.RANKED, "inet|cidr"),
  MAC_ADDRESS(Family.RANKED, "macaddr|macaddr8"),
  BYTES(Family.RANKED, "bytea"),
  BITS(Family.RANKED, "bit|varbit"),
  TIME(Family.RANKED, "time|timetz"),
  INTERVAL(Family.RANKED, "interval"),
  MONEY(Family.RANKED, "money"),
  /** The schema shows all its values. */
  LABEL(Family.LABEL, "bool|anyenum|regclass|regconfig|regtype"),
  /** Its values are left out. */
  OTHER(Family.OTHER, ".*");

  /**
   * Values of one family can be compared with each other. Only the server can order a ranked one.
   */
  enum Family {
    NUMBER,
    MOMENT,
    UUID,
    TEXT,
    RANKED,
    LABEL,
    OTHER
  }

  static final int DAY = 86_400;

  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4,7})-(\\d\\d)-(\\d\\d)(?: (\\d\\d):(\\d\\d):(\\d\\d(?:\\.\\d+)?)([-+][\\d:]+)?)?( BC)?");

  private final Family family;
  private final String names;

  Scalar(Family family, String names) {
    this.family = family;
    this.names = names;
  }

  static Scalar named(String type) {
    return Stream.of(values())
        .filter(each -> type.matches("(?s)" + each.names))
        .findFirst()
        .orElse(OTHER);
  }

  Family family() {
    return family;
  }

  /**
   * A number, a moment in seconds, or a UUID as a number. None for infinity, NaN and anything else.
   */
  Optional<BigDecimal> toNumber(String text) {
    try {
      Optional<BigDecimal> ordinal =
          switch (family) {
            case NUMBER -> Optional.of(new BigDecimal(text));
            case UUID -> Optional.of(new BigDecimal(new BigInteger(text.replace("-", ""), 16)));
            default ->
                Optional.of(MOMENT.matcher(text)).filter(Matcher::matches).map(Scalar::seconds);
          };
      return ordinal.map(BigDecimal::stripTrailingZeros);
    } catch (NumberFormatException | DateTimeException other) {
      return Optional.empty();
    }
  }

  /** For a ranked type, the ordinal is the rank. */
  String text(BigDecimal ordinal) {
    long whole = ordinal.longValue();
    return switch (this) {
      case DATE -> moment(whole, "uuuu-MM-dd");
      case TIMESTAMP -> moment(whole, "uuuu-MM-dd HH:mm:ss");
      case TIMESTAMPTZ -> moment(whole, "uuuu-MM-dd HH:mm:ss'+00'");
      case UUID ->
          "%032x"
              .formatted(ordinal.toBigInteger())
              .replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
      case ADDRESS -> "10." + (whole >> 16 & 255) + "." + (whole >> 8 & 255) + "." + (whole & 255);
      case MAC_ADDRESS -> "%012x".formatted(whole).replaceAll("(..)(?!$)", "$1:");
      case BYTES -> "\\x%08x".formatted(whole);
      case BITS -> Long.toBinaryString(1 << 20 | whole);
      case TIME -> LocalTime.ofSecondOfDay(Math.min(whole, DAY - 1)).toString();
      case INTERVAL -> whole + " days";
      case SMALLINT, INTEGER -> Long.toString(whole);
      default -> ordinal.stripTrailingZeros().toPlainString();
    };
  }

  private static String moment(long seconds, String pattern) {
    return LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC)
        .format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT))
        .replaceFirst("^\\+", "");
  }

  private static BigDecimal seconds(Matcher moment) {
    int year = Integer.parseInt(moment.group(1));
    LocalDate day =
        LocalDate.of(
            moment.group(8) == null ? year : 1 - year,
            Integer.parseInt(moment.group(2)),
            Integer.parseInt(moment.group(3)));
    long seconds = day.toEpochDay() * DAY;
    if (moment.group(4) == null) {
      return BigDecimal.valueOf(seconds);
    }
    seconds += 3600 * Long.parseLong(moment.group(4)) + 60 * Long.parseLong(moment.group(5));
    seconds -= moment.group(7) == null ? 0 : ZoneOffset.of(moment.group(7)).getTotalSeconds();
    return BigDecimal.valueOf(seconds).add(new BigDecimal(moment.group(6)));
  }
}
