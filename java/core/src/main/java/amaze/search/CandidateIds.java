package amaze.search;

import static java.util.Objects.requireNonNull;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.whatif.ConfigurationDelta;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The candidates of one search, numbered as the items of its {@link PlanCostMatrix}s. */
final class CandidateIds {
  private final TuningProblem problem;
  private final List<Index> indexes;
  private final Map<Index, Integer> numbers = new HashMap<>();
  private final Map<Table, TableWriteLimit> writeLimits = new HashMap<>();
  private final Map<Table, List<Index>> byTable;
  private final List<PlanCostMatrix.Item> items;

  CandidateIds(TuningProblem problem, List<Index> pinned, Set<Index> banned) {
    this.problem = problem;
    this.indexes =
        Stream.concat(
                pinned.stream(),
                problem.candidates().stream()
                    .map(Candidate::index)
                    .filter(
                        index ->
                            !banned.contains(index) && pinned.stream().noneMatch(index::overlaps))
                    .filter(index -> problem.keepsWriteLimit(List.of(index))))
            .distinct()
            .toList();
    indexes.forEach(index -> numbers.put(index, numbers.size()));
    this.byTable = indexes.stream().collect(Collectors.groupingBy(Index::table));
    this.items = indexes.stream().map(this::item).toList();
  }

  List<Index> all() {
    return indexes;
  }

  BitSet numbered(List<Index> set) {
    BitSet bits = new BitSet();
    set.forEach(index -> bits.set(requireNonNull(numbers.get(index))));
    return bits;
  }

  List<Index> indexes(BitSet set) {
    return set.stream().mapToObj(indexes::get).toList();
  }

  /** Of the plans seen so far that need no more than these bytes. */
  PlanCostMatrix matrix(long bytes) {
    return PlanCostMatrix.of(numbers, items, problem.whatIf(), bytes);
  }

  double penalties(BitSet configuration) {
    return configuration.stream().mapToDouble(number -> items.get(number).penalty()).sum();
  }

  private PlanCostMatrix.Item item(Index index) {
    RiskPolicy risk = new RiskPolicy(problem.whatIf());
    ConfigurationDelta best = problem.whatIf().seen().bestEffect(index, risk);
    return new PlanCostMatrix.Item(
        problem.reserved(index).value(),
        best.maintenance(),
        risk.penalty(index, problem.reserved(index), best, problem.limits()),
        risk.threshold(index, best, problem.limits()),
        numbered(on(index.table()).stream().filter(index::overlaps).toList()),
        problem.limits().writes().isSet()
            ? writeLimits.computeIfAbsent(index.table(), this::writeLimit)
            : TableWriteLimit.NONE);
  }

  private List<Index> on(Table table) {
    return byTable.getOrDefault(table, List.of());
  }

  private TableWriteLimit writeLimit(Table table) {
    return new TableWriteLimit(numbered(on(table)), some -> problem.keepsWriteLimit(indexes(some)));
  }
}
