package amaze.advisor;

import static java.util.Objects.requireNonNullElse;

import amaze.catalog.Bytes;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A storage budget as a user writes it: a size, or a share of the tables' size. */
public record Budget(BigDecimal amount, boolean percent) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)([-+]?(?:\\d{1,30}\\.?\\d{0,30}|\\.\\d{1,30}))\\s*(%|b|bytes?|([kmgtp])i?b)?");
  private static final String HINT =
      "Use a size such as '2GB' or '500MB', or a share of the tables' size such as '10%'.";

  /** More than any disk, and small enough that sums of sizes cannot overflow. */
  private static final BigDecimal LARGEST = BigDecimal.valueOf(1L << 60);

  public static Budget parse(@Nullable String text) {
    return parse("budget", text);
  }

  /** The name is that of the argument, for the error. */
  public static Budget parse(String name, @Nullable String text) {
    if (text == null) {
      throw AmazeException.invalid("the " + name + " must not be NULL", HINT);
    }
    Matcher form = FORM.matcher(text.replace('\u00a0', ' ').strip());
    if (!form.matches()) {
      throw AmazeException.invalid("invalid " + name + " " + Phrases.quoted(text), HINT);
    }
    BigDecimal number = new BigDecimal(form.group(1));
    if (number.signum() < 0) {
      throw AmazeException.invalid(
          "the " + name + " " + Phrases.quoted(text) + " is negative", HINT);
    }
    String prefix = requireNonNullElse(form.group(3), "").toLowerCase(Locale.ROOT);
    int power = prefix.isEmpty() ? 0 : "kmgtp".indexOf(prefix) + 1;
    return new Budget(
        number.multiply(BigDecimal.valueOf(1024).pow(power)), "%".equals(form.group(2)));
  }

  public Bytes resolve(Supplier<Bytes> sizeOfTables) {
    BigDecimal bytes =
        percent
            ? amount.multiply(BigDecimal.valueOf(sizeOfTables.get().value())).movePointLeft(2)
            : amount;
    return new Bytes(bytes.min(LARGEST).longValue());
  }
}
