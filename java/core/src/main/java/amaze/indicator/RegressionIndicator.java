package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The regression indicator of section 6.1 of the AMAZe paper (Li et al.), for one statement at a
 * time.
 *
 * @param encoder only in a model of format 1
 */
public record RegressionIndicator(
    Optional<AttentionEncoder> encoder, ClassifierHead head, Forest forest) {
  /** Scores the plans of one statement against its plan of today. */
  public final class Scorer {
    private final PlanFeatures today;
    private final double[] vector;
    private final PlanAggregates profile;

    private Scorer(PlanFeatures today) {
      this.today = today;
      this.vector = encode(today);
      this.profile = new PlanAggregates(today);
    }

    public RatioDistribution odds(PlanFeatures plan, double promised) {
      return head.odds(input(plan, promised));
    }

    double[] input(PlanFeatures plan, double promised) {
      double[] change = profile.change(new PlanAggregates(plan), promised);
      double[] difference = encode(plan);
      Vectors.add(difference, -1, vector);
      DoubleStream features =
          DoubleStream.concat(Arrays.stream(difference), Arrays.stream(change))
              .limit(head.hidden().inputs());
      return DoubleStream.concat(features, Arrays.stream(forest.votes(change))).toArray();
    }

    private double[] encode(PlanFeatures plan) {
      return encoder.map(each -> each.encode(plan, today)).orElse(new double[0]);
    }
  }

  public Scorer against(PlanFeatures today) {
    return new Scorer(today);
  }

  public RatioDistribution odds(MeasuredPlanPair outcome) {
    return against(outcome.before()).odds(outcome.after(), outcome.promised());
  }

  /** What the head sees of an outcome's plans. */
  public TrainingExample example(MeasuredPlanPair outcome) {
    return new TrainingExample(
        against(outcome.before()).input(outcome.after(), outcome.promised()), outcome.ratio());
  }

  static List<Layer> layers(Optional<AttentionEncoder> encoder, ClassifierHead head) {
    return Stream.concat(
            encoder.stream().flatMap(each -> each.layers().stream()), head.layers().stream())
        .toList();
  }
}
