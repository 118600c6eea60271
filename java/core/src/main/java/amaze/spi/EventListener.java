package amaze.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the engine tells its host while it runs. The result is returned, and an error thrown. */
public interface EventListener {
  /** Called often. The host decides how much of it to show. A total of 0 is unknown. */
  void progress(String phase, int done, int total);

  void notice(String message, @Nullable String hint);

  void warning(String message, @Nullable String hint);

  /** How often a run that has ended asked the planner. The history holds that too. */
  default void plannerCalls(int count) {}

  /** What a run that has ended asked of a model. The history holds that too. */
  default void modelUse(JsonNode statistics) {}

  /** The rows of amaze_explain for a run that has ended. The history holds those too. */
  default void statements(List<ObjectNode> rows) {}

  /** Text whose lines matter. */
  default void document(String text) {
    notice(text, null);
  }

  /** How the host asks for an end while an index is being changed. */
  default CancellationToken stop() {
    return new CancellationToken();
  }

  /** For work that is done again, and would say the same again. */
  default EventListener withoutNotices() {
    EventListener events = this;
    return new EventListener() {
      @Override
      public void progress(String phase, int done, int total) {
        events.progress(phase, done, total);
      }

      @Override
      public void notice(String message, @Nullable String hint) {}

      @Override
      public void warning(String message, @Nullable String hint) {
        events.warning(message, hint);
      }
    };
  }

  /** A failure that the run goes on without. */
  default void warning(AmazeException failure) {
    warning(failure.message(), failure.hint().orElse(null));
  }
}
