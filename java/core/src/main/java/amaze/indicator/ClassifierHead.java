package amaze.indicator;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The perceptron that tells from the features of a change how the time will change. Its input ends
 * with the {@link Forest}'s votes, which pass the layers by.
 */
public record ClassifierHead(Layer hidden, Layer output) {
  private static final int HIDDEN = 32;

  /** The source gives a layer for so many inputs and outputs. */
  public static ClassifierHead of(int features, BiFunction<Integer, Integer, Layer> source) {
    return new ClassifierHead(
        source.apply(features, HIDDEN), source.apply(HIDDEN, RatioDistribution.CLASSES));
  }

  public List<Layer> layers() {
    return List.of(hidden, output);
  }

  public RatioDistribution odds(double[] input) {
    double[] scores = output.apply(Vectors.rectify(hidden.apply(input)));
    Vectors.add(scores, 1, Arrays.copyOfRange(input, hidden.inputs(), input.length));
    return new RatioDistribution(Vectors.softmax(scores));
  }
}
