package amaze.llm;

import amaze.host.AmazeException;
import amaze.host.SqlState;

/** Stands where a model would, and sends nothing. */
public final class Preview implements ChatModel {
  @Override
  public String name() {
    return "preview";
  }

  @Override
  public Reply ask(Prompt prompt, int limit) {
    throw new AmazeException(SqlState.MODEL_NOT_ASKED, "a preview sends nothing", null);
  }
}
