package amaze.baseline;

import amaze.index.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Small workloads with a heuristic's answer, to show a model what a good answer is. */
final class Demonstrations {
  private static final int POOL = 50;
  private static final int FEWEST_STATEMENTS = 3;
  private static final int MOST_STATEMENTS = 10;

  private Demonstrations() {}

  /** Parts of a workload, drawn with a fixed seed. Those most like the whole come first. */
  static List<List<Query>> nearest(List<Query> workload, int count) {
    Random random = new Random(1);
    Set<List<Query>> pool = new LinkedHashSet<>();
    for (int i = 0; i < POOL; i++) {
      List<Query> shuffled = new ArrayList<>(workload);
      Collections.shuffle(shuffled, random);
      // An example of the whole workload would be the answer itself.
      int size =
          Math.min(
              workload.size() / 2,
              FEWEST_STATEMENTS + random.nextInt(MOST_STATEMENTS - FEWEST_STATEMENTS + 1));
      pool.add(
          shuffled.stream().limit(size).sorted(Comparator.comparingInt(Query::number)).toList());
    }
    Map<Index, Double> whole = features(workload);
    return pool.stream()
        .filter(part -> !part.isEmpty())
        .sorted(Comparator.comparingDouble(part -> -cosine(features(part), whole)))
        .limit(count)
        .toList();
  }

  /** For each column, the share of the workload's cost that is in statements which name it. */
  static Map<Index, Double> features(List<Query> workload) {
    double all = workload.stream().mapToDouble(Demonstrations::weight).sum();
    Map<Index, Double> features = new LinkedHashMap<>();
    workload.forEach(
        query ->
            query
                .singles()
                .forEach(column -> features.merge(column, weight(query) / all, Double::sum)));
    return features;
  }

  static double cosine(Map<Index, Double> one, Map<Index, Double> other) {
    double lengths = Math.sqrt(product(one, one) * product(other, other));
    return lengths == 0 ? 0 : product(one, other) / lengths;
  }

  private static double product(Map<Index, Double> one, Map<Index, Double> other) {
    return one.entrySet().stream()
        .mapToDouble(entry -> entry.getValue() * other.getOrDefault(entry.getKey(), 0.0))
        .sum();
  }

  private static double weight(Query query) {
    return Math.max(1, query.today()) * query.calls();
  }
}
