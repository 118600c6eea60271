package amaze.redesign;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A set of indexes and each known statement's plan under it. It starts as today's, and changes by
 * steps. A step's plans come from the planner, with the dropped indexes hidden and the new ones
 * shown.
 */
final class IndexSet {
  /**
   * Where no index covers a dropped one, the planner's own cost may rise by this many times the
   * allowed slowdown. Then a plan is not trusted that only the cost model finds harmless.
   */
  private static final double COST_TOLERANCE = 5;

  /**
   * Where that rise stands for this much of a call's time, it is no rounding of small costs. If the
   * cost model sees a loss too, it is then held to the whole limit, also where a wider index takes
   * over.
   */
  private static final double LONG_MILLISECONDS = 1;

  private final KnownStatements known;
  private final Inventory inventory;
  private final KeepRules rules;
  private final EarlierRedesigns earlier;
  private final Map<Long, Set<TableIndex>> present = new TreeMap<>();
  private final Map<Index, TableIndex> proposed = new HashMap<>();
  private final Map<PlannedStatement, PlanEstimate> plans = new HashMap<>();
  private final Map<List<Object>, Optional<PlanEstimate>> asked = new HashMap<>();
  private final SetWrites writes;
  private Deadline deadline;

  IndexSet(
      KnownStatements known,
      Inventory inventory,
      KeepRules rules,
      EarlierRedesigns earlier,
      Deadline deadline) {
    this.known = known;
    this.inventory = inventory;
    this.rules = rules;
    this.earlier = earlier;
    this.writes = new SetWrites(known.workload().maintenance(), inventory);
    this.deadline = deadline;
    inventory.tables().forEach(this::presentOn);
  }

  /** Goes back to today's indexes, and from now on has no time limit. */
  void restart() {
    present.replaceAll((table, any) -> new LinkedHashSet<>(inventory.on(table)));
    plans.clear();
    deadline = Deadline.NEVER;
  }

  /** The one object for a new index of this definition. */
  TableIndex propose(Index index) {
    return proposed.computeIfAbsent(index, any -> TableIndex.of(index, known.workload().sizes()));
  }

  List<TableIndex> on(long table) {
    return List.copyOf(presentOn(table));
  }

  List<TableIndex> all() {
    return present.values().stream().flatMap(Set::stream).toList();
  }

  boolean has(TableIndex index) {
    return presentOn(index.rootTable()).contains(index);
  }

  PlanEstimate plan(PlannedStatement statement) {
    return plans.getOrDefault(statement, statement.today());
  }

  List<TableIndex> usedBy(PlannedStatement statement) {
    return used(statement, plan(statement)).toList();
  }

  List<PlannedStatement> users(TableIndex index) {
    return known.on(index.rootTable()).stream()
        .filter(statement -> usedBy(statement).contains(index))
        .toList();
  }

  /** What its secondary indexes add to a table's writes, as a share of the time without them. */
  double writeOverhead(long table) {
    return known.table(table).map(its -> writes.overhead(its, presentOn(table))).orElse(0.0);
  }

  /** The milliseconds that a table's writes take more than today, or less. */
  double writeChange(long table) {
    return writes.change(table, presentOn(table));
  }

  /** Whether another index of the set can serve every scan of this one. */
  boolean isCovered(TableIndex index) {
    return isCovered(index, presentOn(index.rootTable()));
  }

  /**
   * Works out a step without taking it.
   *
   * @param slowdown the share by which a statement may get slower, than now and than today
   */
  Step consider(List<TableIndex> added, List<TableIndex> dropped, double slowdown) {
    Set<TableIndex> after = new LinkedHashSet<>(added);
    dropped.forEach(index -> after.addAll(presentOn(index.rootTable())));
    dropped.forEach(after::remove);
    Optional<KeepReason> objection =
        dropped.stream().flatMap(index -> objection(index, after).stream()).findFirst();
    if (objection.isPresent()) {
      return new Step(added, dropped, List.of(), 0, objection);
    }
    List<TableIndex> uncovered =
        dropped.stream().filter(index -> !isCovered(index, after)).toList();
    double cost = uncovered.isEmpty() ? Double.POSITIVE_INFINITY : COST_TOLERANCE * slowdown;
    double longCost = uncovered.isEmpty() ? slowdown : 2 * slowdown;
    Step step =
        step(
            added,
            dropped,
            change -> isTooSlow(change, slowdown, cost) || costsMuchMore(change, longCost));
    if (step.isAllowed() && uncovered.stream().anyMatch(index -> leavesFilter(index, step))) {
      return new Step(added, dropped, List.of(), 0, Optional.of(KeepReason.FILTER));
    }
    return step.isAllowed()
            && uncovered.stream()
                .anyMatch(index -> !index.isNew() && rules.restsOnStaleStatistics(index))
        ? new Step(added, dropped, List.of(), 0, Optional.of(KeepReason.STALE_STATISTICS))
        : step;
  }

