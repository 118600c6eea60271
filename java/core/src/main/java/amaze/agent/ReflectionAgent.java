package amaze.agent;

import amaze.llm.Prompt;
import amaze.llm.Schemas;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Looks at what the steps so far have come to, and advises the next planning. */
record ReflectionAgent() implements Agent<ReflectionAgent.Suggestion> {
  /** What it can tell the planning agent: Figure 3(a) of the paper, and S4. */
  enum Suggestion {
    NONE("carry on"),
    S1("the last step changed nothing, so choose another action or Stop"),
    S2("the last answer was not valid, so choose one of the actions on offer"),
    S3("more can be gained, so choose Selection or Combination"),
    S4("the last step lost time, so choose Revision");

    final String advice;

    Suggestion(String advice) {
      this.advice = advice;
    }
  }

  @Override
  public String role() {
    return "reflection";
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder.Draft draft) {
    List<String> names = Stream.of(Suggestion.values()).map(Suggestion::name).toList();
    return draft.prompt(Map.of("suggestion", Schemas.oneOf(names)));
  }

  @Override
  public Outcome<Suggestion> apply(JsonNode reply, AgentState state) {
    Suggestion suggestion =
        Agent.oneOf(
            reply.path("suggestion"),
            List.of(Suggestion.values()),
            Suggestion::name,
            "a suggestion");
    return new Outcome<>(suggestion, suggestion + ": " + suggestion.advice, List.of());
  }
}
