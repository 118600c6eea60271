package amaze.baseline;

import amaze.baseline.WhatIfOptimizer.Answer;
import amaze.index.Index;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The cost oracle that all heuristics share, with the cache of Kossmann et al., "Magic mirror in my
 * hand, which is the best in the land?" (PVLDB 2020): a statement is planned once for each set of
 * the indexes that hold one of its columns. No answer is inferred from another.
 */
final class CostCache {
  /** Bounds the memory of a long run. A full cache starts again. */
  private static final int MOST_ENTRIES = 400_000;

  /** Sets are bits, because most requests are hits and a search makes millions. */
  private record Request(int query, BitSet indexes) {}

  private final WhatIfOptimizer optimizer;
  private final List<Query> queries;
  private final List<Index> numbered = new ArrayList<>();
  private final Map<Index, Integer> numbers = new HashMap<>();
  private final List<BitSet> relevant = new ArrayList<>();
  private final List<Map<Answer, Answer>> seen = new ArrayList<>();
  private final Map<Request, Answer> cache = new HashMap<>();
  private final BitSet failed = new BitSet();
  private BooleanSupplier late = () -> false;
  private boolean interaction = true;

  CostCache(WhatIfOptimizer optimizer, List<Query> queries) {
    this.optimizer = optimizer;
    this.queries = queries;
    for (Query query : queries) {
      // These may be only some of the workload's.
      while (seen.size() <= query.number()) {
        relevant.add(new BitSet());
        seen.add(new LinkedHashMap<>());
      }
      Answer today = new Answer(query.today(), Set.of());
      seen.get(query.number()).put(today, today);
    }
  }

  /** Once this holds, every request but {@link #bestSeen} throws {@link OutOfTime}. */
  void stopWhen(BooleanSupplier condition) {
    late = condition;
  }

  /**
   * The switch of Figure 14 of the TRAP paper: the planner sees one index at a time, and the
   * benefit of several is the mean of theirs. The mean is taken for each statement, over the
   * indexes that it uses alone. Over all indexes, as the paper words it, most further ones would
   * look like a loss.
   */
  void ignoreInteraction() {
    interaction = false;
  }

  void checkTime() {
    if (late.getAsBoolean()) {
      throw new OutOfTime();
    }
  }

  /** The cost of all calls of these statements. */
  double total(List<Query> some, Collection<Index> indexes) {
    checkTime();
    BitSet bits = bits(indexes);
    double total = 0;
    for (Query query : some) {
      total += answer(query, bits).cost() * (double) query.calls();
    }
    return total;
  }

  Answer answer(Query query, Collection<Index> indexes) {
    checkTime();
    return answer(query, bits(indexes));
  }

  /** Past the cache, for an offer that will not be made again. */
  Answer ask(Query query, Collection<Index> indexes) {
    checkTime();
    Set<Index> offered = IndexTransformations.sorted(indexes);
    if (!interaction && offered.size() > 1) {
      return meanOfSingles(query, offered);
    }
    if (!offered.isEmpty() && !failed.get(query.number())) {
      Optional<Answer> answer = optimizer.plan(query, List.copyOf(offered));
      if (answer.isPresent()) {
        return seen.get(query.number()).computeIfAbsent(answer.get(), same -> same);
      }
      failed.set(query.number());
    }
    return bestSeen(query, offered);
  }

  /** The cheapest plan so far that these indexes allow, for when the planner cannot be asked. */
  Answer bestSeen(Query query, Set<Index> indexes) {
    return seen.get(query.number()).keySet().stream()
        .filter(answer -> indexes.containsAll(answer.used()))
        .min(Comparator.comparingDouble(Answer::cost))
        .orElseThrow();
  }

  private Answer meanOfSingles(Query query, Set<Index> offered) {
    List<Answer> useful =
        offered.stream()
            .map(index -> answer(query, List.of(index)))
            .filter(alone -> !alone.used().isEmpty())
            .toList();
    return new Answer(
        useful.stream().mapToDouble(Answer::cost).average().orElse(query.today()),
        IndexTransformations.sorted(
            useful.stream().flatMap(alone -> alone.used().stream()).toList()));
  }

  private Answer answer(Query query, BitSet all) {
    BitSet bits = (BitSet) all.clone();
    bits.and(relevant.get(query.number()));
    Request request = new Request(query.number(), bits);
    Answer answer = cache.get(request);
    if (answer == null) {
      answer = ask(query, bits.stream().mapToObj(numbered::get).toList());
      if (cache.size() >= MOST_ENTRIES) {
        cache.clear();
      }
      cache.put(request, answer);
    }
    return answer;
  }

  private BitSet bits(Collection<Index> indexes) {
    BitSet bits = new BitSet();
    indexes.forEach(index -> bits.set(numbers.computeIfAbsent(index, this::number)));
    return bits;
  }

  private int number(Index index) {
    int number = numbered.size();
    numbered.add(index);
    queries.forEach(query -> relevant.get(query.number()).set(number, query.namesAnyOf(index)));
    return number;
  }
}
