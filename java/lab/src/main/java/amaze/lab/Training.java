package amaze.lab;

import static java.util.Objects.requireNonNull;

import amaze.indicator.ClassifierHead;
import amaze.indicator.Encoder;
import amaze.indicator.Forest;
import amaze.indicator.HeadTrainer;
import amaze.indicator.Layer;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.RatioDistribution;
import amaze.indicator.RegressionIndicator;
import amaze.indicator.TrainingExample;
import amaze.indicator.Vectors;
import amaze.plan.PlanFeatures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a model. The encoder learns together with a head, which Tribuo then trains further on the
 * finished vectors. The forest learns apart from them. Queries that none has seen set how sure of
 * itself the whole may be.
 */
final class Training {
  /** The forest's share in the mean of the two logarithms of each chance. */
  static final double FOREST_SAY = 0.6;

  private static final int EPOCHS = 20;
  private static final int BATCH = 8;
  private static final double RATE = 0.006;
  private static final double DECAY = 0.1;
  private static final double HEAD_RATE = 0.01;
  private static final int HEAD_EPOCHS = 5;

  /** One query in so many is kept for the calibration. */
  private static final int KEPT = 8;

  /** A query's plans as the encoder takes them. */
  private record Prepared(
      EncoderInput before,
      List<EncoderInput> afters,
      List<double[]> changes,
      List<MeasuredPlanPair> outcomes) {}

  private final NodeFeatureSet featureSet;
  private final Random random;
  private final Encoder encoder;
  private final ClassifierHead network;
  private final Forest trees;
  private final double sureness;

  Training(NodeFeatureSet featureSet, List<Query> queries, long seed) {
    this.featureSet = featureSet;
    random = new Random(seed);
    encoder = Encoder.of(featureSet.features(), (in, out) -> Layer.random(in, out, random));
    ClassifierHead first = ClassifierHead.of((in, out) -> Layer.random(in, out, random));
    Map<Boolean, List<Query>> parts =
        queries.stream()
            .collect(
                Collectors.partitioningBy(
                    query -> query.outcomes().get(0).group().hashCode() % KEPT == 0));
    List<Query> learned = requireNonNull(parts.get(false));
    List<Prepared> prepared = learned.stream().map(this::prepare).toList();
    descend(first, new ArrayList<>(prepared));
    Forest trial = ExtraTreesTrainer.grow(Query.outcomes(learned), random);
    network =
        HeadTrainer.train(first, examples(prepared, trial.weighted(0)), HEAD_RATE, HEAD_EPOCHS);
    sureness =
        calibrate(requireNonNull(parts.get(true)).stream().map(this::prepare).toList(), trial);
    trees = ExtraTreesTrainer.grow(Query.outcomes(queries), random);
  }

  /** It reads the features of the shipped view. */
  RegressionIndicator model() {
    return new RegressionIndicator(
        encoder, head(sureness * (1 - FOREST_SAY)), trees.weighted(sureness * FOREST_SAY));
  }

  /** With this weight for the forest. */
  List<RatioDistribution> odds(List<Query> queries, double say) {
    Forest forest = trees.weighted(sureness * say);
    return queries.stream()
        .map(this::prepare)
        .flatMap(query -> inputs(query, forest))
        .map(head(sureness * (1 - say))::odds)
        .toList();
  }

  private ClassifierHead head(double say) {
    return new ClassifierHead(network.hidden(), network.output().times(say));
  }

  private Prepared prepare(Query query) {
    PlanFeatures before = query.outcomes().get(0).before();
    return new Prepared(
        featureSet.tree(before, before),
        query.outcomes().stream().map(each -> featureSet.tree(each.after(), before)).toList(),
        query.outcomes().stream().map(MeasuredPlanPair::change).toList(),
        query.outcomes());
  }

  private void descend(ClassifierHead head, List<Prepared> queries) {
    IdentityHashMap<Layer, Adam> optimisers = new IdentityHashMap<>();
    RegressionIndicator.layers(encoder, head)
        .forEach(layer -> optimisers.put(layer, new Adam(layer.weights().length)));
    int steps = 0;
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      Collections.shuffle(queries, random);
      for (int from = 0; from < queries.size(); from += BATCH) {
        Gradients gradients = new Gradients();
        queries
            .subList(from, Math.min(queries.size(), from + BATCH))
            .forEach(query -> learn(head, query, gradients));
        double rate = RATE * (1 - (epoch + (double) from / queries.size()) / EPOCHS);
        int step = ++steps;
        optimisers.forEach(
            (layer, adam) ->
                update(layer.weights(), adam.descent(gradients.of(layer), step, rate), rate));
      }
    }
  }

  /** With the weight decay of Loshchilov and Hutter (2019). */
  private static void update(double[] weights, double[] descent, double rate) {
    Arrays.setAll(weights, i -> weights[i] - (descent[i] + rate * DECAY * weights[i]));
  }

  private void learn(ClassifierHead head, Prepared query, Gradients gradients) {
    Encoder.Pass before = query.before().through(encoder);
    double[] byBefore = new double[Encoder.WIDTH];
    for (int i = 0; i < query.outcomes().size(); i++) {
      MeasuredPlanPair outcome = query.outcomes().get(i);
      Encoder.Pass after = query.afters().get(i).through(encoder);
      double[] byAfter =
          Arrays.copyOf(
              gradients.through(
                  head,
                  ClassifierHead.input(
                      before.root(),
                      after.root(),
                      query.changes().get(i),
                      new double[RatioDistribution.CLASSES]),
                  outcome.ratio()),
              Encoder.WIDTH);
      gradients.through(encoder, after, query.afters().get(i), byAfter);
      Vectors.add(byBefore, -1, byAfter);
    }
    gradients.through(encoder, before, query.before(), byBefore);
  }

  /** Temperature scaling (Guo et al., 2017). Another database is harder, so it never gets surer. */
  private double calibrate(List<Prepared> unseen, Forest forest) {
    return Stream.of(1.0, 0.9, 0.8, 0.7, 0.6)
        .min(
            Comparator.comparingDouble(
                factor ->
                    TrainingExample.meanSurprise(
                        head(factor * (1 - FOREST_SAY)),
                        examples(unseen, forest.weighted(factor * FOREST_SAY)))))
        .orElseThrow();
  }

  private List<TrainingExample> examples(List<Prepared> queries, Forest forest) {
    List<TrainingExample> examples = new ArrayList<>();
    for (Prepared query : queries) {
      Iterator<MeasuredPlanPair> outcomes = query.outcomes().iterator();
      inputs(query, forest)
          .forEachOrdered(
              input -> examples.add(new TrainingExample(input, outcomes.next().ratio())));
    }
    return examples;
  }

  private Stream<double[]> inputs(Prepared query, Forest forest) {
    double[] before = query.before().through(encoder).root();
    return IntStream.range(0, query.outcomes().size())
        .mapToObj(
            i ->
                ClassifierHead.input(
                    before,
                    query.afters().get(i).through(encoder).root(),
                    query.changes().get(i),
                    forest.votes(query.changes().get(i))));
  }
}
