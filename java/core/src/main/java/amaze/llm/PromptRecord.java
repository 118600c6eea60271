package amaze.llm;

import java.util.Optional;

/**
 * A question and what came of it, as the history keeps them.
 *
 * @param reply none where the question was not sent, or got no answer
 * @param usage that of every try
 */
public record PromptRecord(Prompt prompt, Optional<String> reply, ChatModel.Usage usage) {}
