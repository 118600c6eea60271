package amaze.redesign;

import amaze.advisor.WriteLimit;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.pipeline.Pipeline;
import amaze.spi.AmazeException;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Improves a set of indexes by steps that drop, replace or add one, until none is worth taking.
 * Each step is checked by the planner, so the set is safe whenever the time runs out.
 */
final class RedesignSearch {
  private static final int MOST_ROUNDS = 5;

  private final DatabaseContext server;
  private final KnownStatements known;
  private final Inventory inventory;
  private final KeepRules rules;
  private final IndexSet set;
  private final RedesignPolicy policy;
  private final Pipeline pipeline;
  private final Bytes budget;
  private final Map<TableIndex, Step> refused = new HashMap<>();
  private final Set<Long> sparedWrites = new LinkedHashSet<>();
  private final Set<TableIndex> lackedRoom = new LinkedHashSet<>();
  private final Replacements replacements;
  private int changes;

  RedesignSearch(Pipeline pipeline, Subject subject, RedesignPolicy policy, Bytes budget) {
    this.pipeline = pipeline;
    this.server = pipeline.server();
    this.known = subject.known();
    this.inventory = subject.inventory();
    this.rules = subject.rules();
    this.set = subject.set();
    this.policy = policy;
    this.replacements = new Replacements(pipeline, subject);
    this.budget = budget;
  }

  /** The new indexes are asked for once it is known how many bytes are free. */
  void run(Function<Bytes, Set<Index>> newIndexes) {
    onEachTable(this::drop);
    Set<Index> candidates = newIndexes.apply(new Bytes(Math.max(0, -excess())));
    for (int round = 0; round < MOST_ROUNDS; round++) {
      int before = changes;
      add(candidates);
      onEachTable(this::drop);
      onEachTable(table -> replace(table, false));
      fitBudget();
      inventory.tables().forEach(this::fitWriteLimit);
      if (changes == before) {
        break;
      }
    }
  }

  /** The last step that would have dropped an index which has stayed. */
  Optional<Step> refusal(TableIndex index) {
    return Optional.ofNullable(refused.get(index));
  }

  /** The bytes by which the set is over the budget. */
  long excess() {
    return Step.bytes(set.all().stream().filter(TableIndex::isSecondary).toList()) - budget.value();
  }

  private void onEachTable(Consumer<Long> work) {
    policy.refresh();
    List<List<Long>> groups =
        known.independentGroups(set.all().stream().map(TableIndex::rootTable).toList());
    AtomicInteger done = new AtomicInteger();
    server
        .sessionPool()
        .each(
            groups,
            group -> {
              pipeline
                  .events()
                  .progress("planning without indexes", done.getAndIncrement(), groups.size());
              group.forEach(work);
            });
  }

  /** Duplicates first, then those that no plan reads, and the larger before the smaller. */
  private void drop(long table) {
    for (TableIndex index : inOrderOfDropping(set.on(table))) {
      tryDrop(index, false).ifPresent(any -> changes++);
    }
  }

  private List<TableIndex> inOrderOfDropping(List<TableIndex> indexes) {
    Set<TableIndex> used =
        indexes.stream().filter(index -> !set.users(index).isEmpty()).collect(Collectors.toSet());
    return indexes.stream()
        .filter(index -> rules.reason(index).isEmpty())
        .sorted(
            Comparator.comparing((TableIndex index) -> rules.finding(index).isEmpty())
                .thenComparing(used::contains)
                .thenComparing(index -> !index.isNew())
                .thenComparing(TableIndex::size, Comparator.reverseOrder()))
        .toList();
  }

  /** When it is forced, only the limit on slowdowns counts. */
  private Optional<Step> tryDrop(TableIndex index, boolean forced) {
    Step step =
        set.consider(List.of(), List.of(index), policy.slowdown(forced || set.isCovered(index)));
    if (step.isAllowed() && (forced || policy.isWorthDropping(step))) {
      set.take(step);
      return Optional.of(step);
    }
    refused.put(index, step);
    return Optional.empty();
  }

