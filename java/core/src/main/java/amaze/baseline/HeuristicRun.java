package amaze.baseline;

import amaze.advisor.TuningProblem;
import amaze.baseline.WhatIfOptimizer.Answer;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One run of a heuristic: what it may ask, and what is kept in case the time runs out. */
public final class HeuristicRun {
  /** EXPLAIN shows costs to two decimals. A smaller difference comes from adding them up. */
  static final double NOISE = 0.005;

  /** HypoPG has identifiers for about twice as many. */
  private static final int MOST_OFFERED = 1_000;

  /** Up to this width every order of a statement's columns is tried. */
  private static final int EXHAUSTIVE_WIDTH = 2;

  /** The chosen indexes, and whether the heuristic was broken off. */
  record Outcome(Set<Index> indexes, boolean cutShort) {}

  private final WhatIfOptimizer optimizer;
  private final List<Query> queries;
  private final RemainingBudget remaining;
  private final int width;
  private final CostCache costs;
  private final double today;
  private final List<String> notes = new ArrayList<>();
  private final Set<Index> held = IndexTransformations.sorted(List.of());
  private final Map<Index, Set<Index>> extensions = new HashMap<>();
  private Set<Index> best = Set.of();
  private double bestCost;

  HeuristicRun(
      WhatIfOptimizer optimizer, List<Query> queries, RemainingBudget remaining, int width) {
    this(optimizer, queries, remaining, width, new CostCache(optimizer, queries));
  }

  private HeuristicRun(
      WhatIfOptimizer optimizer,
      List<Query> queries,
      RemainingBudget remaining,
      int width,
      CostCache costs) {
    this.optimizer = optimizer;
    this.queries = queries;
    this.remaining = remaining;
    this.width = width;
    this.costs = costs;
    this.today = costs.total(queries, List.of());
    this.bestCost = today;
  }

  /** A run on a problem's whole workload, for indexes on these tables. */
  static HeuristicRun of(
      TuningProblem problem, SizeSource sizes, Predicate<Table> wanted, int width) {
    ServerOptimizer optimizer = new ServerOptimizer(problem, sizes);
    RemainingBudget remaining =
        new RemainingBudget(optimizer, problem.limits().budget(), problem.limits().maxIndexes());
    return new HeuristicRun(optimizer, optimizer.queries(wanted), remaining, width);
  }

  /**
   * A heuristic that is broken off gets the cheaper of two answers: the best set that it has costed
   * and that fits, and what it was working on, cut down to fit.
   *
   * @param searchEnds when the heuristic must stop
   * @param planningEnds when even the cutting down must do without the planner
   */
  Outcome run(Heuristic heuristic, BooleanSupplier searchEnds, BooleanSupplier planningEnds) {
    costs.stopWhen(searchEnds);
    try {
      return new Outcome(heuristic.choose(this), false);
    } catch (OutOfTime late) {
      costs.stopWhen(planningEnds);
      Set<Index> cut = new BudgetTrimmer(queries, costs, remaining).of(held);
      double cost =
          queries.stream()
              .mapToDouble(query -> costs.bestSeen(query, cut).cost() * (double) query.calls())
              .sum();
      if (!cut.isEmpty() && cost <= bestCost + NOISE) {
        note("reaches the time limit, and cuts " + Phrases.indexes(held.size()) + " down", cost);
        return new Outcome(cut, true);
      }
      note("reaches the time limit, and takes the best set so far", bestCost);
      return new Outcome(best, true);
    }
  }

  /** A run for some of the statements, which shares all that is known. */
  HeuristicRun part(List<Query> some, Bytes budget) {
    return new HeuristicRun(optimizer, some, remaining.within(budget), width, costs);
  }

  /** A run for some of the statements, with costs and a time limit of its own. */
  HeuristicRun apart(List<Query> some) {
    return new HeuristicRun(optimizer, some, remaining, width);
  }

  /** From now on, costs are found as {@link CostCache#ignoreInteraction} says. */
  void ignoreInteraction() {
    costs.ignoreInteraction();
  }

  double today() {
    return today;
  }

  List<Query> queries() {
    return queries;
  }

  RemainingBudget remaining() {
    return remaining;
  }

