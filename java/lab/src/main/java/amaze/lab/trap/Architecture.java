package amaze.lab.trap;

/** The paper's networks. All decode under the same masks. */
enum Architecture {
  /** A decoder alone. */
  GRU,
  /** It starts from the last states of a Bi-GRU encoder. */
  SEQ2SEQ,
  /** It also attends to all of the encoder's states: Equations 3 and 4. */
  TRAP
}
