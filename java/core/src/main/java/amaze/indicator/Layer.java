package amaze.indicator;

import java.util.Arrays;
import java.util.Random;

/** A linear map. Its weights are a row for each input, and then a row of biases. */
public final class Layer {
  private final int inputs;
  private final int outputs;
  private final double[] weights;

  public Layer(int inputs, int outputs) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.weights = new double[(inputs + 1) * outputs];
  }

  public static Layer random(int inputs, int outputs, Random random) {
    Layer layer = new Layer(inputs, outputs);
    for (int i = 0; i < inputs * outputs; i++) {
      layer.weights[i] = random.nextGaussian() / Math.sqrt(inputs);
    }
    return layer;
  }

  public int inputs() {
    return inputs;
  }

  public int outputs() {
    return outputs;
  }

  /** Its own array, which training changes. */
  public double[] weights() {
    return weights;
  }

  public Layer times(double factor) {
    Layer scaled = new Layer(inputs, outputs);
    Arrays.setAll(scaled.weights, i -> weights[i] * factor);
    return scaled;
  }

  public double[] apply(double[] input) {
    double[] output = Arrays.copyOfRange(weights, inputs * outputs, weights.length);
    for (int i = 0; i < inputs; i++) {
      double value = input[i];
      if (value != 0) {
        int row = i * outputs;
        for (int j = 0; j < outputs; j++) {
          output[j] += value * weights[row + j];
        }
      }
    }
    return output;
  }
}
