package amaze.regression;

import amaze.plan.Sketch;
import java.util.List;
import java.util.stream.Stream;

/**
 * The regression indicator of section 6.1 of the AMAZe paper (Li et al.), for one statement at a
 * time.
 */
public record Indicator(Encoder encoder, Head head, Forest forest) {
  /** Scores the plans of one statement against its plan of today. */
  public final class Scorer {
    private final Sketch today;
    private final double[] vector;
    private final Profile profile;

    private Scorer(Sketch today) {
      this.today = today;
      this.vector = encode(today);
      this.profile = new Profile(today);
    }

    public Odds odds(Sketch plan, double promised) {
      return head.odds(input(plan, promised));
    }

    double[] input(Sketch plan, double promised) {
      double[] change = profile.change(new Profile(plan), promised);
      return Head.input(vector, encode(plan), change, forest.votes(change));
    }

    private double[] encode(Sketch plan) {
      return encoder.pass(Features.ofNodes(plan, today), Features.depths(plan)).root();
    }
  }

  public Scorer against(Sketch today) {
    return new Scorer(today);
  }

  /** What the head sees of an outcome's plans. */
  public Example example(Outcome outcome) {
    return new Example(
        against(outcome.before()).input(outcome.after(), outcome.promised()), outcome.ratio());
  }

  public List<Layer> layers() {
    return layers(encoder, head);
  }

  public static List<Layer> layers(Encoder encoder, Head head) {
    return Stream.concat(encoder.layers().stream(), head.layers().stream()).toList();
  }
}
