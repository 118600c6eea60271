package amaze.llm;

import amaze.spi.EventListener;
import amaze.text.Phrases;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Gives the replies of a stored run again, with no network. Ids are numbered anew in each run, so
 * each is taken to today's id of the same index.
 */
public final class ReplayChatModel implements ChatModel {
  private static final Pattern QUOTED = Pattern.compile("\"(\\w+)\"");

  /** A stored question, with its reply if it had one. */
  public record Stored(
      String agent, String prompt, Map<String, String> legend, Optional<String> reply) {}

  private final String name;
  private final Iterator<Stored> stored;
  private final EventListener events;
  private int differing;

  public ReplayChatModel(String name, List<Stored> stored, EventListener events) {
    this.name = name;
    this.stored = stored.iterator();
    this.events = events;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Reply ask(Prompt prompt, int limit) {
    Stored then = stored.hasNext() ? stored.next() : null;
    if (then == null || !then.agent().equals(prompt.agent())) {
      throw ChatModel.spent(
          "the stored conversation has no such question here",
          "Replay a run with the arguments and options that it had.");
    }
    differing += then.prompt().equals(prompt.text()) ? 0 : 1;
    Map<String, String> today = new HashMap<>();
    prompt.legend().forEach((id, meaning) -> today.put(meaning, id));
    String text =
        QUOTED
            .matcher(then.reply().orElseThrow(() -> ChatModel.nonsense("it gave no answer then")))
            .replaceAll(
                found -> {
                  String meaning = then.legend().get(found.group(1));
                  return meaning == null
                      ? found.group()
                      : '"' + today.getOrDefault(meaning, "gone") + '"';
                });
    return new Reply(text, Ending.COMPLETE, Usage.NONE);
  }

  @Override
  public void close() {
    if (differing > 0) {
      events.notice(
          Phrases.count(differing, "replayed reply was", "replayed replies were")
              + " given to another prompt than today's",
          "The workload, the statistics or the settings have changed since that run.");
    }
  }
}
