package amaze.lab.trap;

import java.util.Map;

/**
 * What a decoder is given at one slot, as numbers of its vocabulary.
 *
 * @param previous the word that it has put at the slot before
 * @param mask the legal words, each with the logarithm of its odds before any training
 */
record Decision(int previous, int slot, Map<Integer, Float> mask) {
  /** For a statement that has ended before others of its batch. */
  static final Decision IDLE =
      new Decision(Vocabulary.KEEP, Vocabulary.KEEP, Map.of(Vocabulary.KEEP, 0f));
}
