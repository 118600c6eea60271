package amaze.baseline;

import amaze.Tables;
import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.index.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A database of one table, whose planner picks the cheapest of a few given plans. An index is
 * written as its columns, as in "ab", and takes the sum of their sizes.
 */
final class World implements WhatIfOptimizer {
  static final double SCAN = 1000;
  private static final String COLUMNS = "abcde";

  private final List<Query> queries = new ArrayList<>();
  private final List<List<Answer>> plans = new ArrayList<>();
  private final Map<String, Integer> sizes = new HashMap<>();
  private final Set<Index> built = new HashSet<>();
  private final List<String> requests = new ArrayList<>();
  private int failing = -1;

  static World random(long seed) {
    Random random = new Random(seed);
    World world = new World();
    COLUMNS.chars().forEach(name -> world.size(Character.toString(name), 1 + random.nextInt(30)));
    for (int i = random.nextInt(5); i >= 0; i--) {
      List<String> names = new ArrayList<>(List.of(COLUMNS.split("")));
      Collections.shuffle(names, random);
      String named = String.join("", names.subList(0, 3));
      world.query(named, 1 + random.nextInt(9));
      world.plan(1 + random.nextInt(999), named.substring(0, 1));
      world.plan(1 + random.nextInt(999), named.substring(0, 2 + random.nextInt(2)));
      world.plan(1 + random.nextInt(999), named.substring(1, 2), named.substring(2));
    }
    return world;
  }

  static Index index(String columns) {
    return Tables.index("(" + String.join(", ", columns.split("")) + ")");
  }

  static String name(Index index) {
    return index.columns().stream().map(Column::name).collect(Collectors.joining());
  }

  World query(String columns, int calls) {
    queries.add(new Query(queries.size(), calls, SCAN, Map.of(Tables.T, index(columns).columns())));
    plans.add(new ArrayList<>(List.of(new Answer(SCAN, Set.of()))));
    return this;
  }

  /** A plan of the last query, which needs these indexes or wider ones. */
  World plan(double cost, String... needs) {
    plans
        .get(plans.size() - 1)
        .add(new Answer(cost, Stream.of(needs).map(World::index).collect(Collectors.toSet())));
    return this;
  }

  /** A column takes 10 unless it is given another size. */
  World size(String column, int bytes) {
    sizes.put(column, bytes);
    return this;
  }

  World built(String columns) {
    built.add(index(columns));
    return this;
  }

  World failing(int query) {
    failing = query;
    return this;
  }

  List<Query> queries() {
    return queries;
  }

  /** Each planner call so far. */
  List<String> requests() {
    return requests;
  }

  HeuristicRun run(int budget, int maxIndexes, int width) {
    return new HeuristicRun(
        this, queries, new RemainingBudget(this, new Bytes(budget), maxIndexes), width);
  }

  List<String> advice(Heuristic heuristic, int budget) {
    return advice(heuristic, budget, Integer.MAX_VALUE);
  }

  List<String> advice(Heuristic heuristic, int budget, int maxIndexes) {
    return run(budget, maxIndexes, 2).run(heuristic, () -> false, () -> false).indexes().stream()
        .map(World::name)
        .toList();
  }

  long bytes(Index index) {
    return index.columns().stream().mapToLong(each -> sizes.getOrDefault(each.name(), 10)).sum();
  }

  @Override
  public Optional<Answer> plan(Query query, List<Index> offered) {
    requests.add(query.number() + " " + offered.stream().map(World::name).toList());
    return query.number() == failing
        ? Optional.empty()
        : plans.get(query.number()).stream()
            .flatMap(plan -> served(plan, offered).stream())
            .min(Comparator.comparingDouble(Answer::cost));
  }

  @Override
  public List<Bytes> sizes(List<Index> indexes) {
    return indexes.stream().map(index -> new Bytes(bytes(index))).toList();
  }

  @Override
  public boolean exists(Index index) {
    return built.stream().anyMatch(each -> each.covers(index));
  }

  @Override
  public boolean canBuild(Index index) {
    return true;
  }

  private Optional<Answer> served(Answer plan, List<Index> offered) {
    Set<Index> used = new HashSet<>();
    for (Index need : plan.used()) {
      Optional<Index> smallest =
          offered.stream()
              .filter(index -> index.covers(need))
              .min(Comparator.comparingLong(this::bytes));
      if (smallest.isEmpty()) {
        return Optional.empty();
      }
      used.add(smallest.get());
    }
    return Optional.of(new Answer(plan.cost(), used));
  }
}