  /** Takes a step that adds indexes, and drops those that they make needless. */
  private List<Step> takeWithDrops(Step first) {
    set.take(first);
    List<Step> steps = new ArrayList<>(List.of(first));
    for (TableIndex added : first.added()) {
      for (TableIndex other : inOrderOfDropping(set.on(added.rootTable()))) {
        if (!first.added().contains(other) && other.sharesColumnWith(added)) {
          tryDrop(other, false).ifPresent(steps::add);
        }
      }
    }
    return steps;
  }

  private void replace(long table, boolean forced) {
    for (TableIndex index : inOrderOfDropping(set.on(table))) {
      if (set.has(index)
          && replacements.isReplaceable(index)
          && pipeline.scope().tables().test(index.definition().orElseThrow().table())) {
        for (TableIndex other : replacements.of(index)) {
          if (tryReplace(index, other, forced)) {
            changes++;
            break;
          }
        }
      }
    }
  }

  private boolean tryReplace(TableIndex index, TableIndex other, boolean forced) {
    Step first =
        set.consider(
            List.of(other), List.of(index), policy.slowdown(forced || other.covers(index)));
    if (!first.isAllowed() || !(forced || policy.isWorthDropping(first))) {
      return false;
    }
    List<Step> steps = takeWithDrops(first);
    List<TableIndex> dropped = steps.stream().flatMap(step -> step.dropped().stream()).toList();
    if (isWorthARebuild(other, dropped, steps, forced)
        && !breaksWriteLimit(steps)
        && (!other.isNew() || isSafe(other.definition().orElseThrow()))) {
      return true;
    }
    set.undo(steps);
    return false;
  }

  /**
   * Bloat is no reason for another definition, so the old indexes count as if they were rebuilt.
   */
  private boolean isWorthARebuild(
      TableIndex added, List<TableIndex> dropped, List<Step> steps, boolean forced) {
    long size = added.size().value();
    if (size >= Step.bytes(dropped)) {
      return false;
    }
    long replaced = dropped.stream().mapToLong(this::rebuiltBytes).sum();
    boolean sparesWrites =
        dropped.size() > 1
            && policy.saving(steps) > 0
            && steps.stream().mapToDouble(Step::writeCost).sum() < 0;
    return forced
        || sparesWrites
        || (double) (replaced - size)
            >= Math.max(
                RedesignPolicy.FEWEST_BYTES, RedesignPolicy.WORTH_A_REBUILD * (double) replaced);
  }

  private long rebuiltBytes(TableIndex index) {
    return Math.min(
        index.size().value(),
        index
            .definition()
            .filter(Replacements::isSimple)
            .map(its -> known.workload().sizes().size(its).atMost().value())
            .orElse(Long.MAX_VALUE));
  }

  /** Saving space is no reason to take on a hazard. */
  private boolean isSafe(Index index) {
    return AmazeException.attempt(() -> server.hazards().unapproved(index).isEmpty()).orElse(false);
  }

  private void add(Set<Index> candidates) {
    List<TableIndex> cheapest =
        candidates.isEmpty() ? List.of() : cheapestToDrop(set.all(), policy.slowdownForRoom());
    for (Index candidate : candidates) {
      for (List<TableIndex> added : promising(candidate, candidates)) {
        Step first = set.consider(added, List.of(), policy.slowdown(false));
        if (first.isAllowed() && policy.isConvincing(first) && tryAdd(first, cheapest)) {
          changes++;
          break;
        }
      }
    }
  }

  /**
   * The index alone and with those that its best plan needs, if that plan beats the present one.
   */
  private List<List<TableIndex>> promising(Index candidate, Set<Index> candidates) {
    TableIndex index = set.propose(candidate);
    if (set.has(index)) {
      return List.of();
    }
    return known.workload().seen().bestEffect(candidate, PlanTimes.PREDICTED).changes().stream()
        .map(
            best ->
                new ConfigurationDelta.Change(
                    best.statement(), set.plan(best.statement()), best.after()))
        .filter(policy::isConvincing)
        .max(Comparator.comparingDouble(ConfigurationDelta.Change::saved))
        .map(
            best ->
                best.after().used().keySet().stream()
                    .filter(candidates::contains)
                    .map(set::propose)
                    .filter(other -> !set.has(other))
                    .toList())
        .map(together -> Stream.of(List.of(index), together).distinct().toList())
        .orElse(List.of());
  }