  /** The most columns in one index. */
  int width() {
    return width;
  }

  List<String> notes() {
    return notes;
  }

  void note(String action) {
    notes.add(action);
  }

  /** With the workload's cost after the action. */
  void note(String action, double cost) {
    note(action + ": " + Phrases.percent(today > 0 ? cost / today : 1) + " of the cost is left");
  }

  /** Says which indexes the heuristic is choosing among, however far they are from fitting. */
  void hold(Collection<Index> indexes) {
    held.clear();
    held.addAll(indexes);
  }

  /** For a loop that may run long without asking for a cost. */
  void checkTime() {
    costs.checkTime();
  }

  boolean admits(Index index) {
    return index.keys().size() <= width && optimizer.canBuild(index) && !optimizer.exists(index);
  }

  /** An index for each column that the workload names, unless it has one. */
  Set<Index> singles() {
    return IndexTransformations.sorted(
        queries.stream().flatMap(Query::singles).filter(this::admits).toList());
  }

  /** An index with each further column of its table that the workload names at its end. */
  Set<Index> extensions(Index index) {
    if (index.keys().size() >= width) {
      return Set.of();
    }
    return extensions.computeIfAbsent(
        index,
        any ->
            IndexTransformations.sorted(
                queries.stream()
                    .flatMap(query -> query.extensions(index))
                    .distinct()
                    .filter(this::admits)
                    .toList()));
  }

  /** The single columns and runs of them that built indexes start with. They can be widened. */
  Set<Index> built() {
    Set<Index> built = IndexTransformations.sorted(List.of());
    for (Query query : queries) {
      List<Index> level = query.singles().filter(optimizer::exists).toList();
      while (!level.isEmpty()) {
        built.addAll(level);
        level = level.stream().flatMap(query::extensions).filter(optimizer::exists).toList();
      }
    }
    return built;
  }

  /** The planner's cost of all calls of the workload. */
  double cost(Set<Index> indexes) {
    double cost = costs.total(queries, indexes);
    if (cost < bestCost - NOISE && remaining.fits(indexes)) {
      best = IndexTransformations.sorted(indexes);
      bestCost = cost;
    }
    return cost;
  }

  double cost(Query query, Set<Index> indexes) {
    return costs.total(List.of(query), indexes);
  }

  Answer answer(Query query, Set<Index> indexes) {
    return costs.answer(query, indexes);
  }

  /** Those of a set that some plan uses while all of it is there. */
  Set<Index> used(Set<Index> indexes) {
    return IndexTransformations.sorted(
        queries.stream().flatMap(query -> costs.answer(query, indexes).used().stream()).toList());
  }

  /**
   * A statement's plan when it is offered every order of its columns. Beyond two columns there are
   * too many, so only the indexes that the last plan used are made wider. The winners are held.
   */
  Answer ideal(Query query) {
    Stream<Index> singles = query.singles();
    Stream<Index> pairs = query.singles().flatMap(query::extensions);
    Answer answer = offer(query, width == 1 ? singles : Stream.concat(singles, pairs));
    for (int columns = EXHAUSTIVE_WIDTH; columns < width; columns++) {
      Set<Index> used = IndexTransformations.sorted(answer.used());
      answer = offer(query, Stream.concat(used.stream(), used.stream().flatMap(query::extensions)));
    }
    return answer;
  }

  /** The indexes of every statement's {@link #ideal} plan. */
  Set<Index> ideals() {
    return IndexTransformations.sorted(
        queries.stream().flatMap(query -> ideal(query).used().stream()).toList());
  }

  /** Where there are too many for one plan, the winners of each batch meet the next. */
  Answer offer(Query query, Stream<Index> indexes) {
    Answer answer = costs.ask(query, List.of());
    Iterator<Index> rest = indexes.filter(this::admits).iterator();
    while (rest.hasNext()) {
      Set<Index> batch = IndexTransformations.sorted(answer.used());
      for (int i = 0; i < MOST_OFFERED && rest.hasNext(); i++) {
        batch.add(rest.next());
      }
      answer = costs.ask(query, batch);
    }
    held.addAll(answer.used());
    return answer;
  }
}
