package amaze.lab.learned;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import amaze.lab.SeededRandom;
import amaze.lab.Torch;
import amaze.lab.Weights;
import java.util.List;
import java.util.Random;

/**
 * BALANCE's self-supervised representation: two views of one plan must lie closer together than
 * views of different plans. The encoder is linear here, and a view leaves out words at random.
 */
final class ContrastiveEncoder {
  private static final String VECTORS = "vectors";
  private static final int BATCHES = 300;
  private static final int BATCH = 128;
  private static final double LEFT_OUT = 0.3;
  private static final float TEMPERATURE = 0.2f;
  private static final float RATE = 0.01f;

  private ContrastiveEncoder() {}

  static OperatorEmbeddings of(List<List<String>> plans, NDManager manager, Random random) {
    List<String> words = OperatorEmbeddings.common(plans, any -> true);
    int count = Math.max(1, words.size());
    List<int[]> bags = plans.stream().map(plan -> OperatorEmbeddings.places(plan, words)).toList();
    try (Weights weights = new Weights(manager)) {
      weights.learnAt(RATE);
      weights.add(VECTORS, 0.1, random, count, OperatorEmbeddings.USUAL_WIDTH);
      for (int i = 0; i < BATCHES; i++) {
        List<int[]> batch = SeededRandom.some(bags, BATCH, random);
        weights.descend(
            tensors -> {
              NDArray vectors = requireNonNull(tensors.get(VECTORS));
              NDArray likeness =
                  view(batch, vectors, random).matMul(view(batch, vectors, random).transpose());
              return Torch.times(likeness, 1 / TEMPERATURE)
                  .logSoftmax(1)
                  .mul(vectors.getManager().eye(batch.size()))
                  .sum(new int[] {1})
                  .mean()
                  .neg();
            });
      }
      List<float[]> rows =
          weights.use(tensors -> Perceptron.rows(requireNonNull(tensors.get(VECTORS))));
      return OperatorEmbeddings.standardised(words, rows.toArray(float[][]::new), plans);
    }
  }

  private static NDArray view(List<int[]> bags, NDArray vectors, Random random) {
    float[][] kept = new float[bags.size()][(int) vectors.size(0)];
    for (int row = 0; row < kept.length; row++) {
      for (int word : bags.get(row)) {
        kept[row][word] = random.nextDouble() < LEFT_OUT ? 0 : 1;
      }
    }
    NDArray sums = vectors.getManager().create(kept).matMul(vectors);
    return sums.div(sums.square().sum(new int[] {1}, true).add(1e-6f).sqrt());
  }
}
