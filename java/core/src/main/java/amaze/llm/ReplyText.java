package amaze.llm;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Finds the JSON object in what a model wrote. */
final class ReplyText {
  private static final String END_OF_THOUGHT = "</think>";

  private ReplyText() {}

  /** Reasoning models think aloud first, and others put a sentence or a code fence around it. */
  static Optional<JsonNode> object(String text) {
    int thought = text.lastIndexOf(END_OF_THOUGHT);
    int start = text.indexOf('{', Math.max(0, thought));
    int end = text.lastIndexOf('}');
    return start < 0 || end < start
        ? Optional.empty()
        : Json.tryParse(text.substring(start, end + 1));
  }
}
