package amaze.workload;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How often each set of plausible values is used. It starts from how plausible they are, and moves
 * away from that only as far as the recorded blocks and times demand.
 */
final class ValueWeights {
  /** Predicted blocks are right to within about this factor. */
  private static final double TOLERANCE = 1.5;

  private static final double STEEPEST_TILT = 8;
  private static final double TILT_STEP = 0.05;
  private static final double FEW_BLOCKS = 10;

  /** Calls whose times vary by less than this share of their mean all do about the same. */
  private static final double UNIFORM = 0.3;

  /** One set of values, with the predicted blocks of a call. */
  record Option(double prior, double blocks) {}

  private ValueWeights() {}

  /**
   * Shares of the calls, in the order of the options.
   *
   * @param variation as in {@link Statement.Measured}
   */
  static List<Double> of(
      List<Option> options, Optional<Double> recordedBlocks, Optional<Double> variation) {
    if (recordedBlocks.isEmpty()) {
      return tilted(options, 0);
    }
    double recorded = recordedBlocks.get() + FEW_BLOCKS;
    ToDoubleFunction<Option> error = option -> Math.abs(Math.log(blocks(option) / recorded));
    double least = options.stream().mapToDouble(error).min().orElseThrow();
    boolean uniform = variation.filter(its -> its < UNIFORM).isPresent();
    List<Option> possible =
        options.stream()
            .map(
                each ->
                    uniform && error.applyAsDouble(each) > least + 2 * Math.log(TOLERANCE)
                        ? new Option(0, each.blocks())
                        : each)
            .toList();
    DoubleSummaryStatistics blocks =
        possible.stream()
            .filter(each -> each.prior() > 0)
            .mapToDouble(ValueWeights::blocks)
            .summaryStatistics();
    double tilt = 0;
    if (blocks.getMax() > TOLERANCE * TOLERANCE * blocks.getMin()) {
      // A trace of heavy calls would hide in the tolerance, and yet take most of the time.
      if (recorded <= TOLERANCE * blocks.getMin()) {
        return tilted(possible, -STEEPEST_TILT);
      }
      // Exponential tilting gives the weights with a given mean that are nearest to the prior.
      double direction = Math.signum(recorded - mean(possible, 0));
      while (Math.abs(tilt) < STEEPEST_TILT
          && direction * Math.log(recorded / mean(possible, tilt)) > Math.log(TOLERANCE)) {
        tilt += direction * TILT_STEP;
      }
    }
    return tilted(possible, tilt);
  }

  private static double mean(List<Option> options, double tilt) {
    List<Double> shares = tilted(options, tilt);
    return IntStream.range(0, options.size())
        .mapToDouble(i -> shares.get(i) * blocks(options.get(i)))
        .sum();
  }

  private static List<Double> tilted(List<Option> options, double tilt) {
    List<Double> weights =
        options.stream().map(each -> each.prior() * Math.pow(blocks(each), tilt)).toList();
    double sum = weights.stream().mapToDouble(weight -> weight).sum();
    return weights.stream().map(weight -> weight / sum).toList();
  }

  private static double blocks(Option option) {
    return option.blocks() + FEW_BLOCKS;
  }
}
