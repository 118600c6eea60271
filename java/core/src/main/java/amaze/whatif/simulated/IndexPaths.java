package amaze.whatif.simulated;

import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicate.Place;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Matches indexes to a statement's searches, by the rules that the planner has for real ones. */
public final class IndexPaths {
  private final PredicateSelectivity selectivity;
  private final Map<List<Object>, List<IndexPath>> known = new HashMap<>();
  private final Map<Index, List<Key>> spellings = new HashMap<>();

  public IndexPaths(PredicateSelectivity selectivity) {
    this.selectivity = selectivity;
  }

  /**
   * HypoPG has no GIN or GiST, ignores an expression or a predicate unless its table is the first
   * in the statement, and sees no prefix in a pattern that was erased.
   */
  public static boolean areNeededFor(Index index) {
    return !index.isPlain()
        || index.isInverted()
        || index.keys().stream().anyMatch(Key::servesPatterns);
  }

  /** The searches that an index answers, alone or with others. */
  public List<ScanPredicate> served(Index index, PlannedStatement statement) {
    return of(index, statement).stream().flatMap(path -> path.searches().stream()).toList();
  }

  /** An OR needs an index for each arm. */
  List<IndexPath> of(Collection<Index> indexes, PlannedStatement statement) {
    List<IndexPath> whole = new ArrayList<>();
    Map<Integer, Map<ScanPredicate, IndexPath>> arms = new TreeMap<>();
    for (Index index : indexes) {
      for (IndexPath path : of(index, statement)) {
        ScanPredicate first = path.searches().get(0);
        if (first.place() == Place.ALTERNATIVE) {
          arms.computeIfAbsent(first.group(), any -> new LinkedHashMap<>())
              .putIfAbsent(first, path);
        } else {
          whole.add(path);
        }
      }
    }
    for (Map<ScanPredicate, IndexPath> served : arms.values()) {
      if (served.size() == served.keySet().iterator().next().size()) {
        whole.add(
            new IndexPath(
                served.values().stream()
                    .flatMap(path -> path.indexes().stream())
                    .distinct()
                    .toList(),
                List.copyOf(served.keySet()),
                Math.min(1, served.values().stream().mapToDouble(IndexPath::share).sum()),
                OptionalDouble.empty(),
                false));
      }
    }
    return whole;
  }

  private List<IndexPath> of(Index index, PlannedStatement statement) {
    return known.computeIfAbsent(List.of(index, statement), any -> find(index, statement));
  }

  private List<IndexPath> find(Index index, PlannedStatement statement) {
    List<Key> keys =
        spellings.computeIfAbsent(
            index,
            any ->
                index.keys().stream()
                    .map(key -> selectivity.deparsed(index.table(), key))
                    .toList());
    Map<String, List<ScanPredicate>> byScan =
        selectivity.of(statement).stream()
            .filter(predicate -> predicate.table().equals(index.table()))
            .collect(
                Collectors.groupingBy(
                    ScanPredicate::alias, LinkedHashMap::new, Collectors.toList()));
    List<IndexPath> paths = new ArrayList<>();
    for (List<ScanPredicate> searches : byScan.values()) {
      IndexClauseMatcher match = new IndexClauseMatcher(selectivity, statement, index, keys);
      match.scan(searches).ifPresent(paths::add);
      searches.stream()
          .filter(
              predicate -> predicate.place() == Place.ALTERNATIVE && index.predicate().isEmpty())
          .forEach(arm -> match.arm(arm).ifPresent(paths::add));
    }
    return paths;
  }
}
