package amaze.lab;

import amaze.indicator.Encoder;

/** A plan's nodes as the encoder takes them. */
final class EncoderInput {
  private final double[][] features;
  private final int[] depths;

  EncoderInput(double[][] features, int[] depths) {
    this.features = features;
    this.depths = depths;
  }

  double[][] features() {
    return features;
  }

  int[] depths() {
    return depths;
  }

  Encoder.Pass through(Encoder encoder) {
    return encoder.pass(features, depths);
  }
}
