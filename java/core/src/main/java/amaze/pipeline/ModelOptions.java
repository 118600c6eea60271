package amaze.pipeline;

import amaze.agent.AblationOptions;
import amaze.baseline.LlmIdxAdvis;
import amaze.db.Session;
import amaze.history.History;
import amaze.llm.DryRunChatModel;
import amaze.llm.LlmSettings;
import amaze.llm.ModelSource;
import amaze.llm.ReplayChatModel;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The options of amaze_recommend that concern a language model. */
public final class ModelOptions {
  public static final List<String> NAMES =
      List.of("preview", "replay", "fill", "safety_net", "paper", "raw_workload", "one_call");

  public static final LlmSettings NO_MODEL = LlmSettings.of(Json.object());

  private final LlmSettings settings;
  private final AblationOptions ablation;
  private final boolean preview;
  private final Optional<Long> replay;

  ModelOptions(Arguments options, LlmSettings settings) {
    this.settings = settings;
    preview = options.flag("preview");
    replay = options.integer("replay", 1, Integer.MAX_VALUE).map(Integer::longValue);
    ablation =
        new AblationOptions(
            options.flag("paper") || options.flag("raw_workload"),
            options.flag("raw_workload"),
            options.flag("one_call"),
            options.flag(IndicatorSource.OPTION, true),
            options.flag("fill", true),
            options.flag("safety_net", true));
    if (preview && replay.isPresent()) {
      throw AmazeException.invalid(
          "preview and replay do not go together", "Leave one of them out.");
    }
    if (ablation.isExperiment()) {
      require("these options need");
    }
  }

  /** The subject ends in its verb, as in "the advisor x needs". */
  private void require(String subject) {
    if (!settings.isSet() && !preview && replay.isEmpty()) {
      throw AmazeException.invalid(
          subject + " a language model, and none is set", "Set amaze.llm_url and amaze.llm_model.");
    }
  }

  /** A baseline has no agents, and a heuristic no model. Neither must seem to have had them. */
  void checkBaseline(String advisor) {
    boolean asks = advisor.equals(LlmIdxAdvis.NAME);
    if (asks) {
      require("the advisor " + advisor + " needs");
    }
    if ((!asks && (preview || replay.isPresent())) || ablation.isExperiment()) {
      throw AmazeException.invalid(
          "the advisor " + advisor + " does not take these options for a language model",
          "Leave them out, or choose the advisor amaze.");
    }
  }

  AblationOptions ablation() {
    return ablation;
  }

  Optional<ModelSource> source(Session session, EventListener events) {
    if (preview) {
      return Optional.of(new ModelSource(settings, any -> new DryRunChatModel()));
    }
    if (replay.isEmpty()) {
      return ModelSource.of(settings);
    }
    List<ObjectNode> asked =
        History.open(session).read(History.Part.STEPS, replay).stream()
            .filter(step -> step.hasNonNull("prompt"))
            .toList();
    Optional<ObjectNode> answered =
        asked.stream().filter(step -> step.hasNonNull("reply")).findFirst();
    if (answered.isEmpty()) {
      throw AmazeException.invalid(
          "run " + replay.get() + " holds no reply of a model",
          "Name a run for which amaze_prompts() shows replies.");
    }
    String model = answered.get().path("model").asText() + " (replay of run " + replay.get() + ")";
    List<ReplayChatModel.Stored> stored = asked.stream().map(ModelOptions::stored).toList();
    return Optional.of(
        new ModelSource(settings, any -> new ReplayChatModel(model, stored, events)));
  }

  private static ReplayChatModel.Stored stored(ObjectNode step) {
    Map<String, String> legend = new HashMap<>();
    step.path("legend").forEachEntry((id, meaning) -> legend.put(id, meaning.asText()));
    return new ReplayChatModel.Stored(
        step.path("agent").asText(),
        step.path("prompt").asText(),
        legend,
        Optional.ofNullable(step.path("reply").textValue()));
  }
}