  /** Whether a statement that has read an index is left with a filter below its LIMIT. */
  boolean leavesFilter(TableIndex dropped, Step step) {
    Map<PlannedStatement, PlanEstimate> after = new HashMap<>();
    inventory.readers(dropped).forEach(reader -> after.put(reader, plan(reader)));
    step.changes().stream()
        .filter(
            change ->
                after.containsKey(change.statement())
                    || used(change.statement(), change.before()).anyMatch(dropped::equals))
        .forEach(change -> after.put(change.statement(), change.after()));
    return after.entrySet().stream()
        .anyMatch(
            each ->
                new LimitedScans(each.getKey(), each.getValue())
                    .filterInPlaceOf(dropped, used(each.getKey(), each.getValue()).toList()));
  }

  /** The same for a step that no rule and no limit holds back. */
  Step force(List<TableIndex> added, List<TableIndex> dropped) {
    return step(added, dropped, any -> false);
  }

  void take(Step step) {
    exchange(step.added(), step.dropped());
    step.changes().forEach(change -> plans.put(change.statement(), change.after()));
  }

  /** Takes back the last steps that were taken on their tables. */
  void undo(List<Step> steps) {
    for (int i = steps.size() - 1; i >= 0; i--) {
      exchange(steps.get(i).dropped(), steps.get(i).added());
      steps.get(i).changes().forEach(change -> plans.put(change.statement(), change.before()));
    }
  }

  /** The milliseconds that a step saves the workload, less what it adds to the writes. */
  double saving(Step step, PlanTimes times) {
    return step.changes().stream()
            .filter(change -> known.counts(change.statement()))
            .mapToDouble(times::saved)
            .sum()
        - step.writeCost();
  }

  private Step step(
      List<TableIndex> added,
      List<TableIndex> dropped,
      Predicate<ConfigurationDelta.Change> tooSlow) {
    Set<PlannedStatement> affected = new LinkedHashSet<>();
    dropped.forEach(index -> affected.addAll(users(index)));
    dropped.stream()
        .filter(IndexSet::hasStatistics)
        .forEach(
            index ->
                known.on(index.rootTable()).stream()
                    .filter(index::isNamedBy)
                    .forEach(affected::add));
    added.forEach(
        index ->
            known.on(index.rootTable()).stream()
                .filter(statement -> couldServe(index, statement))
                .forEach(affected::add));
    List<ConfigurationDelta.Change> changes = new ArrayList<>();
    Optional<KeepReason> objection = Optional.empty();
    List<Long> tables =
        Stream.concat(added.stream(), dropped.stream())
            .map(TableIndex::rootTable)
            .distinct()
            .toList();
    double before = writeCost(tables);
    exchange(added, dropped);
    double after = writeCost(tables);
    for (PlannedStatement statement : affected) {
      Optional<ConfigurationDelta.Change> change =
          replan(statement)
              .map(plan -> new ConfigurationDelta.Change(statement, plan(statement), plan));
      change.ifPresent(changes::add);
      if (change.isEmpty() || tooSlow.test(change.get())) {
        objection = Optional.of(change.isEmpty() ? KeepReason.NO_PLAN : KeepReason.SLOWER);
        break;
      }
    }
    exchange(dropped, added);
    return new Step(added, dropped, changes, after - before, objection);
  }

  private boolean isTooSlow(ConfigurationDelta.Change change, double slowdown, double costRise) {
    double sinceToday = change.after().ratio() * earlier.slowdown(change.statement().statement());
    double ratio = Step.ratio(change);
    return ratio > 1 + slowdown
        || (ratio > 1 && sinceToday > 1 + slowdown)
        || change.after().builtCost() > (1 + costRise) * Math.max(1, change.before().builtCost());
  }

