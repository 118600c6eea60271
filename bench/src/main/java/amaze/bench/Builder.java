package amaze.bench;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives a session one set of indexes after another. */
interface Builder {
  /**
   * Leaves the session in a transaction that sees these new indexes and no others. After a failure,
   * the next set can still be built.
   *
   * @return by {@link IndexDefinition#sql}
   */
  Map<String, Measurement.Built> build(List<IndexDefinition> set);

  /** Each set with the commonest indexes first, and sets that start alike next to each other. */
  static List<List<IndexDefinition>> order(Collection<Set<IndexDefinition>> sets) {
    Map<IndexDefinition, Integer> uses = new HashMap<>();
    sets.forEach(set -> set.forEach(index -> uses.merge(index, 1, Integer::sum)));
    Comparator<IndexDefinition> commonFirst =
        Comparator.<IndexDefinition>comparingInt(index -> -uses.getOrDefault(index, 0))
            .thenComparing(IndexDefinition::sql);
    return sets.stream()
        .map(set -> set.stream().sorted(commonFirst).toList())
        .sorted(
            Comparator.comparing(
                set -> set.stream().map(IndexDefinition::sql).collect(joining("\n"))))
        .toList();
  }
}
