package amaze.lab.learned;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A vector for each word of the plans. A plan's vector is the sum of its known words'. */
record OperatorEmbeddings(int width, Map<String, List<Float>> vectors) {
  static final OperatorEmbeddings NONE = new OperatorEmbeddings(0, Map.of());
  static final int USUAL_WIDTH = 100;
  private static final int MOST_WORDS = 1_000;

  /** A word that every plan is taken to have. */
  private static final String EVERY_PLAN = "";

  /** The words that most plans have, and at least two. */
  static List<String> common(List<List<String>> plans, Predicate<String> wanted) {
    Map<String, Integer> counts = new TreeMap<>();
    plans.forEach(
        plan -> plan.stream().filter(wanted).forEach(word -> counts.merge(word, 1, Integer::sum)));
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue() > 1)
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(MOST_WORDS)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The places that a plan's words have among these. */
  static int[] places(List<String> plan, List<String> words) {
    return plan.stream().mapToInt(words::indexOf).filter(place -> place >= 0).toArray();
  }

  /** Shifts and scales the words' rows, so that each dimension is standard over these plans. */
  static OperatorEmbeddings standardised(
      List<String> words, float[][] rows, List<List<String>> plans) {
    Map<String, List<Float>> vectors = new TreeMap<>();
    for (int word = 0; word < words.size(); word++) {
      float[] row = rows[word];
      vectors.put(words.get(word), each(i -> row[i]));
    }
    List<float[]> sums =
        plans.stream().map(new OperatorEmbeddings(USUAL_WIDTH, vectors)::vector).toList();
    List<Float> means = each(i -> sums.stream().mapToDouble(sum -> sum[i]).average().orElse(0));
    List<Float> spreads =
        each(
            i ->
                Math.sqrt(
                    sums.stream()
                        .mapToDouble(sum -> Math.pow(sum[i] - means.get(i), 2))
                        .average()
                        .orElse(0)));
    vectors.put(EVERY_PLAN, each(i -> -means.get(i)));
    vectors.replaceAll(
        (word, vector) -> each(i -> spreads.get(i) < 1e-4 ? 0 : vector.get(i) / spreads.get(i)));
    return new OperatorEmbeddings(USUAL_WIDTH, vectors);
  }

  float[] vector(List<String> plan) {
    float[] sum = new float[width];
    Stream.concat(Stream.of(EVERY_PLAN), plan.stream())
        .map(word -> vectors.getOrDefault(word, List.of()))
        .forEach(vector -> IntStream.range(0, vector.size()).forEach(i -> sum[i] += vector.get(i)));
    return sum;
  }

  private static List<Float> each(IntToDoubleFunction dimension) {
    return IntStream.range(0, USUAL_WIDTH)
        .mapToObj(i -> (float) dimension.applyAsDouble(i))
        .toList();
  }
}
