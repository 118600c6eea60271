package amaze.lab;

import static java.util.Objects.requireNonNull;

import amaze.plan.Sketch;
import amaze.regression.Encoder;
import amaze.regression.Example;
import amaze.regression.Features;
import amaze.regression.Head;
import amaze.regression.HeadTrainer;
import amaze.regression.Indicator;
import amaze.regression.Layer;
import amaze.regression.Odds;
import amaze.regression.Outcome;
import amaze.regression.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a model. The encoder learns together with a head, which Tribuo then trains further on the
 * finished vectors. Queries that neither has seen set how sure of itself it may be.
 */
final class Training {
  private static final int EPOCHS = Integer.getInteger("epochs", 20);
  private static final int BATCH = 8;
  private static final double RATE = Double.parseDouble(System.getProperty("rate", "0.006"));
  private static final double DECAY = Double.parseDouble(System.getProperty("decay", "0.1"));
  private static final double HEAD_RATE = 0.01;
  private static final int HEAD_EPOCHS = 5;

  /** One query in so many is kept for the calibration. */
  private static final int KEPT = 8;

  /** A query's plans as the encoder takes them. */
  private record Prepared(Tree before, List<Tree> afters, List<Outcome> outcomes) {}

  private final View view;
  private final Random random;
  private final Encoder encoder;
  private Head head;

  Training(View view, List<Query> queries, long seed) {
    this.view = view;
    random = new Random(seed);
    encoder = Encoder.of(view.features(), (in, out) -> Layer.random(in, out, random));
    head = Head.of((in, out) -> Layer.random(in, out, random));
    Map<Boolean, List<Prepared>> kept =
        queries.stream()
            .map(this::prepare)
            .collect(
                Collectors.partitioningBy(
                    query -> query.outcomes().get(0).group().hashCode() % KEPT == 0));
    List<Prepared> learned = requireNonNull(kept.get(false));
    descend(new ArrayList<>(learned));
    head = HeadTrainer.train(head, examples(learned), HEAD_RATE, HEAD_EPOCHS);
    calibrate(examples(requireNonNull(kept.get(true))));
  }

  /** It reads the features of the shipped view. */
  Indicator model() {
    return new Indicator(encoder, head);
  }

  List<Odds> odds(List<Query> queries) {
    return queries.stream().map(this::prepare).flatMap(this::inputs).map(head::odds).toList();
  }

  private Prepared prepare(Query query) {
    Sketch before = query.outcomes().get(0).before();
    return new Prepared(
        view.tree(before, before),
        query.outcomes().stream().map(each -> view.tree(each.after(), before)).toList(),
        query.outcomes());
  }

  private void descend(List<Prepared> queries) {
    Adam optimiser = new Adam(model().layers(), DECAY);
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      Collections.shuffle(queries, random);
      for (int from = 0; from < queries.size(); from += BATCH) {
        Gradients gradients = new Gradients();
        queries
            .subList(from, Math.min(queries.size(), from + BATCH))
            .forEach(query -> learn(query, gradients));
        optimiser.step(gradients, RATE * (1 - (epoch + (double) from / queries.size()) / EPOCHS));
      }
    }
  }

  private void learn(Prepared query, Gradients gradients) {
    Encoder.Pass before = query.before().through(encoder);
    double[] byBefore = new double[Encoder.WIDTH];
    for (int i = 0; i < query.outcomes().size(); i++) {
      Outcome outcome = query.outcomes().get(i);
      Encoder.Pass after = query.afters().get(i).through(encoder);
      double[] byAfter =
          Arrays.copyOf(
              gradients.through(head, input(before, after, outcome), outcome.ratio()),
              Encoder.WIDTH);
      gradients.through(encoder, after, query.afters().get(i), byAfter);
      Vectors.add(byBefore, -1, byAfter);
    }
    gradients.through(encoder, before, query.before(), byBefore);
  }

  /** Temperature scaling (Guo et al., 2017), which only ever makes it less sure. */
  private void calibrate(List<Example> unseen) {
    head =
        IntStream.range(0, 12)
            .mapToObj(step -> new Head(head.hidden(), head.output().times(1 - 0.05 * step)))
            .min(Comparator.comparingDouble(each -> Example.meanSurprise(each, unseen)))
            .orElseThrow();
  }

  private List<Example> examples(List<Prepared> queries) {
    List<Example> examples = new ArrayList<>();
    for (Prepared query : queries) {
      Iterator<Outcome> outcomes = query.outcomes().iterator();
      inputs(query)
          .forEachOrdered(input -> examples.add(new Example(input, outcomes.next().ratio())));
    }
    return examples;
  }

  private Stream<double[]> inputs(Prepared query) {
    Encoder.Pass before = query.before().through(encoder);
    return IntStream.range(0, query.outcomes().size())
        .mapToObj(
            i -> input(before, query.afters().get(i).through(encoder), query.outcomes().get(i)));
  }

  private static double[] input(Encoder.Pass before, Encoder.Pass after, Outcome outcome) {
    return Head.input(
        before.root(),
        after.root(),
        Features.ofChange(outcome.before(), outcome.after(), outcome.promised()));
  }
}
