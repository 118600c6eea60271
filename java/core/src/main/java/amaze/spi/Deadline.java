package amaze.spi;

import java.time.Duration;

/** The moment at which a run must make do with what it knows. */
public final class Deadline {
  private static final Duration LONGEST = Duration.ofDays(365);

  public static final Deadline NEVER = after(LONGEST);

  private final long start;
  private final Duration limit;

  private Deadline(long start, Duration limit) {
    this.start = start;
    this.limit = limit;
  }

  public static Deadline after(Duration limit) {
    return new Deadline(System.nanoTime(), limit.compareTo(LONGEST) > 0 ? LONGEST : limit);
  }

  /** An earlier deadline, for a phase that must leave time to those after it. */
  public Deadline share(double fraction) {
    return new Deadline(start, Duration.ofNanos((long) (limit.toNanos() * fraction)));
  }

  /** The same as a share of the time that is left. */
  public Deadline shareOfRest(double fraction) {
    return after(Duration.ofNanos((long) (remaining().toNanos() * fraction)));
  }

  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  public Duration remaining() {
    return limit.minus(elapsed());
  }

  /** Whether two thirds of the time have gone. */
  public boolean isNear() {
    return share(2.0 / 3).passed();
  }

  /** Whether work that takes this long would end in time. */
  public boolean allows(Duration work) {
    return remaining().compareTo(work) >= 0;
  }

  public boolean passed() {
    return remaining().isNegative();
  }
}
