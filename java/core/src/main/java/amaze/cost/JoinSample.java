package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.RowSample;
import amaze.cost.JoinClauses.Equality;
import amaze.plan.Operand.Reference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One statement's relations with their samples, by alias. */
final class JoinSample {
  static final JoinSample NONE = new JoinSample(Map.of(), false);

  /**
   * A relation and its sample.
   *
   * @param filter its own conditions, as far as a sample can run them
   * @param planned the rows that the planner expects to pass all of its own conditions
   * @param keys its join columns, by the number of their equivalence class
   */
  record Source(
      RowSample sample,
      ScanConditions.Tests filter,
      double planned,
      NavigableMap<Integer, Column> keys) {}

  private final Map<String, Source> sources;
  private final boolean realValues;
  private final JoinCardinalities joins;
  private final Map<List<Object>, SampledRelation> relations = new HashMap<>();

  private final Map<List<Object>, Double> sharesBefore = new HashMap<>();

  JoinSample(Map<String, Source> sources, boolean realValues) {
    this.sources = sources;
    this.realValues = realValues;
    this.joins = new JoinCardinalities(realValues);
  }

  Optional<Source> source(String alias) {
    return Optional.ofNullable(sources.get(alias));
  }

  /** The rows of a relation that pass its own filters. Drawn values say nothing of those. */
  Optional<Double> filteredRows(String alias) {
    return source(alias)
        .filter(any -> realValues)
        .map(
            source -> {
              double counted = rows(whole(alias), source.planned());
              return source.filter().complete()
                  ? counted
                  : Math.min(counted, Math.max(1, source.planned() * dependence(alias)));
            });
  }

  /** The rows that pass the conditions on some of its columns, where this many are estimated. */
  Optional<Double> selectedRows(String alias, Set<Set<String>> columns, double estimate) {
    return part(alias, columns, List.of())
        .filter(any -> realValues)
        .map(part -> rows(part, estimate));
  }

  /** Whether the samples can tell which rows pass an equality. */
  boolean covers(Equality equality) {
    Optional<Integer> left = keyOf(equality.left());
    return left.isPresent()
        && left.equals(keyOf(equality.right()))
        && isEvidence(equality.left().alias())
        && isEvidence(equality.right().alias());
  }

  /** The share of the pairs of rows of two joins that pass the equalities between them. */
  double selectivity(Set<String> outer, Set<String> inner) {
    Set<String> both = new HashSet<>(outer);
    both.addAll(inner);
    return joins.rows(all(both)) / joins.rows(all(outer)) / joins.rows(all(inner));
  }

  /**
   * The rows that a parameterized scan finds for one row of an outer join.
   *
   * @param columns those whose conditions it tests
   * @param parameters its equalities, each with the scan's column on the left
   */
  Optional<Double> matches(Set<String> outer, Set<Set<String>> columns, List<Equality> parameters) {
    String alias = parameters.get(0).left().alias();
    if (outer.contains(alias)
        || !parameters.stream()
            .allMatch(each -> outer.contains(each.right().alias()) && covers(each))) {
      return Optional.empty();
    }
    return part(
            alias,
            columns,
            parameters.stream().flatMap(each -> keyOf(each.left()).stream()).toList())
        .map(
            part -> {
              List<SampledRelation> joined = new ArrayList<>(all(outer));
              joined.add(part);
              return joins.rows(joined) / joins.rows(all(outer));
            });
  }

  /** How many rows reach the conditions that no sample can run, for each that passes them. */
  double testedForEach(String alias) {
    return filteredRows(alias).map(rows -> Math.max(1, joinedRows(alias) / rows)).orElse(1.0);
  }

  /** The rows that stand for a relation in a join, before any condition that no sample can run. */
  double joinedRows(String alias) {
    return whole(alias).weight();
  }

  /**
   * The share of a table, from its start or its end, that lies before the first sampled row which
   * passes its filter and joins each filtered relation beside it. It is 1 if none does.
   */
  double shareBefore(String alias, boolean fromEnd) {
    return !realValues || !sources.containsKey(alias)
        ? 0
        : sharesBefore.computeIfAbsent(
            List.of(alias, fromEnd),
            any -> {
              SampledRelation relation = whole(alias);
              BitSet rows = (BitSet) relation.rows().clone();
              for (SampledRelation other : all(sources.keySet())) {
                if (!other.equals(relation)
                    && other.count() < other.sample().size()
                    && !relation.sharedWith(other).isEmpty()) {
                  rows.and(relation.matching(other));
                }
              }
              RowSample sample = relation.sample();
              IntStream before =
                  fromEnd
                      ? IntStream.range(rows.length(), sample.size())
                      : IntStream.range(0, rows.isEmpty() ? sample.size() : rows.nextSetBit(0));
              return before.mapToDouble(sample::weight).sum() / sample.rows();
            });
  }

  private static double rows(SampledRelation relation, double estimate) {
    int hits = relation.count();
    double unit =
        Math.max(relation.meanWeight(), relation.sample().rowsPerBlock() / Math.max(1, hits));
    boolean certain = relation.isExact() || hits >= JoinCardinalities.ENOUGH_HITS;
    return Math.max(
        1,
        certain
            ? relation.weight()
            : JoinCardinalities.bounded(
                estimate, new JoinTree.Count(relation.weight(), hits, unit)));
  }

  /**
   * How many times as many rows pass the conditions on several columns as independence would let.
   */
  private double dependence(String alias) {
    Source source = source(alias).orElseThrow();
    double all = source.sample().rows();
    double independent = all;
    for (Set<String> columns : source.filter().byColumns().keySet()) {
      independent *= part(alias, Set.of(columns), List.of()).orElseThrow().weight() / all;
    }
    return isEvidence(alias) ? joinedRows(alias) / independent : 1;
  }

  private boolean isEvidence(String alias) {
    return sources.containsKey(alias) && whole(alias).isEvidence();
  }

  private List<SampledRelation> all(Set<String> aliases) {
    return sources.keySet().stream()
        .filter(alias -> aliases.contains(alias) && isEvidence(alias))
        .map(this::whole)
        .toList();
  }

  private Optional<Integer> keyOf(Reference column) {
    return source(column.alias()).stream()
        .flatMap(source -> source.keys().entrySet().stream())
        .filter(key -> key.getValue().name().equals(column.column()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private SampledRelation whole(String alias) {
    Source source = source(alias).orElseThrow();
    return part(alias, source.filter().byColumns().keySet(), source.keys().keySet()).orElseThrow();
  }

  /** None where the relation has no condition on some of these columns. */
  private Optional<SampledRelation> part(
      String alias, Set<Set<String>> columns, Collection<Integer> classes) {
    return source(alias)
        .filter(source -> source.filter().byColumns().keySet().containsAll(columns))
        .map(
            source ->
                relations.computeIfAbsent(
                    List.of(alias, Set.copyOf(columns), Set.copyOf(classes)),
                    any -> {
                      NavigableMap<Integer, Column> keys = new TreeMap<>(source.keys());
                      keys.keySet().retainAll(classes);
                      return new SampledRelation(
                          source.sample(), source.filter().on(columns).sql(), keys);
                    }));
  }
}
