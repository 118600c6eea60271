package amaze.indicator;

import java.util.List;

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

  public static double meanSurprise(ClassifierHead head, List<TrainingExample> examples) {
    return examples.stream().mapToDouble(each -> each.surprise(head)).average().orElse(0);
  }

  double surprise(ClassifierHead head) {
    return head.odds(input).logLoss(ratio);
  }

  double[] input() {
    return input;
  }

  int label() {
    return RatioDistribution.classOf(ratio);
  }
}
