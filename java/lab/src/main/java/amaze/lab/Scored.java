package amaze.lab;

import java.util.Arrays;
import java.util.List;

/** A score, and whether what it warns of came true. */
record Scored(double score, boolean happened) {
  /** The area under the ROC curve: how often a case that happened has the higher score of two. */
  static double auc(List<Scored> all) {
    double[] others =
        all.stream().filter(each -> !each.happened).mapToDouble(Scored::score).toArray();
    return all.stream()
        .filter(Scored::happened)
        .mapToDouble(
            one ->
                Arrays.stream(others)
                    .map(other -> (1 + Math.signum(one.score - other)) / 2)
                    .average()
                    .orElse(Double.NaN))
        .average()
        .orElse(Double.NaN);
  }

  static List<Scored> from(List<Scored> all, double least) {
    return all.stream().filter(each -> each.score >= least).toList();
  }

  static long count(List<Scored> all) {
    return all.stream().filter(Scored::happened).count();
  }

  static double share(List<Scored> all) {
    return (double) count(all) / all.size();
  }
}
