package amaze.baseline;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.util.Arrays;

/** The option sizes: whose estimates the budget is counted in. */
public enum SizeSource {
  HYPOPG,
  AMAZE;

  public static SizeSource parse(String text) {
    return Arrays.stream(values())
        .filter(each -> each.name().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "invalid sizes " + Phrases.quoted(text), "Use \"hypopg\" or \"amaze\"."));
  }
}
