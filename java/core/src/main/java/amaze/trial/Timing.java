package amaze.trial;

import java.util.Optional;

/**
 * One execution of a call, in milliseconds.
 *
 * @param cpu none for a parallel plan, whose workers' time the backend does not know
 * @param io the time that it waited for reads and writes of blocks
 * @param blocks those that it touched. None if it was stopped
 * @param stopped whether it reached its limit, so that its times are lower bounds
 * @param empty whether it ended without a row
 */
public record Timing(
    double elapsed,
    Optional<Double> cpu,
    double io,
    Optional<Double> blocks,
    boolean stopped,
    boolean empty) {
  public Timing(
      double elapsed, Optional<Double> cpu, double io, Optional<Double> blocks, boolean stopped) {
    this(elapsed, cpu, io, blocks, stopped, false);
  }

  /** Without the time in which other processes had the CPU, as far as that is known. */
  public double busy() {
    return cpu.map(own -> Math.min(elapsed, own + io)).orElse(elapsed);
  }
}
