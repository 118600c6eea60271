package amaze.bench;

import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.EventListener;
import amaze.spi.WarningsOnly;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Progress and errors, on standard error. */
public final class Log {
  /** Of all that the engine tells, only the warnings are shown. */
  public static final EventListener WARNINGS =
      new WarningsOnly(message -> say("WARNING:  %s", message), new CancellationToken());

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
