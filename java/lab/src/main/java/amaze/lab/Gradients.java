package amaze.lab;

import amaze.indicator.Attention;
import amaze.indicator.ClassifierHead;
import amaze.indicator.Encoder;
import amaze.indicator.Layer;
import amaze.indicator.RatioDistribution;
import amaze.indicator.Vectors;
import java.util.Arrays;
import java.util.IdentityHashMap;

/** Sums the gradients of a loss by backpropagation, in the shape of the layers' weights. */
final class Gradients {
  private final IdentityHashMap<Layer, double[]> sums = new IdentityHashMap<>();

  double[] of(Layer layer) {
    return sums.computeIfAbsent(layer, any -> new double[layer.weights().length]);
  }

  /** Adds one example's logarithmic loss, and gives its gradient by the head's input. */
  double[] through(ClassifierHead head, double[] input, double ratio) {
    double[] hidden = Vectors.rectify(head.hidden().apply(input));
    double[] byScores = Vectors.softmax(head.output().apply(hidden));
    byScores[RatioDistribution.classOf(ratio)] -= 1;
    double[] byHidden = new double[hidden.length];
    through(head.output(), hidden, byScores, byHidden);
    double[] byInput = new double[ClassifierHead.INPUTS];
    through(
        head.hidden(),
        Arrays.copyOf(input, ClassifierHead.INPUTS),
        masked(byHidden, hidden),
        byInput);
    return byInput;
  }

  void through(Encoder encoder, Encoder.Pass pass, EncoderInput tree, double[] byRoot) {
    double[][] byLower =
        through(encoder.upper(), pass.upper(), tree.depths(), new double[][] {byRoot.clone()});
    double[][] byEmbedded = through(encoder.lower(), pass.lower(), tree.depths(), byLower);
    for (int i = 0; i < byEmbedded.length; i++) {
      add(encoder.embedding(), tree.features()[i], masked(byEmbedded[i], pass.lower().inputs[i]));
    }
  }

  private double[][] through(
      Attention attention, Attention.Pass pass, int[] depths, double[][] byOutputs) {
    int count = pass.inputs.length;
    double[][] byInputs = new double[count][Encoder.WIDTH];
    double[][] byKeys = new double[count][Encoder.WIDTH];
    double[][] byValues = new double[count][Encoder.WIDTH];
    double[] byDistances = of(attention.distances());
    for (int node = 0; node < byOutputs.length; node++) {
      double[] bySum = masked(byOutputs[node], pass.outputs[node]);
      Vectors.add(byInputs[node], 1, bySum);
      double[] weights = pass.weights[node];
      double[] byWeights = new double[weights.length];
      for (int i = 0; i < weights.length; i++) {
        byWeights[i] = Vectors.dot(bySum, pass.values[node + i]);
        Vectors.add(byValues[node + i], weights[i], bySum);
      }
      double mean = Vectors.dot(weights, byWeights);
      double[] byQuery = new double[Encoder.WIDTH];
      for (int i = 0; i < weights.length; i++) {
        double byScore = weights[i] * (byWeights[i] - mean);
        byDistances[Attention.distance(depths, node, node + i)] += byScore;
        Vectors.add(byQuery, Attention.SCALE * byScore, pass.keys[node + i]);
        Vectors.add(byKeys[node + i], Attention.SCALE * byScore, pass.queries[node]);
      }
      through(attention.query(), pass.inputs[node], byQuery, byInputs[node]);
    }
    for (int node = 0; node < count; node++) {
      through(attention.key(), pass.inputs[node], byKeys[node], byInputs[node]);
      through(attention.value(), pass.inputs[node], byValues[node], byInputs[node]);
    }
    return byInputs;
  }

  private void through(Layer layer, double[] input, double[] byOutput, double[] byInput) {
    add(layer, input, byOutput);
    double[] weights = layer.weights();
    for (int i = 0; i < input.length; i++) {
      double sum = 0;
      for (int j = 0; j < byOutput.length; j++) {
        sum += weights[i * byOutput.length + j] * byOutput[j];
      }
      byInput[i] += sum;
    }
  }

  private void add(Layer layer, double[] input, double[] byOutput) {
    double[] sum = of(layer);
    for (int i = 0; i <= input.length; i++) {
      double value = i < input.length ? input[i] : 1;
      if (value != 0) {
        for (int j = 0; j < byOutput.length; j++) {
          sum[i * byOutput.length + j] += value * byOutput[j];
        }
      }
    }
  }

  /** Nothing passes back through a rectifier that was closed. */
  private static double[] masked(double[] gradient, double[] rectified) {
    for (int i = 0; i < gradient.length; i++) {
      gradient[i] = rectified[i] > 0 ? gradient[i] : 0;
    }
    return gradient;
  }
}
