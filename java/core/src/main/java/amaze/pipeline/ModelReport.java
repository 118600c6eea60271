package amaze.pipeline;

import amaze.advisor.Step;
import amaze.agent.AgentAdvisor;
import amaze.llm.Prompt;
import amaze.llm.PromptRecord;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** What a run says about its model at the end. */
final class ModelReport {
  private ModelReport() {}

  /** The figures of --statistics. None where no model was asked. */
  static Optional<ObjectNode> statistics(List<Step> steps) {
    List<Step> asked = steps.stream().filter(step -> step.model().isPresent()).toList();
    if (asked.isEmpty()) {
      return Optional.empty();
    }
    long notTaken = asked.stream().filter(step -> step.action().equals(Step.NOT_TAKEN)).count();
    boolean net = steps.stream().anyMatch(step -> step.action().contains(AgentAdvisor.NET_USED));
    return Optional.of(
        Json.object()
            .put("model", asked.get(0).model().orElseThrow())
            .put("questions", asked.size())
            .put("not_taken", notTaken)
            .put("corrected", asked.stream().filter(step -> step.correction().isPresent()).count())
            .put("built_in_steps", steps.stream().filter(ModelReport::isBuiltInChange).count())
            .put("safety_net", net)
            .put("input_tokens", asked.stream().mapToLong(step -> step.usage().input()).sum())
            .put("output_tokens", asked.stream().mapToLong(step -> step.usage().output()).sum()));
  }

  /** Where no history keeps a preview's prompts, they are printed. */
  static void tellOfPreview(List<Step> steps, boolean stored, EventListener events) {
    List<Prompt> unsent =
        steps.stream()
            .filter(step -> step.model().isEmpty())
            .flatMap(step -> step.exchange().stream())
            .map(PromptRecord::prompt)
            .toList();
    if (unsent.isEmpty()) {
      return;
    }

    if (!stored) {
      for (Prompt prompt : unsent) {
        events.document(
            prompt.instructions() + "\n\n" + prompt.text() + "\n\n" + prompt.schema() + "\n");
      }
    }
    String prompts = Phrases.count(unsent.size(), "prompt", "prompts");
    int tokens = unsent.stream().mapToInt(Prompt::estimatedTokens).sum();
    events.notice(
        "nothing was sent. The preview has %s of up to about %s tokens in all"
            .formatted(prompts, tokens),
        stored ? "amaze_prompts() shows them." : null);
  }

  private static boolean isBuiltInChange(Step step) {
    return step.model().isEmpty()
        && (step.action().startsWith("added") || step.action().startsWith("removed"));
  }
}
