package amaze.lab;

/** The optimiser of Kingma and Ba (2015), for one array of weights. */
final class Adam {
  private static final double FIRST_DECAY = 0.9;
  private static final double SECOND_DECAY = 0.999;

  /** The running means of the gradient and of its square. A checkpoint holds them. */
  final double[] means;

  final double[] squares;

  Adam(int weights) {
    means = new double[weights];
    squares = new double[weights];
  }

  /** What to subtract from each weight. The steps count from 1. */
  double[] descent(double[] gradient, int step, double rate) {
    double size =
        rate * Math.sqrt(1 - Math.pow(SECOND_DECAY, step)) / (1 - Math.pow(FIRST_DECAY, step));
    double[] descent = new double[gradient.length];
    for (int i = 0; i < gradient.length; i++) {
      means[i] = FIRST_DECAY * means[i] + (1 - FIRST_DECAY) * gradient[i];
      squares[i] = SECOND_DECAY * squares[i] + (1 - SECOND_DECAY) * gradient[i] * gradient[i];
      descent[i] = size * means[i] / (Math.sqrt(squares[i]) + 1e-8);
    }
    return descent;
  }
}
