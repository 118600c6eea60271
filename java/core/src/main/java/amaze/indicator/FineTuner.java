package amaze.indicator;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fits the shipped model's head to one database's outcomes, and tests whether that helps.
 *
 * @param tested how many outcomes the model in use has never seen
 * @param before its mean logarithmic loss on those
 * @param after that of heads which were fitted without the statement that they are tested on
 * @param better the model, if it is better by more than chance
 */
public record FineTuner(
    int tested, double before, double after, Optional<RegressionIndicator> better) {
  /** Outcomes of one statement are alike, so it is the statements that count. */
  public static final int FEWEST_STATEMENTS = 10;

  private static final int FOLDS = 5;
  private static final double RATE = 0.02;
  private static final int EPOCHS = 20;
  private static final double STANDARD_ERRORS = 2;

  public static long statements(List<MeasuredPlanPair> outcomes) {
    return outcomes.stream().map(MeasuredPlanPair::group).distinct().count();
  }

  /**
   * Tests by cross-validation over the statements of the fresh outcomes.
   *
   * @param seen the outcomes that the model in use was fitted to
   * @param fresh the later ones, of {@link #FEWEST_STATEMENTS} at least
   */
  public static FineTuner of(
      RegressionIndicator shipped,
      RegressionIndicator inUse,
      List<MeasuredPlanPair> seen,
      List<MeasuredPlanPair> fresh) {
    List<MeasuredPlanPair> all = Stream.concat(seen.stream(), fresh.stream()).toList();
    List<TrainingExample> examples = all.stream().map(shipped::example).toList();
    List<String> groups = fresh.stream().map(MeasuredPlanPair::group).distinct().toList();
    double[] before = new double[groups.size()];
    double[] after = new double[groups.size()];
    for (int fold = 0; fold < FOLDS; fold++) {
      Set<String> heldOut = new HashSet<>();
      for (int i = fold; i < groups.size(); i += FOLDS) {
        heldOut.add(groups.get(i));
      }
      RegressionIndicator trial =
          fit(
              shipped,
              IntStream.range(0, all.size())
                  .filter(i -> !heldOut.contains(all.get(i).group()))
                  .mapToObj(examples::get)
                  .toList());
      for (int i = fold; i < groups.size(); i += FOLDS) {
        String group = groups.get(i);
        List<MeasuredPlanPair> own =
            fresh.stream().filter(each -> each.group().equals(group)).toList();
        before[i] = loss(inUse, own);
        after[i] = loss(trial, own);
      }
    }
    return new FineTuner(
        fresh.size(),
        mean(before),
        mean(after),
        isBetter(before, after) ? Optional.of(fit(shipped, examples)) : Optional.empty());
  }

  private static boolean isBetter(double[] before, double[] after) {
    double gain = mean(before) - mean(after);
    double[] squares = new double[before.length];
    Arrays.setAll(squares, i -> Math.pow(before[i] - after[i] - gain, 2));
    return gain > STANDARD_ERRORS * Math.sqrt(mean(squares) / (squares.length - 1));
  }

  private static RegressionIndicator fit(
      RegressionIndicator shipped, List<TrainingExample> examples) {
    return new RegressionIndicator(
        shipped.encoder(),
        HeadTrainer.train(shipped.head(), examples, RATE, EPOCHS),
        shipped.forest());
  }

  private static double loss(RegressionIndicator model, List<MeasuredPlanPair> outcomes) {
    return mean(
        outcomes.stream().mapToDouble(each -> model.odds(each).logLoss(each.ratio())).toArray());
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).average().orElseThrow();
  }
}
