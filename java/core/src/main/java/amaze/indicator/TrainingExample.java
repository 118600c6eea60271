package amaze.indicator;

/**
 * What the {@link ClassifierHead} reads of two plans, and the ratio of their times that was
 * measured.
 */
public final class TrainingExample {
  private final double[] input;
  private final double ratio;

  public TrainingExample(double[] input, double ratio) {
    this.input = input;
    this.ratio = ratio;
  }

  double[] input() {
    return input;
  }

  int label() {
    return RatioDistribution.classOf(ratio);
  }
}
