package amaze.lab;

import amaze.indicator.Features;
import amaze.indicator.MeasuredPlanPair;
import amaze.indicator.Vectors;
import amaze.plan.PlanFeatures;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.sgd.linear.LinearSGDTrainer;
import org.tribuo.classification.sgd.objectives.LogMulticlass;
import org.tribuo.impl.ArrayExample;
import org.tribuo.math.optimisers.AdaGrad;
import org.tribuo.provenance.SimpleDataSourceProvenance;

/**
 * Logistic regression on flat plan features: the planner's cost ratio, and for each operator how
 * its count, cost and rows have changed.
 */
final class FlatBaseline {
  private static final Label SLOWER = new Label("slower");
  private static final Label NOT = new Label("not");

  private final boolean withEffort;
  private final Model<Label> model;

  /** With work it also gets amaze's own figures for the change as a whole, as the model does. */
  FlatBaseline(List<MeasuredPlanPair> outcomes, boolean withEffort) {
    this.withEffort = withEffort;
    LabelFactory labels = new LabelFactory();
    MutableDataset<Label> data =
        new MutableDataset<>(new SimpleDataSourceProvenance("plans", labels), labels);
    outcomes.forEach(outcome -> data.add(example(outcome)));
    model = new LinearSGDTrainer(new LogMulticlass(), new AdaGrad(0.3), 30, 1).train(data);
  }

  double slower(MeasuredPlanPair outcome) {
    Label label = model.predict(example(outcome)).getOutputScores().get(SLOWER.getLabel());
    return label == null ? 0 : label.getScore();
  }

  private ArrayExample<Label> example(MeasuredPlanPair outcome) {
    double[] changes = byOperator(outcome.after());
    Vectors.add(changes, -1, byOperator(outcome.before()));
    double[] whole =
        withEffort
            ? outcome.change()
            : new double[] {Math.log((1 + outcome.after().cost()) / (1 + outcome.before().cost()))};
    double[] values = DoubleStream.concat(Arrays.stream(changes), Arrays.stream(whole)).toArray();
    String[] names =
        IntStream.range(0, values.length).mapToObj(Integer::toString).toArray(String[]::new);
    return new ArrayExample<>(outcome.isSlower() ? SLOWER : NOT, names, values);
  }

  private static double[] byOperator(PlanFeatures plan) {
    double[] sums = new double[3 * Features.operators()];
    for (PlanFeatures.Node node : plan.nodes()) {
      int at = 3 * Features.operator(node);
      sums[at]++;
      sums[at + 1] += node.cost();
      sums[at + 2] += node.plannedRows();
    }
    Arrays.setAll(sums, i -> Math.log1p(sums[i]) / (i % 3 == 0 ? 1 : 7));
    return sums;
  }
}
