package amaze.family;

import amaze.advisor.TuningProblem;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.workload.Call;
import amaze.workload.DatabaseContext;
import amaze.workload.Evidence;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Finds the few partitions on which an index of a partitioned table does nearly all its work.
 *
 * <p>A plan shows the partitions that a statement reads only if its values are real and the planner
 * has seen them. Drawn values can fall into any partition, and a generic plan prunes as it runs.
 * For those the partitions' scan counters tell.
 *
 * <p>A table with a foreign partition cannot be indexed whole without blocking writes, so its local
 * partitions get the index however many are hot.
 */
final class HotPartitions {
  /** The hot partitions give this share of the saving, and hold less than the next of the pages. */
  private static final double OF_SAVING = 0.95;

  private static final double OF_PAGES = 0.4;

  /** The planner must confirm this share of the saving, with indexes on them alone. */
  private static final double CONFIRMED = 0.9;

  private static final int MOST_HOT = 100;

  /** From this many real calls on, their plans tell more than the counters. */
  private static final int ENOUGH_CALLS = 8;

  private static final int MOST_CALLS_PLANNED = 24;

  /** So many scans come from building a table's indexes and from a few dumps. */
  private static final double FEW_SCANS = 4;

  /**
   * @param kept the share of the whole index's saving
   */
  record Choice(List<IndexCopy> copies, double kept) {}

  /**
   * Where a statement's calls read.
   *
   * @param planned the partitions in its plan
   * @param shares of the pages that its calls read. There are none where nothing tells
   * @param certain whether the calls read what its plan shows
   */
  private record Reads(Set<Partition> planned, Map<Partition, Double> shares, boolean certain) {}

  private final TuningProblem problem;
  private final DatabaseContext server;
  private final Map<Table, List<Partition>> partitions = new HashMap<>();
  private final Map<Table, Set<String>> keyColumns = new HashMap<>();
  private final Map<List<Object>, Reads> reads = new HashMap<>();

  HotPartitions(TuningProblem problem) {
    this.problem = problem;
    this.server = problem.server();
  }

  List<Partition> of(Table table) {
    return partitions.computeIfAbsent(table, any -> Partition.of(server.session(), table));
  }

  /** None where the index belongs on the whole table. */
  Optional<Choice> choose(Index index, ConfigurationDelta effect) {
    return !index.table().storage().hasLocalPartitions()
            || problem.deadline().passed()
            || (index.table().storage().partitions() < 3 && !hasForeignPartition(index.table()))
        ? Optional.empty()
        : AmazeException.attempt(() -> examine(index, effect)).flatMap(choice -> choice);
  }

  private boolean hasForeignPartition(Table table) {
    return of(table).stream().anyMatch(Partition::besideForeign);
  }

  private Optional<Choice> examine(Index index, ConfigurationDelta effect) {
    List<Partition> all = of(index.table());
    List<ConfigurationDelta.Change> gains =
        effect.changes().stream()
            .filter(each -> each.after().uses(index) && each.saved() > 0)
            .toList();
    double whole = gains.stream().mapToDouble(ConfigurationDelta.Change::saved).sum();
    Map<Partition, Double> saved = new LinkedHashMap<>();
    for (ConfigurationDelta.Change gain : gains) {
      shares(gain.statement(), index)
          .forEach((partition, share) -> saved.merge(partition, share * gain.saved(), Double::sum));
    }
    List<Partition> hot = hottest(saved, OF_SAVING * whole);
    boolean few = hot.size() <= MOST_HOT && pages(hot) < OF_PAGES * pages(all);
    boolean foreign = hasForeignPartition(index.table());
    if (hot.isEmpty() || !(few || foreign)) {
      return Optional.empty();
    }
    double confirmed = gains.stream().mapToDouble(gain -> confirmed(index, gain, hot)).sum();
    if (confirmed < CONFIRMED * whole && !foreign) {
      return Optional.empty();
    }
    List<Partition> lacking =
        hot.stream()
            .filter(each -> !each.has(index, server) && !isServed(each, index, gains))
            .toList();
    double added = lacking.stream().mapToDouble(each -> saved.getOrDefault(each, 0.0)).sum();
    String sentence =
        !few
            ? "A partition of %s is a foreign table, so an index of the whole table cannot be built without blocking writes."
                .formatted(index.table())
            : "The statements that it serves read %s of the %s partitions of %s, with %s of its pages, so the others get no index."
                .formatted(
                    hot.size(),
                    all.size(),
                    index.table(),
                    Phrases.percent(pages(hot) / pages(all)));
    List<IndexCopy> copies = new ArrayList<>();
    for (Partition each : lacking) {
      Index copy = each.copyOf(index, server);
      double part = saved.getOrDefault(each, 0.0) / added;
      copies.add(
          new IndexCopy(index, copy, problem.sizes().size(copy), part, part, true, sentence));
    }
    return Optional.of(new Choice(copies, Math.max(0, Math.min(confirmed, added)) / whole));
  }

