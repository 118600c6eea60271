package amaze.llm;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;

/** Stands where a model would, and sends nothing. */
public final class DryRunChatModel implements ChatModel {
  @Override
  public String name() {
    return "preview";
  }

  @Override
  public Reply ask(Prompt prompt, int limit) {
    throw new AmazeException(SqlState.MODEL_NOT_ASKED, "a preview sends nothing", null);
  }
}
