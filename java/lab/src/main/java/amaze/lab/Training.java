package amaze.lab;

import amaze.indicator.ClassifierHead;
import amaze.indicator.Forest;
import amaze.indicator.HeadTrainer;
import amaze.indicator.Layer;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.PlanAggregates;
import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import amaze.indicator.TrainingExample;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** An MLP that Tribuo has trained, and a forest that has learned apart from it. */
record Training(ClassifierHead perceptron, Forest forest) {
  /** The forest's share in the mean of the two logarithms of each chance. */
  static final double FOREST_WEIGHT = 0.6;

  /** Training pulls the weights back towards their start, so small ones act as weight decay. */
  private static final double START_SCALE = 0.3;

  private static final double RATE = 0.05;
  private static final int EPOCHS = 20;

  static Training of(List<Query> queries) {
    Random random = new Random(1);
    List<MeasuredPlanPair> outcomes = Query.outcomes(queries);
    int features = PlanAggregates.OF_A_CHANGE;
    List<TrainingExample> withoutVotes =
        outcomes.stream()
            .map(
                each ->
                    new TrainingExample(
                        Arrays.copyOf(each.change(), features + RatioDistribution.CLASSES),
                        each.ratio()))
            .toList();
    ClassifierHead start =
        ClassifierHead.of(features, (in, out) -> Layer.random(in, out, random).times(START_SCALE));
    return new Training(
        HeadTrainer.train(start, withoutVotes, RATE, EPOCHS),
        ExtraTreesTrainer.grow(outcomes, random));
  }

  RegressionIndicator model(double forestWeight) {
    return new RegressionIndicator(
        Optional.empty(),
        new ClassifierHead(perceptron.hidden(), perceptron.output().times(1 - forestWeight)),
        forest.weighted(forestWeight));
  }
}