  /** To make room, it gives up indexes that save less than half as much. */
  private boolean tryAdd(Step first, List<TableIndex> cheapest) {
    DoubleUnaryOperator least = policy.leastSaving(first);
    long room = Math.max(0, -excess());
    List<Step> steps = takeWithDrops(first);
    double saving = policy.saving(steps);
    long growth = steps.stream().mapToLong(Step::growth).sum();
    double needed = least.applyAsDouble((double) growth);
    for (TableIndex other : cheapest) {
      if (growth > room && saving > needed && set.has(other)) {
        for (Step step : tryDrop(other, true).stream().toList()) {
          steps.add(step);
          growth += step.growth();
          saving += 2 * Math.min(0, policy.saving(List.of(step)));
        }
      }
    }
    if (growth > room && saving > needed) {
      lackedRoom.addAll(first.added());
    }
    if (growth > room || saving <= needed || breaksWriteLimit(steps)) {
      set.undo(steps);
      return false;
    }
    policy.refresh();
    return true;
  }

  /** Those that can go within this slowdown, by the time that each byte would cost. */
  private List<TableIndex> cheapestToDrop(List<TableIndex> indexes, double slowdown) {
    Map<TableIndex, Double> losses = new LinkedHashMap<>();
    for (TableIndex index : indexes) {
      Step step = set.consider(List.of(), List.of(index), slowdown);
      if (step.isAllowed()) {
        losses.put(
            index, -policy.saving(List.of(step)) / (double) Math.max(1, index.size().value()));
      }
    }
    return losses.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean breaksWriteLimit(List<Step> taken) {
    if (taken.stream().mapToDouble(Step::writeCost).sum() <= 0) {
      return false;
    }
    List<Long> tables = taken.get(0).added().stream().map(TableIndex::rootTable).toList();
    List<Long> slowed = tables.stream().filter(policy::slowsWrites).toList();
    sparedWrites.addAll(slowed);
    return !slowed.isEmpty() || tables.stream().anyMatch(this::isOverWriteLimit);
  }

  /** The tables that were refused a useful index for want of room, and have got no other. */
  Stream<Long> lackedRoom() {
    return lackedRoom.stream()
        .map(TableIndex::rootTable)
        .distinct()
        .filter(table -> set.on(table).stream().noneMatch(TableIndex::isNew));
  }

  /** The tables that were refused a useful index, because their writes would get too slow. */
  Set<Long> sparedWrites() {
    return sparedWrites;
  }

  boolean isOverWriteLimit(long table) {
    WriteLimit limit = pipeline.options().writeLimit();
    return limit.isSet() && set.writeOverhead(table) > limit.overhead();
  }

  private void fitWriteLimit(long table) {
    for (TableIndex index :
        isOverWriteLimit(table)
            ? cheapestToDrop(set.on(table), policy.maxSlowdown())
            : List.<TableIndex>of()) {
      if (isOverWriteLimit(table) && tryDrop(index, true).isPresent()) {
        changes++;
      }
    }
  }

  private void fitBudget() {
    long excess = excess();
    for (TableIndex index :
        excess > 0 ? cheapestToDrop(set.all(), policy.maxSlowdown()) : List.<TableIndex>of()) {
      if (excess > 0 && tryDrop(index, true).isPresent()) {
        excess -= index.size().value();
        changes++;
      }
    }
    for (long table : excess > 0 ? inventory.tables() : Set.<Long>of()) {
      int before = changes;
      replace(table, true);
      if (changes > before && excess() <= 0) {
        return;
      }
    }
  }
}
