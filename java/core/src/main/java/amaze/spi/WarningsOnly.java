package amaze.spi;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on the messages of warnings, and nothing else that the engine tells. */
public record WarningsOnly(Consumer<String> out, CancellationToken stop) implements EventListener {
  @Override
  public void progress(String phase, int done, int total) {}

  @Override
  public void notice(String message, @Nullable String hint) {}

  @Override
  public void warning(String message, @Nullable String hint) {
    out.accept(message);
  }
}
