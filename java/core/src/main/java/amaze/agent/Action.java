package amaze.agent;

import java.util.Locale;

/** An agent that changes the configuration. {@link PlanningAgent#ACTIONS} lists them. */
interface Action<T> extends Agent<T> {
  /** Whether planning may call on it. */
  boolean isPossible(AgentState state);

  /** Whether the built-in policy has work for it. */
  boolean isDue(AgentState state);

  /** What a model that plans is told to expect of it, after its label. */
  String prospect(AgentState state, PromptBuilder prompts);

  /** As the paper spells it, and so the prompts. */
  default String label() {
    return role().substring(0, 1).toUpperCase(Locale.ROOT) + role().substring(1);
  }
}
