package amaze.llm;

import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.function.IntFunction;

/** All questions of one run. It keeps each within the context, and their sum within the cap. */
public final class Conversation implements AutoCloseable {
  /** The share of the context that a prompt may take. The rest is for reasoning and the reply. */
  private static final double FOR_PROMPT = 0.75;

  /** Below this many tokens, a list of ids could be cut off. */
  private static final int SHORTEST_REPLY = 200;

  private static final int LONGEST_KEPT = 20_000;
  private static final int LEAST_ROOM = 1024;

  private final ChatModel model;
  private final EventListener events;
  private int context;
  private int left;
  private Optional<PromptRecord> last = Optional.empty();

  public Conversation(ChatModel model, LlmSettings settings, EventListener events) {
    this.model = model;
    this.events = events;
    this.context = settings.context();
    this.left = settings.maxTokens();
  }

  public String model() {
    return model.name();
  }

  /**
   * The JSON object in the model's reply.
   *
   * @param writer writes the prompt in at most so many tokens. It is called again, for a shorter
   *     one, if the model's context proves smaller than was stated
   */
  public JsonNode ask(IntFunction<Prompt> writer) {
    ChatModel.Usage usage = ChatModel.Usage.NONE;
    while (true) {
      Prompt prompt = writer.apply((int) (FOR_PROMPT * context));
      int estimate = prompt.estimatedTokens();
      if (left - estimate < SHORTEST_REPLY) {
        throw ChatModel.spent(
            "the run has reached its cap on tokens", "Raise amaze.llm_max_tokens.");
      }
      last = Optional.of(new PromptRecord(prompt, Optional.empty(), usage));
      // A reasoning model spends this on its thoughts too.
      int limit = Math.min(context, left) - estimate;
      ChatModel.Reply reply = model.ask(prompt, Math.max(SHORTEST_REPLY, limit));
      usage = usage.plus(reply.usage());
      // A service that counts nothing must not escape the cap.
      left -=
          reply.usage().input() > 0
              ? reply.usage().input() + reply.usage().output()
              : estimate + TokenCount.of(reply.text());
      if (reply.ending() != ChatModel.Ending.OVERFLOW) {
        last = Optional.of(new PromptRecord(prompt, Optional.of(kept(reply.text())), usage));
        return read(reply);
      }
      last = Optional.of(new PromptRecord(prompt, Optional.empty(), usage));
      narrow(estimate);
    }
  }

  /** The last question, once. */
  public Optional<PromptRecord> take() {
    Optional<PromptRecord> taken = last;
    last = Optional.empty();
    return taken;
  }

  @Override
  public void close() {
    model.close();
  }

  /** What overflowed may also be the prompt together with the room for its reply. */
  private void narrow(int estimate) {
    int narrower = estimate < context / 2 ? context / 2 : (int) (FOR_PROMPT * estimate);
    String hint = "Give the model a larger context, and state it in amaze.llm_context.";
    if (FOR_PROMPT * narrower < LEAST_ROOM) {
      throw ChatModel.spent("its context is too small for the shortest prompt", hint);
    }
    context = narrower;
    events.notice(
        "a prompt did not fit the model's context, so amaze now assumes " + context + " tokens",
        hint);
  }

  private static JsonNode read(ChatModel.Reply reply) {
    if (reply.ending() == ChatModel.Ending.REFUSED) {
      throw ChatModel.nonsense("it refused to answer");
    }
    // What is cut off may end in an object that the model only thought about.
    if (reply.ending() == ChatModel.Ending.CUT_OFF) {
      throw new AmazeException(
          SqlState.MODEL_NONSENSE,
          "its answer was cut off",
          "A model that reasons needs a larger amaze.llm_context.");
    }
    return ReplyText.object(reply.text())
        .orElseThrow(() -> ChatModel.nonsense("its answer is not a JSON object"));
  }

  /**
   * The answer is at the end. Every encoding of a database can hold ASCII, and JSON can say all in
   * it.
   */
  private static String kept(String text) {
    return text.substring(Math.max(0, text.length() - LONGEST_KEPT))
        .replaceAll("[^\\n\\t -~]", "?");
  }
}
