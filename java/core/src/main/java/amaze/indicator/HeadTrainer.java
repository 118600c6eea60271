package amaze.indicator;

import com.oracle.labs.mlrg.olcut.util.Pair;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.tribuo.Excuse;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.sgd.objectives.LogMulticlass;
import org.tribuo.common.sgd.AbstractSGDTrainer;
import org.tribuo.common.sgd.SGDObjective;
import org.tribuo.impl.ArrayExample;
import org.tribuo.math.optimisers.AdaGrad;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.provenance.SimpleDataSourceProvenance;

/**
 * Trains a {@link ClassifierHead} with Tribuo. The optimiser is AdaGrad, because its Adam is
 * broken.
 */
public final class HeadTrainer
    extends AbstractSGDTrainer<Label, Integer, HeadTrainer.Trained, HeadParameters> {
  private static final int BATCH = 16;
  private static final double PULL = 0.001;

  /** Held, so that its level is. Tribuo would write to standard error. */
  private static final Logger LOG = Logger.getLogger("org.tribuo");

  private final ClassifierHead start;

  private HeadTrainer(ClassifierHead start, double rate, int epochs) {
    super(new AdaGrad(rate), epochs, -1, BATCH, 1, true);
    this.start = start;
    postConfig();
  }

  /** The same examples give the same head. */
  public static ClassifierHead train(
      ClassifierHead start, List<TrainingExample> examples, double rate, int epochs) {
    LOG.setLevel(Level.OFF);
    LabelFactory labels = new LabelFactory();
    MutableDataset<Label> data =
        new MutableDataset<>(new SimpleDataSourceProvenance("outcomes", labels), labels);
    // Tribuo orders features by their names.
    String[] names =
        IntStream.range(1000, 1000 + start.hidden().inputs() + RatioDistribution.CLASSES)
            .mapToObj(Integer::toString)
            .toArray(String[]::new);
    for (TrainingExample example : examples) {
      data.add(
          new ArrayExample<>(new Label(Integer.toString(example.label())), names, example.input()));
    }
    return new HeadTrainer(start, rate, epochs).train(data).parameters.head();
  }

  @Override
  protected Integer getTarget(ImmutableOutputInfo<Label> known, Label label) {
    return Integer.valueOf(label.getLabel());
  }

  @Override
  protected SGDObjective<Integer> getObjective() {
    return new LogMulticlass();
  }

  @Override
  protected HeadParameters createParameters(int features, int labels, SplittableRandom random) {
    return new HeadParameters(start, PULL);
  }

  @Override
  protected Trained createModel(
      String name,
      ModelProvenance provenance,
      ImmutableFeatureMap features,
      ImmutableOutputInfo<Label> labels,
      HeadParameters parameters) {
    return new Trained(provenance, features, labels, parameters);
  }

  @Override
  protected String getModelClassName() {
    return Trained.class.getName();
  }

  @Override
  protected String getName() {
    return "head";
  }

  /**
   * Only carries the weights out. {@link ClassifierHead} does the scoring, so that a run loads no
   * Tribuo.
   */
  static final class Trained extends Model<Label> {
    private static final long serialVersionUID = 1;

    private final HeadParameters parameters;

    Trained(
        ModelProvenance provenance,
        ImmutableFeatureMap features,
        ImmutableOutputInfo<Label> labels,
        HeadParameters parameters) {
      super("head", provenance, features, labels, true);
      this.parameters = parameters;
    }

    @Override
    public Prediction<Label> predict(org.tribuo.Example<Label> example) {
      throw new UnsupportedOperationException("Head predicts");
    }

    @Override
    public Map<String, List<Pair<String, Double>>> getTopFeatures(int count) {
      return Map.of();
    }

    @Override
    public Optional<Excuse<Label>> getExcuse(org.tribuo.Example<Label> example) {
      return Optional.empty();
    }

    @Override
    protected Trained copy(String name, ModelProvenance changed) {
      return new Trained(changed, featureIDMap, outputIDInfo, parameters.copy());
    }
  }
}
