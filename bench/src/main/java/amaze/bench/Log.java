package amaze.bench;

import amaze.spi.AmazeException;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Progress and errors, on standard error. */
public final class Log {
  private Log() {}

  @FormatMethod
  public static void say(String format, @Nullable Object... values) {
    System.err.println(String.format(Locale.ROOT, format, values));
  }

  static void error(AmazeException failure) {
    say("ERROR:  %s", failure.message());
    failure.hint().ifPresent(hint -> say("HINT:  %s", hint));
  }
}
