package amaze.lab.learned;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;

/** Ways to pick a move from the scores of all, among those that are legal. */
final class ActionSamplers {
  private ActionSamplers() {}

  static int best(float[] scores, BitSet legal) {
    return legal.stream()
        .reduce((one, other) -> scores[other] > scores[one] ? other : one)
        .orElseThrow();
  }

  static int any(BitSet legal, Random random) {
    return legal.stream().skip(random.nextInt(legal.cardinality())).findFirst().orElseThrow();
  }

  /** The softmax. An illegal move has no chance. */
  static float[] chances(float[] scores, BitSet legal) {
    float highest = scores[best(scores, legal)];
    double sum = legal.stream().mapToDouble(move -> Math.exp(scores[move] - highest)).sum();
    float[] chances = new float[scores.length];
    legal.stream()
        .forEach(move -> chances[move] = (float) (Math.exp(scores[move] - highest) / sum));
    return chances;
  }

  static int drawn(float[] scores, BitSet legal, Random random) {
    float[] chances = chances(scores, legal);
    double rest = random.nextDouble();
    for (int move : legal.stream().toArray()) {
      rest -= chances[move];
      if (rest < 0) {
        return move;
      }
    }
    return best(scores, legal);
  }

  /** A row of so many moves, with one value for these and another for the rest. */
  static float[] row(int moves, BitSet these, float theirs, float others) {
    float[] row = new float[moves];
    Arrays.fill(row, others);
    these.stream().forEach(move -> row[move] = theirs);
    return row;
  }

  static float[] only(int moves, int move) {
    float[] row = new float[moves];
    row[move] = 1;
    return row;
  }
}
