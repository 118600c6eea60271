package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.index.Index;
import amaze.llm.ChatModel;
import amaze.llm.Prompt;
import amaze.llm.Schemas;
import amaze.spi.AmazeException;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The agents that change the set. */
enum IndexAgent implements Agent<List<Index>> {
  /** Adds indexes on one column. */
  SELECTION,
  /** Adds indexes on several columns. */
  COMBINATION,
  /** Takes indexes out. */
  REVISION,
  /** The paper's ablation of the loop: one question for all. */
  ONE_CALL;

  /** In one reply. */
  private static final int MOST_CHANGES = 16;

  /** The paper's method has nothing but the offers. */
  private static final int MOST_OFFERS = 40;

  private static final int MOST_HINTS = 8;

  @Override
  public String role() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** As the paper spells it, and so the prompts. */
  String label() {
    return name().charAt(0) + role().substring(1);
  }

  boolean isPossible(AgentState state) {
    return this == REVISION
        ? !state.chosen().isEmpty()
        : !state.ablation().paper() || state.offers().stream().anyMatch(this::chooses);
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder.Draft draft) {
    boolean paper = state.ablation().paper();
    List<Index> chosen = draft.chosen(this == REVISION);
    if (this == REVISION) {
      return draft.prompt(Map.of("remove", ids(chosen, state)));
    }
    List<Index> offers =
        draft.offers(
            state.offers().stream()
                .filter(this::chooses)
                .limit(paper ? MOST_OFFERS : MOST_HINTS)
                .toList());
    if (!paper) {
      draft.heldBack(
          state.heldBack().stream()
              .filter(each -> !offers.contains(each))
              .limit(MOST_HINTS)
              .toList());
    }
    JsonNode texts = Schemas.listOf(Json.object().put("type", "string"), true, MOST_CHANGES);
    return draft.prompt(
        paper ? Map.of("indexes", ids(offers, state)) : Map.of("indexes", texts, "remove", texts));
  }

  /** An answer fails only if it asks for changes and none passes. */
  @Override
  public Outcome<List<Index>> apply(JsonNode reply, AgentState state) {
    JsonNode own = reply.path(this == REVISION ? "remove" : "indexes");
    if (!own.isArray() && !own.isTextual()) {
      throw ChatModel.nonsense("its answer is not a list of indexes");
    }
    List<Index> before = state.chosen();
    state.change(
        this == REVISION || !state.ablation().paper()
            ? read(reply.path("remove"), state)
            : List.of(),
        this == REVISION ? List.of() : read(own, state));
    List<Index> after = state.chosen();
    String changes =
        Stream.concat(
                after.stream().filter(each -> !before.contains(each)).map(each -> "added " + each),
                before.stream()
                    .filter(each -> !after.contains(each))
                    .map(each -> "removed " + each))
            .collect(joining("; "));
    if (changes.isEmpty() && !state.refusals().isEmpty()) {
      throw ChatModel.nonsense(String.join("; ", state.refusals()));
    }
    return new Outcome<>(after, changes.isEmpty() ? "kept every index" : changes, state.refusals());
  }

  private boolean chooses(Index index) {
    return this == ONE_CALL || (this == SELECTION) == (index.keys().size() == 1);
  }

  private static JsonNode ids(List<Index> listed, AgentState state) {
    return Schemas.listOf(
        Schemas.oneOf(listed.stream().map(state::id).toList()), true, MOST_CHANGES);
  }

  /** A server that ignores the schema may let one text stand for a list. */
  private static List<Index> read(JsonNode answer, AgentState state) {
    List<String> texts = answer.isTextual() ? List.of(answer.asText()) : Json.texts(answer);
    Set<Index> indexes = new LinkedHashSet<>();
    for (int i = 0; i < Math.min(MOST_CHANGES, texts.size()); i++) {
      try {
        indexes.add(new ProposalReader(state).read(texts.get(i)));
      } catch (AmazeException failure) {
        state.refuse("its entry " + (i + 1) + " " + failure.throwIfFatal().message());
      }
    }
    return List.copyOf(indexes);
  }
}
