package amaze.lab.trap;

import java.util.List;

/** The generators that are compared, and TRAP's two ablations. */
enum Method {
  RANDOM("Random"),
  GRU("GRU"),
  SEQ2SEQ("Seq2Seq"),
  TRAP("TRAP"),
  NO_PRETRAINING("TRAP without pretraining"),
  NO_LEARNED_UTILITY("TRAP rewarded by the planner's cost");

  static final List<Method> COMPARED = List.of(RANDOM, GRU, SEQ2SEQ, TRAP);

  private final String label;

  Method(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }

  Architecture architecture() {
    return this == GRU
        ? Architecture.GRU
        : this == SEQ2SEQ ? Architecture.SEQ2SEQ : Architecture.TRAP;
  }

  boolean hasLearnedUtility() {
    return this != NO_LEARNED_UTILITY;
  }

  boolean isPretrained() {
    return this == TRAP || this == NO_LEARNED_UTILITY;
  }
}
