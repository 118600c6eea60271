package amaze.whatif.simulated;

import amaze.catalog.Column;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicate.Place;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** What one index can do for the searches of one scan. */
final class IndexClauseMatcher {
  /** An order's later keys need no index where so few rows share each value of the earlier ones. */
  private static final int FEW_TIES = 100;

  private final PredicateSelectivity selectivity;
  private final PlannedStatement statement;
  private final Index index;
  private final List<Key> keys;

  /** The keys are the index's, spelled as the searches are. */
  IndexClauseMatcher(
      PredicateSelectivity selectivity, PlannedStatement statement, Index index, List<Key> keys) {
    this.selectivity = selectivity;
    this.statement = statement;
    this.index = index;
    this.keys = keys;
  }

  Optional<IndexPath> arm(ScanPredicate arm) {
    return Optional.of(arm)
        .filter(any -> serves(keys.get(0), arm))
        .map(
            any ->
                new IndexPath(
                    List.of(index),
                    List.of(arm),
                    selectivity.share(statement, List.of(arm)),
                    OptionalDouble.empty(),
                    false));
  }

  Optional<IndexPath> scan(List<ScanPredicate> searches) {
    Optional<List<Condition>> predicate = index.conditions();
    if (predicate.isEmpty()
        || predicate.get().stream().anyMatch(condition -> proof(condition, searches).isEmpty())) {
      return Optional.empty();
    }

    List<ScanPredicate> used = new ArrayList<>();
    double share = 1;
    int fixed = 0;
    for (Key key : keys) {
      List<ScanPredicate> tests = served(key, searches, Place.FILTER);
      List<ScanPredicate> equal =
          tests.stream().filter(ScanPredicate::isEquality).limit(1).toList();
      List<ScanPredicate> chosen = equal.isEmpty() ? tests : equal;
      share *= chosen.isEmpty() ? 1 : selectivity.share(statement, chosen);
      used.addAll(chosen);
      if (equal.isEmpty()) {
        break;
      }
      fixed++;
    }
    Map<Column, List<Condition>> byColumn =
        predicate.get().stream()
            .collect(
                Collectors.groupingBy(Condition::column, LinkedHashMap::new, Collectors.toList()));
    for (List<Condition> conditions : byColumn.values()) {
      // The search of a key has counted its column already.
      if (used.stream()
          .noneMatch(
              search -> search.key().column().equals(Optional.of(conditions.get(0).column())))) {
        share *= selectivity.share(index.table(), conditions);
        proof(conditions.get(0), searches).ifPresent(used::add);
      }
    }

    List<Key> rest = keys.subList(fixed, keys.size());
    Optional<ScanPredicate> join =
        rest.stream()
            .limit(1)
            .flatMap(key -> served(key, searches, Place.JOIN).stream())
            .filter(search -> !search.isRange())
            .findFirst();
    List<ScanPredicate> order = order(rest, searches);
    join.ifPresent(used::add);
    used.addAll(order);
    return used.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new IndexPath(
                List.of(index),
                used,
                share,
                join.isPresent()
                    ? OptionalDouble.of(share * selectivity.share(statement, List.of(join.get())))
                    : OptionalDouble.empty(),
                !order.isEmpty()));
  }

  private List<ScanPredicate> served(Key key, List<ScanPredicate> searches, Place place) {
    return searches.stream()
        .filter(search -> search.place() == place && serves(key, search))
        .toList();
  }

  private boolean serves(Key key, ScanPredicate search) {
    if (!key.sql().equals(search.key().sql())) {
      return false;
    }
    if (index.isInverted()) {
      return !search.isEquality()
          && selectivity.operatorClasses(index.table(), key).stream()
              .anyMatch(
                  each ->
                      each.method().equals(index.method())
                          && each.isNamed(key.options())
                          && each.operators().contains(search.operator()));
    }
    if (key.servesPatterns()) {
      return search.isEquality()
          || (search.isLike() && PredicateSelectivity.mayBeAnchored(statement, search));
    }
    return key.options().isEmpty()
        && (index.isBtree()
            ? search.isEquality() || search.isRange()
            : index.method().equals("hash") && search.operator().equals("="));
  }

  /** The keys of an ORDER BY that these keys supply, read in either direction. */
  private List<ScanPredicate> order(List<Key> rest, List<ScanPredicate> searches) {
    List<ScanPredicate> wanted =
        searches.stream().filter(search -> search.place() == Place.ORDER).toList();
    if (wanted.isEmpty() || rest.isEmpty()) {
      return List.of();
    }
    if (wanted.get(0).operator().equals(ScanPredicate.NEAREST)) {
      return index.isInverted() && serves(rest.get(0), wanted.get(0))
          ? wanted.subList(0, 1)
          : List.of();
    }
    boolean backward = rest.get(0).descending() != wanted.get(0).key().descending();
    int count = 0;
    while (index.isBtree()
        && count < Math.min(rest.size(), wanted.size())
        && (backward ? rest.get(count).reversed() : rest.get(count))
            .equals(wanted.get(count).key())) {
      count++;
    }
    boolean enough =
        count == wanted.get(0).size()
            || rest.stream()
                .limit(count)
                .anyMatch(
                    key ->
                        key.column().map(Column::distinct).orElse(0.0) * FEW_TIES
                            > index.table().storage().rows());
    return enough ? wanted.subList(0, count) : List.of();
  }

  /** The search from which the planner could tell that a condition holds. */
  private Optional<ScanPredicate> proof(Condition condition, List<ScanPredicate> searches) {
    return searches.stream()
        .filter(search -> search.key().column().equals(Optional.of(condition.column())))
        .filter(search -> search.place() == Place.FILTER || search.place() == Place.JOIN)
        .filter(search -> implies(search, condition))
        .findFirst();
  }

  private static boolean implies(ScanPredicate search, Condition condition) {
    if (condition.operator().equals("IS NOT NULL")
        && (search.operator().equals("=") || search.isRange())) {
      return true;
    }
    Optional<List<String>> values = search.literals();
    if (values.isEmpty()) {
      return false;
    }
    if (condition.operator().equals("<>") && search.operator().equals("=")) {
      String others = values.get().get(0);
      List<String> members =
          search.value().startsWith("ANY") ? List.of(others.split("\"?[{,}]\"?")) : List.of(others);
      // A value of type character is stored with blanks behind it, which do not count.
      String excluded = condition.value().orElseThrow().stripTrailing();
      return members.stream().map(String::stripTrailing).noneMatch(excluded::equals);
    }
    return search.operator().equals(condition.operator())
        && values.get().equals(condition.value().stream().toList());
  }
}
