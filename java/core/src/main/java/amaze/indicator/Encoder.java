package amaze.indicator;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Turns a plan into one vector, which is that of its root: section 6.1 of the AMAZe paper. */
public record Encoder(Layer embedding, Attention lower, Attention upper) {
  public static final int WIDTH = 16;

  /** One plan on its way through. */
  public record Pass(Attention.Pass lower, Attention.Pass upper) {
    public double[] root() {
      return upper.outputs[0];
    }
  }

  /** The source gives a layer for so many inputs and outputs, in the order of {@link #layers}. */
  public static Encoder of(int features, BiFunction<Integer, Integer, Layer> source) {
    return new Encoder(source.apply(features, WIDTH), attention(source), attention(source));
  }

  public List<Layer> layers() {
    return Stream.of(List.of(embedding), lower.layers(), upper.layers())
        .flatMap(List::stream)
        .toList();
  }

  public Pass pass(double[][] features, int[] depths) {
    double[][] embedded = new double[features.length][];
    Arrays.setAll(embedded, i -> Vectors.rectify(embedding.apply(features[i])));
    Attention.Pass first = lower.pass(embedded, depths, embedded.length);
    return new Pass(first, upper.pass(first.outputs, depths, 1));
  }

  private static Attention attention(BiFunction<Integer, Integer, Layer> source) {
    return new Attention(
        source.apply(WIDTH, WIDTH),
        source.apply(WIDTH, WIDTH),
        source.apply(WIDTH, WIDTH),
        source.apply(0, Attention.DISTANCES));
  }
}
