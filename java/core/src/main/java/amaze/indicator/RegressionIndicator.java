package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.List;
import java.util.stream.Stream;

/**
 * The regression indicator of section 6.1 of the AMAZe paper (Li et al.), for one statement at a
 * time.
 */
public record RegressionIndicator(Encoder encoder, ClassifierHead head, Forest forest) {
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
      return ClassifierHead.input(vector, encode(plan), change, forest.votes(change));
    }

    private double[] encode(PlanFeatures plan) {
      return encoder.pass(Features.ofNodes(plan, today), Features.depths(plan)).root();
    }
  }

  public Scorer against(PlanFeatures today) {
    return new Scorer(today);
  }

  /** What the head sees of an outcome's plans. */
  public TrainingExample example(MeasuredPlanPair outcome) {
    return new TrainingExample(
        against(outcome.before()).input(outcome.after(), outcome.promised()), outcome.ratio());
  }

  public List<Layer> layers() {
    return layers(encoder, head);
  }

  public static List<Layer> layers(Encoder encoder, ClassifierHead head) {
    return Stream.concat(encoder.layers().stream(), head.layers().stream()).toList();
  }
}
