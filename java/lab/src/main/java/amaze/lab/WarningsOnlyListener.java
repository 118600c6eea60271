package amaze.lab;

import amaze.bench.Log;
import amaze.spi.EventListener;
import org.jspecify.annotations.Nullable;

/** Of all that the engine tells, the lab shows only the warnings. */
public enum WarningsOnlyListener implements EventListener {
  ONLY;

  @Override
  public void progress(String phase, int done, int total) {}

  @Override
  public void notice(String message, @Nullable String hint) {}

  @Override
  public void warning(String message, @Nullable String hint) {
    Log.say("WARNING:  %s", message);
  }
}