  private static boolean costsMuchMore(ConfigurationDelta.Change change, double allowed) {
    PlanEstimate today = change.statement().today();
    double rise = change.after().builtCost() / Math.max(1, today.builtCost()) - 1;
    return Step.ratio(change) > 1
        && change.after().builtCost() > change.before().builtCost()
        && rise > allowed
        && rise * today.callMilliseconds() >= LONG_MILLISECONDS;
  }

  private Optional<KeepReason> objection(TableIndex dropped, Set<TableIndex> after) {
    if (rules.reason(dropped).isPresent()) {
      return rules.reason(dropped);
    }
    for (TableIndex old : inventory.on(dropped.rootTable())) {
      if (after.contains(old) || rules.isHidden(old)) {
        continue;
      }
      if (!foreignKeysLost(old, after).isEmpty()) {
        return Optional.of(KeepReason.FOREIGN_KEY);
      }
      if (rules.needsCover(old).isPresent() && !isCovered(old, after)) {
        return rules.needsCover(old);
      }
    }
    return Optional.empty();
  }

  /** The foreign keys of which an index that exists can look up more columns than these others. */
  List<List<String>> foreignKeysLost(TableIndex old, Collection<TableIndex> others) {
    return old.built().foreignKeys().stream()
        .filter(key -> old.columnsServed(key) > 0)
        .filter(
            key ->
                others.stream()
                    .filter(other -> other.table() == old.table() && !rules.isHidden(other))
                    .allMatch(other -> other.columnsServed(key) < old.columnsServed(key)))
        .toList();
  }

  private boolean isCovered(TableIndex index, Collection<TableIndex> others) {
    return others.stream()
        .anyMatch(other -> !other.equals(index) && !rules.isHidden(other) && other.covers(index));
  }

  private Optional<PlanEstimate> replan(PlannedStatement statement) {
    Set<Index> shown = new HashSet<>();
    List<Long> hidden = new ArrayList<>();
    for (Table table : statement.tables().distinct().toList()) {
      presentOn(table.oid()).stream()
          .filter(index -> index.isNew() && couldServe(index, statement))
          .forEach(index -> shown.add(index.definition().orElseThrow()));
      inventory.on(table.oid()).stream()
          .filter(index -> rules.canHide() && !has(index))
          .forEach(index -> hidden.addAll(index.built().oids()));
    }
    if (shown.isEmpty() && hidden.isEmpty()) {
      return Optional.of(statement.today()).filter(plan -> isPossible(statement, plan));
    }
    List<Object> question = List.of(statement, shown, hidden);
    if (!asked.containsKey(question) && !deadline.passed()) {
      asked.put(
          question,
          AmazeException.attempt(() -> known.plannerOf(statement).plan(statement, shown, hidden)));
    }
    return asked
        .getOrDefault(question, Optional.empty())
        .filter(plan -> isPossible(statement, plan));
  }

  /**
   * Where indexes cannot be hidden, a plan with a dropped duplicate stands for one with its twin.
   */
  private boolean isPossible(PlannedStatement statement, PlanEstimate plan) {
    return used(statement, plan)
        .allMatch(
            index ->
                has(index)
                    || (!rules.canHide() && rules.twin(index).filter(this::has).isPresent()));
  }

  private Stream<TableIndex> used(PlannedStatement statement, PlanEstimate plan) {
    return Stream.concat(
        plan.used().keySet().stream().map(this::propose), inventory.in(statement, plan));
  }

  private boolean couldServe(TableIndex index, PlannedStatement statement) {
    return !index.isNew()
        || known
            .plannerOf(statement)
            .affectedBy(index.definition().orElseThrow())
            .contains(statement);
  }

  /** The statistics of an expression go with its index, also for the plans that do not read it. */
  private static boolean hasStatistics(TableIndex index) {
    return !index.isNew() && index.built().hasExpression();
  }

  private double writeCost(List<Long> tables) {
    return tables.stream().mapToDouble(this::writeChange).sum();
  }

  private void exchange(List<TableIndex> added, List<TableIndex> dropped) {
    added.forEach(index -> presentOn(index.rootTable()).add(index));
    dropped.forEach(index -> presentOn(index.rootTable()).remove(index));
  }

  private Set<TableIndex> presentOn(long table) {
    return present.computeIfAbsent(table, any -> new LinkedHashSet<>(inventory.on(table)));
  }
}
