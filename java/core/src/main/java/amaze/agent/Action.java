package amaze.agent;

import java.util.Locale;

/** What the planning agent can call for. */
enum Action {
  SELECTION,
  COMBINATION,
  REVISION,
  STOP;

  String agent() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As the paper spells it, and so the prompts. */
  String label() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }
}
