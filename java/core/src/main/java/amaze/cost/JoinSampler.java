package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.RowSample;
import amaze.catalog.RowSampler;
import amaze.catalog.Table;
import amaze.plan.Operand.Reference;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/**
 * Works out which samples the joins of some statements need, so that each table is scanned once for
 * all of them. Statements are added in the order of their importance, and samples that would pass
 * the limits below are left out.
 */
public final class JoinSampler {
  /** What a run reads at most: about 2 GB. */
  private static final double MOST_BLOCKS = 250_000;

  /** What it keeps at most, in numbers of four bytes. */
  private static final double MOST_NUMBERS = 8e6;

  /** A table that stands more often in one join is left to the statistics. */
  private static final int MOST_SAMPLES_OF_A_TABLE = 2;

  /** A value is heavy if it is this many times as common as the mean key. */
  private static final double HEAVY = 20;

  private record SampleId(Table table, int number) {}

  private record Relation(
      RowSampler sampler, ScanConditions.Tests filter, NavigableMap<Integer, Column> keys) {}

  private final ScanConditions conditions = new ScanConditions();
  private final BiFunction<Table, Column, Optional<ColumnStatistics>> statistics;
  private final Map<SampleId, RowSampler> samplers = new LinkedHashMap<>();
  private final Map<QueryProfile, Map<String, Relation>> statements = new HashMap<>();

  private final Map<RowSampler, RowSample> drawn = new HashMap<>();

  public JoinSampler(BiFunction<Table, Column, Optional<ColumnStatistics>> statistics) {
    this.statistics = statistics;
  }

  /** With its verbose plan of today. */
  public void add(Plan today, QueryProfile query) {
    JoinGraph graph = query.graph();
    Map<String, NavigableMap<Integer, Column>> keys = keys(graph);
    Map<String, Relation> relations = new TreeMap<>();
    Map<List<Object>, Integer> uses = new HashMap<>();
    for (PlanNode scan : today.nodes()) {
      String alias = scan.alias();
      Table table = graph.table(alias).orElse(null);
      if (!scan.scansTable()
          || table == null
          || table.storage().partitioned()
          || !table.storage().analyzed()) {
        continue;
      }
      int number =
          RowSampler.isSmall(table)
              ? 0
              : uses.merge(List.of(table, graph.joinedTo(alias)), 1, Integer::sum) - 1;
      if (number >= MOST_SAMPLES_OF_A_TABLE) {
        continue;
      }
      RowSampler sampler =
          samplers.computeIfAbsent(
              new SampleId(table, number), any -> new RowSampler(table, number));
      ScanConditions.Tests filter = conditions.own(scan, table, query);
      NavigableMap<Integer, Column> own = keys.getOrDefault(alias, new TreeMap<>());
      if (sampler.hasRoomFor(filter.sql())) {
        sampler.add(filter.sql(), own.values());
        own.values()
            .forEach(
                key ->
                    sampler.include(
                        key, heavyValues(graph, table, new Reference(alias, key.name()))));
        relations.put(alias, new Relation(sampler, filter, own));
      }
    }
    statements.put(query, relations);
  }

  /** The samples to draw. */
  public List<RowSampler> samplers() {
    List<RowSampler> kept = new ArrayList<>();
    double blocks = 0;
    double numbers = 0;
    for (RowSampler sampler : samplers.values()) {
      if (blocks + sampler.blocks() <= MOST_BLOCKS && numbers + sampler.size() <= MOST_NUMBERS) {
        kept.add(sampler);
        blocks += sampler.blocks();
        numbers += sampler.size();
      }
    }
    return kept;
  }

  /** Takes one of the samples, if it could be drawn. */
  public void keep(RowSampler sampler, Optional<RowSample> sample) {
    sample.ifPresent(rows -> drawn.put(sampler, rows));
  }

  /** A statement with those of its samples that were kept. */
  public QueryProfile sampled(QueryProfile query) {
    Map<String, JoinSample.Source> sources = new LinkedHashMap<>();
    statements
        .getOrDefault(query, Map.of())
        .forEach(
            (alias, relation) -> {
              RowSample sample = drawn.get(relation.sampler());
              if (sample != null) {
                double planned = query.graph().filteredRows(alias).orElseGet(sample::rows);
                sources.put(
                    alias,
                    new JoinSample.Source(sample, relation.filter(), planned, relation.keys()));
              }
            });
    return query.with(new JoinSample(sources, !query.assumesValues()));
  }

  /** Each relation's join columns. A class is split where equal values would hash differently. */
  private static Map<String, NavigableMap<Integer, Column>> keys(JoinGraph graph) {
    Map<List<Object>, Integer> numbers = new HashMap<>();
    Map<String, NavigableMap<Integer, Column>> keys = new HashMap<>();
    for (Set<Reference> equal : graph.equivalenceClasses()) {
      for (Reference reference : equal) {
        Optional<Column> column = graph.column(reference);
        column
            .flatMap(RowSampler::hashFamily)
            .map(family -> numbers.computeIfAbsent(List.of(equal, family), any -> numbers.size()))
            .ifPresent(
                number ->
                    keys.computeIfAbsent(reference.alias(), any -> new TreeMap<>())
                        .putIfAbsent(number, column.orElseThrow()));
      }
    }
    return keys;
  }

  /**
   * The values of a unique column that other relations refer to most. A sample that missed their
   * rows would miss much of the join.
   */
  private List<String> heavyValues(JoinGraph graph, Table table, Reference key) {
    Column column = graph.column(key).orElseThrow();
    List<String> values = new ArrayList<>();
    if (!RowSampler.isSmall(table)
        && 2 * column.distinct() >= table.storage().rows()
        && !column.type().contains(".")) {
      for (Reference other : graph.equalTo(key)) {
        graph
            .column(other)
            .filter(theirs -> theirs.type().equals(column.type()))
            .flatMap(theirs -> statistics.apply(graph.table(other.alias()).orElseThrow(), theirs))
            .stream()
            .flatMap(found -> found.common().stream())
            .filter(
                common -> common.share() * column.distinct() >= HEAVY && common.share() >= 0.0005)
            .forEach(common -> values.add(common.value()));
      }
    }
    return values;
  }
}
