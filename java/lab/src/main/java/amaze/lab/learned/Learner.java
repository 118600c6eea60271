package amaze.lab.learned;

import java.util.BitSet;
import java.util.List;
import java.util.Random;

/** A way to improve an advisor's networks from the episodes that it runs. */
interface Learner extends AutoCloseable {
  /**
   * The move to try in training.
   *
   * @param progress the share of the training that is done
   */
  int explore(float[] scores, BitSet legal, double progress, Random random);

  /** The episodes were run with the networks as they are. */
  void learn(List<List<Transition>> episodes, double progress, Random random);

  @Override
  default void close() {}
}
