package amaze.llm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * One question to a model. What changes least comes first, so that a server can keep its work on
 * it.
 *
 * @param background what is the same in every question of a run that has it
 * @param schema the JSON schema of the reply, whose choices are the legal ones
 * @param legend what each id among those choices stands for. It is never sent
 */
public record Prompt(
    String agent,
    String instructions,
    String background,
    String question,
    JsonNode schema,
    Map<String, String> legend) {
  /** The user's message. */
  public String text() {
    return background + question;
  }

  /** The same question, with at least so many more tokens that say nothing. */
  Prompt longer(int tokens) {
    return new Prompt(
        agent, instructions, background, question + "\n" + " .".repeat(tokens), schema, legend);
  }

  /** Some services put the schema into the prompt. */
  public int estimatedTokens() {
    return TokenCount.of(instructions) + TokenCount.of(text()) + TokenCount.of(schema.toString());
  }
}
