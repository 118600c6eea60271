package amaze.indicator;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** The perceptron that tells from two plans' vectors how the time will change. */
public record ClassifierHead(Layer hidden, Layer output) {
  public static final int INPUTS = Encoder.WIDTH + PlanAggregates.OF_A_CHANGE;
  private static final int HIDDEN = 32;

  /** The source is as for {@link Encoder#of}. */
  public static ClassifierHead of(BiFunction<Integer, Integer, Layer> source) {
    return new ClassifierHead(
        source.apply(INPUTS, HIDDEN), source.apply(HIDDEN, RatioDistribution.CLASSES));
  }

  /**
   * The difference of the two vectors, the features of the change as a whole, and last the {@link
   * Forest}'s votes, which pass the layers by.
   */
  public static double[] input(double[] before, double[] after, double[] change, double[] votes) {
    double[] input = new double[INPUTS + RatioDistribution.CLASSES];
    for (int i = 0; i < Encoder.WIDTH; i++) {
      input[i] = after[i] - before[i];
    }
    System.arraycopy(change, 0, input, Encoder.WIDTH, change.length);
    System.arraycopy(votes, 0, input, INPUTS, votes.length);
    return input;
  }

  public List<Layer> layers() {
    return List.of(hidden, output);
  }

  public RatioDistribution odds(double[] input) {
    double[] scores = output.apply(Vectors.rectify(hidden.apply(input)));
    Vectors.add(scores, 1, Arrays.copyOfRange(input, INPUTS, input.length));
    return new RatioDistribution(Vectors.softmax(scores));
  }
}
