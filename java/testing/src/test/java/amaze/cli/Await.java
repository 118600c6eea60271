package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.spi.Deadline;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Waiting for another process to get somewhere. */
final class Await {
  private Await() {}

  static void until(int seconds, BooleanSupplier condition) throws InterruptedException {
    Deadline deadline = Deadline.after(Duration.ofSeconds(seconds));
    while (!condition.getAsBoolean()) {
      assertThat(deadline.passed()).as("waited %d s", seconds).isFalse();
      Thread.sleep(20);
    }
  }

  /** A new superuser's session in this client's database, once a crashed server is back. */
  static Client recovery(int seconds, Client lost) throws InterruptedException {
    AtomicReference<Client> fresh = new AtomicReference<>();
    until(
        seconds,
        () -> {
          try {
            fresh.set(lost.as("postgres"));
            return true;
          } catch (IllegalStateException recovering) {
            return false;
          }
        });
    return fresh.get();
  }
}