  /**
   * Whether its own indexes save nearly as much. Plans with drawn values may read other partitions,
   * so those are shown the same indexes.
   */
  private boolean isServed(
      Partition partition, Index index, List<ConfigurationDelta.Change> gains) {
    List<Index> own = partition.ownIndexes(index.table(), server);
    if (own.isEmpty()) {
      return false;
    }
    double whole = 0;
    double left = 0;
    for (ConfigurationDelta.Change gain : gains) {
      PlannedStatement statement = gain.statement();
      Set<Index> offered = new HashSet<>(gain.after().used().keySet());
      offered.remove(index);
      offered.addAll(own);
      PlanEstimate plan =
          AmazeException.attempt(() -> problem.whatIf().plan(statement, offered, List.of()))
              .orElse(gain.before());
      double share = shares(statement, index).getOrDefault(partition, 0.0);
      whole += share * gain.saved();
      left += share * (statement.milliseconds(plan) - statement.milliseconds(gain.after()));
    }
    return left < (1 - CONFIRMED) * whole;
  }

  /** The fewest pages that give this saving, if any do. */
  private static List<Partition> hottest(Map<Partition, Double> saved, double wanted) {
    List<Partition> hot = new ArrayList<>();
    double sum = 0;
    for (Partition next :
        saved.keySet().stream()
            .sorted(
                Comparator.comparingDouble(
                    each -> -saved.getOrDefault(each, 0.0) / (double) each.pages()))
            .toList()) {
      if (sum < wanted) {
        hot.add(next);
        sum += saved.getOrDefault(next, 0.0);
      }
    }
    return sum >= wanted ? hot : List.of();
  }

  /** A plan that is certain already reads through the index where a partition has it. */
  private Map<Partition, Double> shares(PlannedStatement statement, Index index) {
    Reads its = reads(statement, index.table());
    Map<Partition, Double> shares = new LinkedHashMap<>(its.shares());
    if (shares.isEmpty() && hasForeignPartition(index.table())) {
      of(index.table()).stream()
          .filter(each -> !each.isSmall())
          .forEach(each -> shares.put(each, (double) each.pages()));
    }
    shares.keySet().removeIf(each -> its.certain() && each.has(index, server));
    return normalised(shares);
  }

  /**
   * What a statement still saves. An index that serves a nested loop, or an order over all
   * partitions, is of no use to the planner unless every partition in the plan has it.
   */
  private double confirmed(Index index, ConfigurationDelta.Change gain, List<Partition> hot) {
    PlannedStatement statement = gain.statement();
    Reads its = reads(statement, index.table());
    Set<Partition> planned = its.planned();
    // Where other values would have the same plan on other partitions, these stand in for them.
    boolean standsIn = !its.certain() && pages(planned) < OF_PAGES * pages(of(index.table()));
    Set<Index> shown =
        planned.stream()
            .filter(each -> (standsIn || hot.contains(each)) && !each.has(index, server))
            .map(each -> each.copyOf(index, server))
            .collect(Collectors.toSet());
    Set<Index> offered = new HashSet<>(gain.after().used().keySet());
    offered.remove(index);
    offered.addAll(shown);
    PlanEstimate plan = problem.whatIf().plan(statement, offered, List.of());
    Map<Partition, Double> shares = shares(statement, index);
    double share = hot.stream().mapToDouble(each -> shares.getOrDefault(each, 0.0)).sum();
    double predicted = statement.milliseconds(gain.before()) - statement.milliseconds(plan);
    if (its.certain() || standsIn) {
      return Math.min(share * gain.saved(), predicted);
    }
    return shown.stream().allMatch(plan::uses) ? share * gain.saved() : 0;
  }

  private Reads reads(PlannedStatement statement, Table table) {
    return reads.computeIfAbsent(List.of(statement, table), any -> findReads(statement, table));
  }

