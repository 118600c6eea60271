package amaze.apply;

import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.workload.Sampler;
import java.time.Duration;
import java.util.Optional;

/**
 * Whether new indexes are built hidden and timed.
 *
 * @param prove none for the default, which is to do so where the server allows it
 * @param limit for one trial of all new indexes
 */
public record TrialOptions(Optional<Boolean> prove, Duration limit) {
  public static TrialOptions parse(Arguments options) {
    return new TrialOptions(
        options.text("prove").map(any -> options.flag("prove")),
        options.duration("prove_limit").orElse(Duration.ofMinutes(20)));
  }

  /** Throws if the caller has asked for trials, and there can be none. */
  public void require(Session session) {
    if (!prove.orElse(false) || new HiddenIndexes(session).isAvailable()) {
      return;
    }
    boolean preloaded = Sampler.isPreloaded(session);
    throw new AmazeException(
        SqlState.MISSING_PREREQUISITE,
        preloaded
            ? "the option prove needs the extension amaze, and a superuser's session"
            : "the option prove needs amaze in shared_preload_libraries",
        preloaded
            ? "Create or update the extension. Then call its procedure, or run the command as a superuser."
            : "Add it and restart the server, or leave the option out. On a clone, the option measure of amaze_recommend needs no restart.");
  }
}
