package amaze.lab;

import amaze.indicator.Layer;
import java.util.List;

/** The optimiser of Kingma and Ba (2015), with the weight decay of Loshchilov and Hutter (2019). */
final class Adam {
  private static final double FIRST = 0.9;
  private static final double SECOND = 0.999;

  private final List<Layer> layers;
  private final double decay;
  private final Gradients means = new Gradients();
  private final Gradients squares = new Gradients();
  private int steps;

  Adam(List<Layer> layers, double decay) {
    this.layers = layers;
    this.decay = decay;
  }

  void step(Gradients gradients, double rate) {
    steps++;
    double size = rate * Math.sqrt(1 - Math.pow(SECOND, steps)) / (1 - Math.pow(FIRST, steps));
    for (Layer layer : layers) {
      double[] weights = layer.weights();
      double[] gradient = gradients.of(layer);
      double[] mean = means.of(layer);
      double[] square = squares.of(layer);
      for (int i = 0; i < weights.length; i++) {
        mean[i] = FIRST * mean[i] + (1 - FIRST) * gradient[i];
        square[i] = SECOND * square[i] + (1 - SECOND) * gradient[i] * gradient[i];
        weights[i] -= size * mean[i] / (Math.sqrt(square[i]) + 1e-8) + rate * decay * weights[i];
      }
    }
  }
}
