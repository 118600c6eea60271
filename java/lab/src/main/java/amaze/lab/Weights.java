package amaze.lab;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;

/** A network's parameters with the state of Adam, which a checkpoint holds whole. */
public final class Weights implements AutoCloseable {
  private static final String STEPS = "steps";

  private final NDManager manager;
  private final Map<String, float[]> values = new TreeMap<>();
  private final Map<String, long[]> shapes = new TreeMap<>();
  private final Map<String, Adam> optimisers = new TreeMap<>();
  private double rate = 0.001;
  private int steps;
  private int batches;

  public Weights(NDManager parent) {
    manager = parent.newSubManager();
  }

  /** For the steps from now on. A checkpoint does not hold it. */
  public void learnAt(double newRate) {
    rate = newRate;
  }

  /** Drawn here, since PyTorch's own generator is shared by all threads. */
  public void add(String name, double spread, Random random, long... shape) {
    float[] drawn = new float[(int) Arrays.stream(shape).reduce(1, Math::multiplyExact)];
    for (int i = 0; i < drawn.length; i++) {
      drawn[i] = (float) (spread * (2 * random.nextDouble() - 1));
    }
    shapes.put(name, shape);
    values.put(name, drawn);
    optimisers.put(name, new Adam(drawn.length));
  }

  /** How many batches it has learned from. */
  public int batches() {
    return batches;
  }

  public void endBatch() {
    batches++;
  }

  /** Takes over another network's parameters whose names start so. */
  public void take(Weights other, String prefix) {
    values.replaceAll((name, own) -> name.startsWith(prefix) ? other.array(name).clone() : own);
  }

  /** Lends the parameters as tensors, which end with the work and all that it has computed. */
  public <T> T use(Function<Map<String, NDArray>, T> work) {

    try (NDManager scope = manager.newSubManager()) {
      Map<String, NDArray> tensors = new TreeMap<>();
      shapes.forEach(
          (name, shape) ->
              tensors.put(name, scope.create(array(name), new ai.djl.ndarray.types.Shape(shape))));
      return work.apply(tensors);
    }
  }

  /** One step of Adam against a loss, whose value it gives. */
  public double descend(Function<Map<String, NDArray>, NDArray> loss) {
    return descend(Double.POSITIVE_INFINITY, loss);
  }

  /** The same, with a gradient that is cut down to this length. */
  public double descend(double longest, Function<Map<String, NDArray>, NDArray> loss) {
    return use(
        tensors -> {
          tensors.values().forEach(tensor -> tensor.setRequiresGradient(true));
          NDArray found = Torch.differentiated(() -> loss.apply(tensors));
          steps++;
          double length =
              Math.sqrt(
                  tensors.values().stream()
                      .mapToDouble(tensor -> tensor.getGradient().square().sum().getFloat())
                      .sum());
          if (!Double.isFinite(length)) {
            throw new IllegalStateException("the gradient's length is " + length);
          }
          float factor = (float) Math.min(1, longest / length);
          tensors.forEach(
              (name, tensor) -> update(name, doubles(tensor.getGradient().mul(factor))));
          return (double) found.getFloat();
        });
  }

  public void save(Path file) throws IOException {
    WholeFile.write(file, encode(true));
  }

  /** Goes on from a checkpoint, if there is one. */
  public void resume(Path file) throws IOException {
    if (Files.exists(file)) {
      decode(Files.readAllBytes(file));
    }
  }

  /** Without the state of Adam it is much smaller, and serves only to be used. */
  public byte[] encode(boolean withAdam) {
    try (NDManager scope = manager.newSubManager()) {
      NDList all = new NDList(named(STEPS, scope.create(new int[] {steps, batches})));
      values.forEach((name, weights) -> all.add(named(name, scope.create(weights))));
      if (withAdam) {
        moments().forEach((name, moment) -> all.add(named(name, scope.create(moment))));
      }
      return all.encode();
    }
  }

  public void decode(byte[] bytes) {
    try (NDManager scope = manager.newSubManager()) {
      NDList all = NDList.decode(scope, bytes);
      steps = all.get(STEPS).getInt(0);
      batches = all.get(STEPS).getInt(1);
      values.replaceAll((name, own) -> all.get(name).toFloatArray());
      moments()
          .forEach(
              (name, moment) -> {
                if (all.get(name) != null) {
                  System.arraycopy(doubles(all.get(name)), 0, moment, 0, moment.length);
                }
              });
    }
  }

  @Override
  public void close() {
    manager.close();
  }

  private void update(String name, double[] gradient) {
    float[] weights = array(name);
    double[] descent = requireNonNull(optimisers.get(name)).descent(gradient, steps, rate);
    for (int i = 0; i < weights.length; i++) {
      weights[i] -= (float) descent[i];
    }
  }

  /** The state of Adam, by its names in a checkpoint. */
  private Map<String, double[]> moments() {
    Map<String, double[]> moments = new TreeMap<>();
    optimisers.forEach(
        (name, adam) ->
            moments.putAll(Map.of(name + " mean", adam.means, name + " square", adam.squares)));
    return moments;
  }

  private static double[] doubles(NDArray tensor) {
    return tensor.toType(DataType.FLOAT64, false).toDoubleArray();
  }

  private float[] array(String name) {
    return requireNonNull(values.get(name));
  }

  private static NDArray named(String name, NDArray array) {
    array.setName(name);
    return array;
  }
}
