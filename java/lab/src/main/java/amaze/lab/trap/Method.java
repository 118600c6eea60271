package amaze.lab.trap;

import java.util.List;

/** The generators that are compared, and TRAP's ablations. */
enum Method {
  RANDOM("Random"),
  RANDOM_RECOMBINED("Random, recombined"),
  GRU("GRU"),
  SEQ2SEQ("Seq2Seq"),
  TRAP("TRAP"),
  NO_RECOMBINATION("TRAP without recombination"),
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

  boolean hasNetwork() {
    return this != RANDOM && this != RANDOM_RECOMBINED;
  }

  /** Whether its last try is a {@link Recombination} of the others. */
  boolean recombines() {
    return this != RANDOM && this != NO_RECOMBINATION;
  }

  /** The one whose network it uses. */
  Method trained() {
    return this == NO_RECOMBINATION ? TRAP : this;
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
