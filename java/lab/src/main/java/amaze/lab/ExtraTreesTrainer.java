package amaze.lab;

import amaze.indicator.Forest;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.PlanAggregates;
import amaze.indicator.RatioDistribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Grows extremely randomised trees (Geurts et al., 2006). Tribuo's have no least size for a leaf,
 * without which one query's plans get a leaf of their own.
 */
final class ExtraTreesTrainer {
  private static final int TREES = 128;
  private static final int LEAST_LEAF = 7;
  private static final int TRIED_SPLITS = PlanAggregates.OF_A_CHANGE / 3;

  private record Split(int feature, float threshold, double purity) {}

  private final double[][] changes;
  private final int[] classes;
  private final Random random;
  private final List<Long> nodes = new ArrayList<>();

  private ExtraTreesTrainer(List<MeasuredPlanPair> outcomes, Random random) {
    changes = outcomes.stream().map(MeasuredPlanPair::change).toArray(double[][]::new);
    classes = outcomes.stream().mapToInt(each -> RatioDistribution.classOf(each.ratio())).toArray();
    this.random = random;
  }

  static Forest grow(List<MeasuredPlanPair> outcomes, Random random) {
    ExtraTreesTrainer trainer = new ExtraTreesTrainer(outcomes, random);
    int[] roots = new int[TREES];
    Arrays.setAll(roots, any -> trainer.grow(IntStream.range(0, outcomes.size()).toArray()));
    return new Forest(roots, trainer.nodes.stream().mapToLong(node -> node).toArray(), 1);
  }

  /** The place of the node for these examples. */
  private int grow(int[] examples) {
    int place = nodes.size();
    double[] counts = new double[RatioDistribution.CLASSES];
    Arrays.stream(examples).forEach(each -> counts[classes[each]]++);
    nodes.add(Forest.leaf(Arrays.stream(counts).map(count -> count / examples.length).toArray()));
    Split best = new Split(-1, 0, purity(counts) + 1e-9);
    for (int i = 0; i < TRIED_SPLITS && examples.length >= 2 * LEAST_LEAF; i++) {
      Split tried = draw(examples);
      best = tried.purity() > best.purity() ? tried : best;
    }
    if (best.feature() >= 0) {
      grow(side(examples, best, false));
      int larger = grow(side(examples, best, true));
      nodes.set(place, Forest.split(best.feature(), best.threshold(), larger - place));
    }
    return place;
  }

  private Split draw(int[] examples) {
    int feature = random.nextInt(PlanAggregates.OF_A_CHANGE);
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (int each : examples) {
      least = Math.min(least, changes[each][feature]);
      most = Math.max(most, changes[each][feature]);
    }
    float threshold = (float) (least + random.nextDouble() * (most - least));
    double[][] counts = new double[2][RatioDistribution.CLASSES];
    for (int each : examples) {
      counts[changes[each][feature] > threshold ? 1 : 0][classes[each]]++;
    }
    return new Split(feature, threshold, purity(counts[0]) + purity(counts[1]));
  }

  private int[] side(int[] examples, Split split, boolean larger) {
    return Arrays.stream(examples)
        .filter(each -> (changes[each][split.feature()] > split.threshold()) == larger)
        .toArray();
  }

  /** The number of examples less their Gini impurity. Too few for a leaf have the worst. */
  private static double purity(double[] counts) {
    double all = 0;
    double squares = 0;
    for (double count : counts) {
      all += count;
      squares += count * count;
    }
    return all < LEAST_LEAF ? Double.NEGATIVE_INFINITY : squares / all;
  }
}
