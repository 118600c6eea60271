package amaze.regression;

import java.util.List;

/** What the {@link Head} reads of two plans, and the ratio of their times that was measured. */
public final class Example {
  private final double[] input;
  private final double ratio;

  public Example(double[] input, double ratio) {
    this.input = input;
    this.ratio = ratio;
  }

  public static double meanSurprise(Head head, List<Example> examples) {
    return examples.stream().mapToDouble(each -> each.surprise(head)).average().orElse(0);
  }

  double surprise(Head head) {
    return head.odds(input).surprise(ratio);
  }

  double[] input() {
    return input;
  }

  int label() {
    return Odds.classOf(ratio);
  }
}
