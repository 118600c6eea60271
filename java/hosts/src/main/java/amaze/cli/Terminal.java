package amaze.cli;

import static java.util.Objects.requireNonNullElse;

import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Messages on standard error, as psql shows them, and a progress bar if that is a terminal. */
final class Terminal implements EventListener {
  private static final int BAR_WIDTH = 24;
  private static final long REDRAW_NANOS = 50_000_000;
  private static final String ERASE_LINE = "\r\u001b[K";

  /** The launcher sets this, because Java cannot tell. */
  private final boolean interactive = Boolean.getBoolean("amaze.terminal");

  private final CancellationToken stop = new CancellationToken();
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private String shownPhase = "";
  private long shownAt;
  private final ObjectNode statistics = Json.object().put("planner_calls", 0);

  @Override
  public void progress(String phase, int done, int total) {
    if (!interactive || (phase.equals(shownPhase) && System.nanoTime() - shownAt < REDRAW_NANOS)) {
      return;
    }
    shownPhase = phase;
    shownAt = System.nanoTime();
    // With no total, a marker goes round instead.
    int filled = total > 0 ? BAR_WIDTH * done / total : done % BAR_WIDTH;
    String bar = total > 0 ? "#".repeat(filled) : " ".repeat(filled) + "#";
    System.err.print(
        ERASE_LINE
            + "["
            + bar
            + " ".repeat(BAR_WIDTH - bar.length())
            + "] "
            + phase
            + (total > 0 ? " " + done + "/" + total : done > 0 ? ", step " + done : ""));
    System.err.flush();
  }

  @Override
  public CancellationToken stop() {
    return stop;
  }

  @Override
  public void notice(String message, @Nullable String hint) {
    print("NOTICE", message, hint);
  }

  @Override
  public void warning(String message, @Nullable String hint) {
    warnings.add(message);
    print("WARNING", message, hint);
  }

  List<String> warnings() {
    return warnings;
  }

  @Override
  public void plannerCalls(int count) {
    statistics.put("planner_calls", count);
  }

  @Override
  public void modelUse(JsonNode use) {
    statistics.set("llm", use);
  }

  @Override
  public void document(String text) {
    clearProgress();
    System.err.println(text);
  }

  void statistics() {
    print("STATISTICS", statistics.toString(), null);
  }

  void error(AmazeException failure) {
    print("ERROR", failure.message(), failure.hint().orElse(null));
  }

  void clearProgress() {
    if (!shownPhase.isEmpty()) {
      System.err.print(ERASE_LINE);
      System.err.flush();
      shownPhase = "";
    }
  }

  /** The engine's hints name the extension's settings, which are flags here. */
  private void print(String level, String message, @Nullable String hint) {
    clearProgress();
    System.err.print(wrapped(level, message, false));
    if (hint != null) {
      System.err.print(wrapped("HINT", inCommandTerms(hint), true));
    }
  }

  private static String wrapped(String level, String text, boolean mayHoldSql) {
    String label = level + ":  ";
    int width = Wrapping.widthIf("amaze.terminal");
    return Wrapping.lines(
        label, Phrases.line(text, Integer.MAX_VALUE), label.length(), width, mayHoldSql);
  }

  static String inCommandTerms(String hint) {
    if (hint.startsWith("The options are ")) {
      return hint;
    }
    String calls =
        hint.replaceAll(
                "CALL amaze_(\\w+)\\((\\d+), ('[^']*')\\)", "amaze $1 --run-id $2 --options $3")
            .replaceAll("CALL amaze_(\\w+)\\((\\d+)\\)", "amaze $1 --run-id $2");
    return Pattern.compile("(?:amaze\\.(llm_\\w+)|\\b(time_limit|run_id))")
        .matcher(
            calls
                .replaceAll("amaze_(replica|workload)_(\\w+)\\(\\)", "\"amaze $1 $2\"")
                .replaceAll("amaze_(\\w+)\\(\\)", "\"amaze $1\""))
        .replaceAll(
            name -> "--" + requireNonNullElse(name.group(1), name.group()).replace('_', '-'));
  }
}
