package amaze.lab.trap;

import amaze.bench.JsonLinesStore;
import amaze.bench.Log;
import amaze.lab.Weights;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;

/** The weights that have scored highest in one phase of training. They outlast an interruption. */
final class BestCheckpoint {
  private final Path file;
  private final Weights weights;
  private final DoubleSupplier score;
  private final JsonLinesStore<Double> scores;

  /** The names of its files start with this path. */
  BestCheckpoint(Path stem, Weights weights, DoubleSupplier score) throws IOException {
    this.weights = weights;
    this.score = score;
    file = Path.of(stem + ".best");
    scores = new JsonLinesStore<>(Path.of(stem + ".scores"), Double.class);
  }

  /** Scores the weights as they are now, unless an earlier run has. */
  void consider() {
    String batch = "batch " + weights.batches();
    if (scores.get(batch).isPresent()) {
      return;
    }
    double now = score.getAsDouble();
    boolean best = scores.values().stream().allMatch(earlier -> now > earlier);
    try {
      if (best) {
        weights.save(file);
      }
      scores.put(batch, now);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    Log.say("  validation %.3f%s", now, best ? ", the best so far" : "");
  }

  void restore() throws IOException {
    weights.resume(file);
  }
}