  private Reads findReads(PlannedStatement statement, Table table) {
    Plan plan = server.planner().plan(statement.actor(), statement.sql());
    Set<Partition> planned = scanned(plan, table);
    Map<Partition, Double> ofPlan = new LinkedHashMap<>();
    planned.forEach(each -> ofPlan.put(each, (double) each.pages()));
    if ((statement.evidence().source() == Evidence.Source.TEXT && !statement.statement().isNested())
        || !mayPrune(plan, table)) {
      return new Reads(planned, ofPlan, true);
    }
    boolean readsWhole = statement.traits().scannedWhole().contains(table);
    ToDoubleFunction<Partition> scans = readsWhole ? Partition::ownScans : Partition::scans;
    List<Partition> all = of(table).stream().filter(each -> !each.isSmall()).toList();
    Map<Partition, Double> ofCalls = ofRealCalls(statement, table);
    if (!ofCalls.isEmpty()) {
      return new Reads(planned, ofCalls, ofCalls.keySet().equals(planned));
    }
    double calls = (double) statement.statement().calls();
    if (planned.size() == all.size()
        && (statement.statement().measured().isEmpty()
            || all.stream().allMatch(each -> scans.applyAsDouble(each) >= calls / 2))) {
      return new Reads(planned, ofPlan, true);
    }
    // What even the coldest partition has comes from dumps, and from statements that read them all.
    double background = all.stream().mapToDouble(scans).min().orElse(0);
    Map<Partition, Double> counted = new LinkedHashMap<>();
    for (Partition each : all) {
      double own = scans.applyAsDouble(each) - background;
      if (own > FEW_SCANS) {
        counted.put(each, own * (double) each.pages());
      }
    }
    double explained =
        counted.keySet().stream().mapToDouble(each -> scans.applyAsDouble(each) - background).sum();
    // The background may as well hold its calls, if they are spread evenly and others' are not.
    boolean mayBeSpread = (background - FEW_SCANS) * all.size() >= calls / 2;
    return new Reads(planned, explained < calls / 2 || mayBeSpread ? Map.of() : counted, false);
  }

  /** With no condition on a partition key, other values read the same partitions. */
  private boolean mayPrune(Plan plan, Table table) {
    Set<String> keys =
        keyColumns.computeIfAbsent(table, any -> Partition.keyColumns(server.session(), table));
    return plan.nodes().stream()
        .flatMap(node -> node.conditions().stream())
        .anyMatch(condition -> !Collections.disjoint(condition.tokens().names(), keys));
  }

  /** The pages that its real calls read. There are none if they are few, or had generic plans. */
  private Map<Partition, Double> ofRealCalls(PlannedStatement statement, Table table) {
    List<Call> calls = statement.statement().examples();
    Map<Partition, Double> pages = new LinkedHashMap<>();
    if (calls.size() < ENOUGH_CALLS
        || calls.stream()
            .anyMatch(call -> call.generic() || !Tokens.of(call.sql()).parameters().isEmpty())) {
      return pages;
    }
    for (int i = 0; i < calls.size(); i += 1 + calls.size() / MOST_CALLS_PLANNED) {
      Call call = calls.get(i);
      ExecutionRole actor =
          call.searchPath()
              .map(path -> new ExecutionRole(statement.actor().role(), path))
              .orElse(statement.actor());
      scanned(server.planner().plan(actor, call.sql()), table)
          .forEach(each -> pages.merge(each, call.weight() * (double) each.pages(), Double::sum));
    }
    return pages;
  }

  /** Without the small ones, for which an index makes no difference. */
  private Set<Partition> scanned(Plan plan, Table table) {
    Set<List<String>> names =
        plan.nodes().stream()
            .filter(node -> !node.is(NodeType.MODIFY_TABLE))
            .map(node -> List.of(node.source().schema(), node.source().relation()))
            .collect(Collectors.toSet());
    return of(table).stream()
        .filter(each -> !each.isSmall() && names.contains(List.of(each.schema(), each.name())))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Map<Partition, Double> normalised(Map<Partition, Double> amounts) {
    double sum = amounts.values().stream().mapToDouble(each -> each).sum();
    amounts.replaceAll((partition, amount) -> amount / sum);
    return amounts;
  }

  private static double pages(Collection<Partition> partitions) {
    return partitions.stream().mapToDouble(each -> (double) each.pages()).sum();
  }
}
