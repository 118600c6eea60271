package amaze.indicator;

import java.util.List;

/**
 * Tree-biased attention, as in QueryFormer (Zhao et al., 2022): a node attends to itself and to the
 * nodes below it, with a learned bias for how far below they are.
 *
 * @param distances has no inputs, and a bias for each distance
 */
public record Attention(Layer query, Layer key, Layer value, Layer distances) {
  /** Nodes that are further apart share the last bias. */
  public static final int DISTANCES = 5;

  public static final double SCALE = 1 / Math.sqrt(Encoder.WIDTH);

  /** One use, with all that training needs to know of it. */
  public final class Pass {
    public final double[][] inputs;
    public final double[][] keys;
    public final double[][] values;
    public final double[][] queries;

    /** For each node, the weights of itself and of those that follow it in its subtree. */
    public final double[][] weights;

    public final double[][] outputs;

    /** Only the first so many nodes get an output. */
    Pass(double[][] inputs, int[] depths, int count) {
      this.inputs = inputs;
      keys = new double[inputs.length][];
      values = new double[inputs.length][];
      for (int i = 0; i < inputs.length; i++) {
        keys[i] = key.apply(inputs[i]);
        values[i] = value.apply(inputs[i]);
      }
      queries = new double[count][];
      weights = new double[count][];
      outputs = new double[count][];
      for (int i = 0; i < count; i++) {
        attend(i, depths);
      }
    }

    private void attend(int node, int[] depths) {
      int size = 1;
      while (node + size < depths.length && depths[node + size] > depths[node]) {
        size++;
      }
      queries[node] = query.apply(inputs[node]);
      double[] scores = new double[size];
      for (int i = 0; i < size; i++) {
        scores[i] =
            SCALE * Vectors.dot(queries[node], keys[node + i])
                + distances.weights()[distance(depths, node, node + i)];
      }
      weights[node] = Vectors.softmax(scores);
      double[] output = inputs[node].clone();
      for (int i = 0; i < size; i++) {
        Vectors.add(output, scores[i], values[node + i]);
      }
      outputs[node] = Vectors.rectify(output);
    }
  }

  public static int distance(int[] depths, int above, int below) {
    return Math.min(DISTANCES - 1, depths[below] - depths[above]);
  }

  Pass pass(double[][] inputs, int[] depths, int count) {
    return new Pass(inputs, depths, count);
  }

  List<Layer> layers() {
    return List.of(query, key, value, distances);
  }
}
