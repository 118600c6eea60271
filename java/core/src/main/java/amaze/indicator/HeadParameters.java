package amaze.indicator;

import com.oracle.labs.mlrg.olcut.util.Pair;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.tribuo.math.FeedForwardParameters;
import org.tribuo.math.la.DenseMatrix;
import org.tribuo.math.la.DenseVector;
import org.tribuo.math.la.SGDVector;
import org.tribuo.math.la.Tensor;
import org.tribuo.math.protos.ParametersProto;

/**
 * A {@link ClassifierHead} as Tribuo trains it: a matrix for each layer, with the biases as its
 * last column.
 */
final class HeadParameters implements FeedForwardParameters {
  private static final long serialVersionUID = 1;

  private final DenseMatrix[] matrices;
  private final DenseMatrix[] anchors;
  private final double pull;
  private final int features;

  /** Each step pulls the weights back towards these by this share, against overfitting. */
  HeadParameters(ClassifierHead start, double pull) {
    this.matrices = matrices(start);
    this.anchors = matrices(start);
    this.pull = pull;
    this.features = start.hidden().inputs();
  }

  ClassifierHead head() {
    Iterator<DenseMatrix> next = List.of(matrices).iterator();
    return ClassifierHead.of(
        features,
        (inputs, outputs) -> {
          DenseMatrix matrix = next.next();
          Layer layer = new Layer(inputs, outputs);
          Arrays.setAll(layer.weights(), i -> matrix.get(i % outputs, i / outputs));
          return layer;
        });
  }

  @Override
  public DenseVector predict(SGDVector example) {
    DenseVector scores = matrices[1].leftMultiply(hidden(example));
    for (int i = 0; i < RatioDistribution.CLASSES; i++) {
      scores.add(i, example.get(features + i));
    }
    return scores;
  }

  /** Tribuo's gradients point uphill on the likelihood. */
  @Override
  public Tensor[] gradients(Pair<Double, SGDVector> score, SGDVector example) {
    DenseVector hidden = hidden(example);
    DenseVector back = matrices[1].rightMultiply(score.getB());
    double[] active = new double[hidden.size() - 1];
    Arrays.setAll(active, i -> hidden.get(i) > 0 ? back.get(i) : 0);
    return new Tensor[] {
      DenseVector.createDenseVector(active).outer(withoutVotes(example)), score.getB().outer(hidden)
    };
  }

  @Override
  public Tensor[] merge(Tensor[][] gradients, int size) {
    Tensor[] sum = getEmptyCopy();
    for (int i = 0; i < size; i++) {
      for (int layer = 0; layer < sum.length; layer++) {
        sum[layer].intersectAndAddInPlace(gradients[i][layer]);
      }
    }
    return sum;
  }

  @Override
  public void update(Tensor[] steps) {
    for (int layer = 0; layer < matrices.length; layer++) {
      matrices[layer].scaleInPlace(1 - pull);
      matrices[layer].intersectAndAddInPlace(anchors[layer], weight -> pull * weight);
      matrices[layer].intersectAndAddInPlace(steps[layer]);
    }
  }

  @Override
  public Tensor[] getEmptyCopy() {
    return Stream.of(matrices)
        .map(each -> new DenseMatrix(each.getDimension1Size(), each.getDimension2Size()))
        .toArray(Tensor[]::new);
  }

  @Override
  public Tensor[] get() {
    return matrices.clone();
  }

  @Override
  public void set(Tensor[] weights) {
    Arrays.setAll(matrices, layer -> (DenseMatrix) weights[layer]);
  }

  @Override
  public HeadParameters copy() {
    return new HeadParameters(head(), pull);
  }

  @Override
  public ParametersProto serialize() {
    throw new UnsupportedOperationException("a model is stored by ModelFile");
  }

  /** With a last 1 for the next layer's biases, as Tribuo gives one to each example. */
  private DenseVector hidden(SGDVector example) {
    double[] values = Vectors.rectify(matrices[0].leftMultiply(withoutVotes(example)).toArray());
    double[] extended = Arrays.copyOf(values, values.length + 1);
    extended[values.length] = 1;
    return DenseVector.createDenseVector(extended);
  }

  private DenseVector withoutVotes(SGDVector example) {
    double[] inputs = Arrays.copyOf(example.toArray(), features + 1);
    inputs[features] = 1;
    return DenseVector.createDenseVector(inputs);
  }

  private static DenseMatrix[] matrices(ClassifierHead head) {
    return head.layers().stream().map(HeadParameters::matrix).toArray(DenseMatrix[]::new);
  }

  private static DenseMatrix matrix(Layer layer) {
    DenseMatrix matrix = new DenseMatrix(layer.outputs(), layer.inputs() + 1);
    for (int i = 0; i < layer.weights().length; i++) {
      matrix.set(i % layer.outputs(), i / layer.outputs(), layer.weights()[i]);
    }
    return matrix;
  }
}
