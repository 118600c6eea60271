package amaze.baseline;

import amaze.baseline.WhatIfOptimizer.Answer;
import amaze.index.Index;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A state of the decision process of all learning advisors: it starts with no index, and each move
 * adds one or makes one wider. No move is taken back.
 */
public final class Episode {
  private final HeuristicRun run;
  private final Set<Index> chosen;
  private final long size;

  /** One for each statement. A rollout needs none before its end, so they are found late. */
  private final List<Answer> answers;

  private Episode(HeuristicRun run, Set<Index> chosen, List<Answer> answers) {
    this.run = run;
    this.chosen = chosen;
    this.answers = new ArrayList<>(answers);
    size = run.remaining().size(chosen);
  }

  public static Episode start(HeuristicRun run) {
    return new Episode(run, Set.of(), List.of());
  }

  public List<Query> queries() {
    return run.queries();
  }

  public Set<Index> chosen() {
    return Collections.unmodifiableSet(chosen);
  }

  /** In bytes, as is the size. */
  public long budget() {
    return run.remaining().budget();
  }

  public long size() {
    return size;
  }

  /** Those that could be a move at some time. It sizes them all at once. */
  public List<Index> admitted(Collection<Index> indexes) {
    return List.copyOf(run.remaining().affordable(indexes.stream().filter(run::admits).toList()));
  }

  /** Whether an admitted index fits, and no chosen one starts with it. */
  public boolean allows(Index index) {
    RemainingBudget remaining = run.remaining();
    Optional<Index> narrower = narrower(index);
    return remaining.fits(
            chosen.size() + (narrower.isPresent() ? 0 : 1),
            size + remaining.size(index) - narrower.map(remaining::size).orElse(0L))
        && chosen.stream().noneMatch(other -> IndexTransformations.startsWith(other, index));
  }

  /** The chosen index that this one would replace, as (a, b) does (a). */
  public Optional<Index> narrower(Index index) {
    return chosen.stream()
        .filter(other -> !other.equals(index) && IndexTransformations.startsWith(index, other))
        .findFirst();
  }

  public Episode with(Index index) {
    return new Episode(run, next(index), List.of());
  }

  /**
   * For training, which makes millions of moves. A statement is planned with the new index and
   * those that it uses now, so the cache answers far more often. That misses an earlier index which
   * only the new one makes useful.
   */
  public Episode approximatelyWith(Index index) {
    Set<Index> next = next(index);
    Index lead = Index.on(index.table(), index.columns().get(0));
    List<Answer> later = new ArrayList<>();
    for (int i = 0; i < queries().size(); i++) {
      Query query = queries().get(i);
      Answer now = answers().get(i);
      if (query.namesAnyOf(lead) || !next.containsAll(now.used())) {
        Set<Index> offered = IndexTransformations.with(now.used(), index);
        offered.retainAll(next);
        later.add(run.answer(query, offered));
      } else {
        later.add(now);
      }
    }
    return new Episode(run, next, later);
  }

  /** The planner's cost of all calls of the statement in this place. */
  public double cost(int place) {
    return answers().get(place).cost() * (double) queries().get(place).calls();
  }

  public double cost() {
    return IntStream.range(0, queries().size()).mapToDouble(this::cost).sum();
  }

  /** The cost with no new index. */
  public double today() {
    return run.today();
  }

  /** The share of that which is saved. */
  public double saving() {
    return today() > 0 ? 1 - cost() / today() : 0;
  }

  /** The indexes in the plan of the statement in this place. */
  public Set<Index> used(int place) {
    return answers().get(place).used();
  }

  private Set<Index> next(Index index) {
    return IndexTransformations.replace(chosen, narrower(index).stream().toList(), List.of(index));
  }

  private List<Answer> answers() {
    if (answers.isEmpty()) {
      // The run keeps the cheapest set that it has costed, in case the time runs out.
      run.cost(chosen);
      answers.addAll(queries().stream().map(query -> run.answer(query, chosen)).toList());
    }
    return answers;
  }
}
