package amaze.lab.trap;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;

/** A network's parameters with the state of Adam, which a checkpoint holds whole. */
final class Weights implements AutoCloseable {
  private static final float RATE = 0.001f;
  private static final float FIRST_DECAY = 0.9f;
  private static final float SECOND_DECAY = 0.999f;
  private static final String STEPS = "steps";

  private final NDManager manager;
  private final Map<String, float[]> values = new TreeMap<>();
  private final Map<String, long[]> shapes = new TreeMap<>();
  private int steps;
  private int batches;

  Weights(NDManager parent) {
    manager = parent.newSubManager();
  }

  /** Drawn here, since PyTorch's own generator is shared by all threads. */
  void add(String name, double spread, Random random, long... shape) {
    float[] drawn = new float[(int) Arrays.stream(shape).reduce(1, Math::multiplyExact)];
    for (int i = 0; i < drawn.length; i++) {
      drawn[i] = (float) (spread * (2 * random.nextDouble() - 1));
    }
    shapes.put(name, shape);
    values.put(name, drawn);
    values.put(name + " mean", new float[drawn.length]);
    values.put(name + " square", new float[drawn.length]);
  }

  /** How many batches it has learned from. */
  int batches() {
    return batches;
  }

  void endBatch() {
    batches++;
  }

  /** Takes over another network's parameters whose names start so. */
  void take(Weights other, String prefix) {
    values.replaceAll(
        (name, own) ->
            name.startsWith(prefix) && shapes.containsKey(name) ? other.array(name).clone() : own);
  }

  /** Lends the parameters as tensors, which end with the work and all that it has computed. */
  <T> T use(Function<Map<String, NDArray>, T> work) {

    try (NDManager scope = manager.newSubManager()) {
      Map<String, NDArray> tensors = new TreeMap<>();
      shapes.forEach(
          (name, shape) ->
              tensors.put(name, scope.create(array(name), new ai.djl.ndarray.types.Shape(shape))));
      return work.apply(tensors);
    }
  }

  /** One step of Adam against a loss, whose value it gives. */
  double descend(Function<Map<String, NDArray>, NDArray> loss) {
    return use(
        tensors -> {
          tensors.values().forEach(tensor -> tensor.setRequiresGradient(true));
          NDArray found = Torch.differentiated(() -> loss.apply(tensors));
          steps++;
          tensors.forEach((name, tensor) -> update(name, tensor.getGradient().toFloatArray()));
          return (double) found.getFloat();
        });
  }

  /** The file is whole or as it was. */
  void save(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".part");
    try (NDManager scope = manager.newSubManager()) {
      NDList all = new NDList(named(STEPS, scope.create(new int[] {steps, batches})));
      values.forEach((name, array) -> all.add(named(name, scope.create(array))));
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.write(draft, all.encode());
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Goes on from a checkpoint, if there is one. */
  void resume(Path file) throws IOException {
    if (Files.exists(file)) {
      try (NDManager scope = manager.newSubManager()) {
        NDList all = NDList.decode(scope, Files.readAllBytes(file));
        steps = all.get(STEPS).getInt(0);
        batches = all.get(STEPS).getInt(1);
        values.replaceAll((name, array) -> all.get(name).toFloatArray());
      }
    }
  }

  @Override
  public void close() {
    manager.close();
  }

  private void update(String name, float[] gradient) {
    float[] weights = array(name);
    float[] mean = array(name + " mean");
    float[] square = array(name + " square");
    double rate =
        RATE * Math.sqrt(1 - Math.pow(SECOND_DECAY, steps)) / (1 - Math.pow(FIRST_DECAY, steps));
    for (int i = 0; i < weights.length; i++) {
      mean[i] += (1 - FIRST_DECAY) * (gradient[i] - mean[i]);
      square[i] += (1 - SECOND_DECAY) * (gradient[i] * gradient[i] - square[i]);
      weights[i] -= (float) (rate * mean[i] / (Math.sqrt(square[i]) + 1e-8));
    }
  }

  private float[] array(String name) {
    return requireNonNull(values.get(name));
  }

  private static NDArray named(String name, NDArray array) {
    array.setName(name);
    return array;
  }
}
