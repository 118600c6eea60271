package amaze.llm;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;

/** A language model, or something in its place, that answers one question at a time. */
public interface ChatModel extends AutoCloseable {
  /** Tokens, as the service counted them. */
  record Usage(int input, int output) {
    public static final Usage NONE = new Usage(0, 0);

    /** A server may claim any count, and two of these can be added. */
    private static final int MOST = 1_000_000_000;

    public Usage {
      input = Math.max(0, Math.min(MOST, input));
      output = Math.max(0, Math.min(MOST, output));
    }

    Usage plus(Usage other) {
      return new Usage(input + other.input, output + other.output);
    }
  }

  /** How a reply has ended. */
  enum Ending {
    COMPLETE,
    CUT_OFF,
    REFUSED,
    /** The prompt is longer than the model's context. */
    OVERFLOW
  }

  /** The text was to keep to the prompt's schema, and may not have. */
  record Reply(String text, Ending ending, Usage usage) {}

  /** As the history calls it. */
  String name();

  /**
   * Asks for a reply of at most so many tokens.
   *
   * @throws AmazeException with one of the states that start with MODEL
   */
  Reply ask(Prompt prompt, int limit);

  @Override
  default void close() {}

  /**
   * The failure for an answer that cannot be taken, whether it is malformed or a guard refuses it.
   */
  static AmazeException nonsense(String why) {
    return new AmazeException(SqlState.MODEL_NONSENSE, why, null);
  }

  /** The failure for no answer, where the next question may get one. */
  static AmazeException unavailable(String why, String hint) {
    return new AmazeException(SqlState.MODEL_UNAVAILABLE, why, hint);
  }

  /** The failure after which no question will get an answer. */
  static AmazeException spent(String why, String hint) {
    return new AmazeException(SqlState.MODEL_SPENT, why, hint);
  }
}
