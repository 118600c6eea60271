package amaze.catalog;

import java.util.List;
import java.util.Locale;

/** An amount of storage. Units are PostgreSQL's: 1 GB is 1024 MB. */
public record Bytes(long value) implements Comparable<Bytes> {
  public static final Bytes ZERO = new Bytes(0);

  private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  public Bytes plus(Bytes other) {
    return new Bytes(value + other.value);
  }

  public Bytes minus(Bytes other) {
    return new Bytes(value - other.value);
  }

  public Bytes times(double factor) {
    return new Bytes((long) (value * factor));
  }

  public boolean exceeds(Bytes other) {
    return value > other.value;
  }

  @Override
  public int compareTo(Bytes other) {
    return Long.compare(value, other.value);
  }

  @Override
  public String toString() {
    double amount = (double) value;
    int unit = 0;
    while (amount >= 1024 && unit < UNITS.size() - 1) {
      amount /= 1024;
      unit++;
    }
    String number = String.format(Locale.ROOT, amount < 10 ? "%.1f" : "%.0f", amount);
    return number.replaceFirst("\\.0$", "") + " " + UNITS.get(unit);
  }
}
