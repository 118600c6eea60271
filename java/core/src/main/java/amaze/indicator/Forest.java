package amaze.indicator;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * Decision trees over the features of a change, as a second opinion. On a database that it has not
 * seen, the perceptron alone ranks worse. Training on a user's database leaves them as they are.
 *
 * <p>A node is a long. A leaf has its sign set, and a byte for each class's chance. A split has a
 * byte for its feature, three for the distance to the node for larger values, and its threshold as
 * a float. The node for the other values follows it.
 */
public final class Forest {
  /** No class is ruled out because no leaf has seen it. */
  private static final double LEAST_CHANCE = 0.003;

  private static final int WHOLE = 255;
  private static final float LARGEST_WEIGHT = 10;

  private final int[] roots;
  private final long[] nodes;
  private final float weight;

  public Forest(int[] roots, long[] nodes, double weight) {
    this.roots = roots;
    this.nodes = nodes;
    this.weight = (float) weight;
  }

  public static long leaf(double[] chances) {
    long node = Long.MIN_VALUE;
    for (int i = 0; i < RatioDistribution.CLASSES; i++) {
      node |= Math.round(WHOLE * chances[i]) << (Byte.SIZE * i);
    }
    return node;
  }

  public static long split(int feature, float threshold, int distance) {
    return ((long) feature << 56)
        | ((long) distance << 32)
        | Integer.toUnsignedLong(Float.floatToIntBits(threshold));
  }

  /** The same trees with this say in the result. */
  public Forest weighted(double say) {
    return new Forest(roots, nodes, say);
  }

  /** What it adds to the {@link ClassifierHead}'s score for each class. */
  public double[] votes(double[] change) {
    double[] votes = new double[RatioDistribution.CLASSES];
    for (int root : roots) {
      int at = root;
      for (long node = nodes[at]; node >= 0; node = nodes[at]) {
        at += change[feature(node)] > Float.intBitsToFloat((int) node) ? distance(node) : 1;
      }
      for (int i = 0; i < votes.length; i++) {
        votes[i] += (double) ((nodes[at] >> (Byte.SIZE * i)) & WHOLE);
      }
    }
    Arrays.setAll(votes, i -> weight * Math.log(LEAST_CHANCE + votes[i] / WHOLE / roots.length));
    return votes;
  }

  int length() {
    return Float.BYTES + Integer.BYTES * (1 + roots.length) + Long.BYTES * nodes.length;
  }

  void write(ByteBuffer bytes) {
    bytes.putFloat(weight).putInt(roots.length);
    Arrays.stream(roots).forEach(bytes::putInt);
    Arrays.stream(nodes).forEach(bytes::putLong);
  }

  /** From all the bytes that remain. None unless every way down ends in a leaf. */
  static Optional<Forest> read(ByteBuffer bytes) {
    if (bytes.remaining() < Float.BYTES + Integer.BYTES) {
      return Optional.empty();
    }
    float weight = bytes.getFloat();
    int trees = bytes.getInt();
    if (trees < 1 || trees > bytes.remaining() / Integer.BYTES) {
      return Optional.empty();
    }
    int[] roots = new int[trees];
    Arrays.setAll(roots, any -> bytes.getInt());
    long[] nodes = new long[bytes.remaining() / Long.BYTES];
    bytes.asLongBuffer().get(nodes);
    boolean sound =
        Math.abs(weight) < LARGEST_WEIGHT
            && Arrays.stream(roots).allMatch(root -> root >= 0 && root < nodes.length);
    for (int i = 0; sound && i < nodes.length; i++) {
      long node = nodes[i];
      sound =
          node < 0
              || (feature(node) < PlanAggregates.OF_A_CHANGE
                  && distance(node) > 1
                  && i + distance(node) < nodes.length);
    }
    return sound ? Optional.of(new Forest(roots, nodes, weight)) : Optional.empty();
  }

  private static int feature(long split) {
    return (int) (split >> 56);
  }

  private static int distance(long split) {
    return (int) (split >> 32) & 0xFFFFFF;
  }
}
