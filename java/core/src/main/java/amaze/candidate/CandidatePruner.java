package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.Prices;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.TableAccess;
import amaze.whatif.IndexOwnCost;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How much of the workload has asked for each index, which decides what is worth a planner call.
 */
final class CandidatePruner {
  private static final int ENTRY_OVERHEAD = 12;
  private static final int USUAL_WIDTH = 16;

  /** A smaller table is read in about the time of a few lookups. */
  private static final int FEWEST_PAGES = 20;

  /** A small gain is looked for where a table takes this share of a statement's time. */
  private static final double NOTABLE_SHARE = 0.05;

  private final Workload workload;
  private final IndexOwnCost ownCost;
  private final boolean countsSmallGains;
  private final double minSaving;

  /** The time of the statements that have proposed an index. */
  private final Map<Index, Double> milliseconds = new HashMap<>();

  /** The part of that time which goes into reading its table. */
  private final Map<Index, Double> reading = new HashMap<>();

  CandidatePruner(WhatIf whatIf, double minSaving, boolean countsSmallGains) {
    this.workload = whatIf.workload();
    this.ownCost = whatIf.ownCost();
    this.countsSmallGains = countsSmallGains && ownCost.smallGainsAddUp();
    this.minSaving = minSaving;
  }

  void add(Index index, PlannedStatement statement) {
    milliseconds.merge(index, statement.milliseconds(), Double::sum);
    reading.merge(index, reading(index.table(), statement), Double::sum);
  }

  /** What one pass over a table takes in all calls of a statement, at most. */
  private static double reading(Table table, PlannedStatement statement) {
    double pass = Prices.SHIPPED.seqScan((double) table.storage().pages(), table.storage().rows());
    return statement.milliseconds() * Math.min(1, pass / statement.today().callMilliseconds());
  }

  boolean has(Index index) {
    return milliseconds.containsKey(index);
  }

  /** Those come first that a small budget would: much in demand, and narrow. */
  List<Index> worthTrying(Collection<Index> proposals, PlannedStatement statement) {
    Map<Index, Double> priorities = new HashMap<>();
    proposals.forEach(
        index -> priorities.put(index, milliseconds.getOrDefault(index, 0.0) / roughBytes(index)));
    return proposals.stream()
        .filter(index -> workload.isSmall() || couldMatter(index, statement))
        .sorted(Comparator.comparingDouble(index -> -priorities.getOrDefault(index, 0.0)))
        .toList();
  }

  /**
   * An index saves no more than the reading of its table, unless it lets a loop look rows up or a
   * LIMIT stop early. Those of small tables would else change each plan a little, at a call each.
   */
  private boolean couldMatter(Index index, PlannedStatement statement) {
    double pass = reading(index.table(), statement);
    if (workload.share(reading.getOrDefault(index, pass)) >= minSaving
        || pass
            >= PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS * statement.statement().calls()) {
      return true;
    }
    if (countsSmallGains
        && pass >= NOTABLE_SHARE * statement.milliseconds()
        && reading.getOrDefault(index, pass) >= ownCost.ofBytes(roughBytes(index))) {
      return true;
    }
    boolean groups =
        statement.accesses().stream().anyMatch(access -> !access.groupings().isEmpty());
    return index.table().storage().pages() >= FEWEST_PAGES
        && statement.accesses().stream()
            .filter(access -> access.table().equals(index.table()))
            .anyMatch(
                access -> couldServeLoop(index, access) || (!groups && servesOrder(index, access)));
  }

  /**
   * An access does not say which expressions it joins on, so each gets the benefit of the doubt.
   */
  private static boolean couldServeLoop(Index index, TableAccess access) {
    return index.stored().count() == 1
        && index.predicate().isEmpty()
        && access.columns(ColumnUse.Purpose.JOIN).containsAll(index.columns());
  }

  private static boolean servesOrder(Index index, TableAccess access) {
    return access.orders().stream()
        .anyMatch(order -> index.covers(Index.btree(index.table(), order)));
  }

  private static double roughBytes(Index index) {
    int width =
        index.stored().mapToInt(key -> key.column().map(Column::width).orElse(USUAL_WIDTH)).sum();
    // Equal keys are stored once, and a single column has the most of those.
    return Math.max(1, index.table().storage().rows())
        * (ENTRY_OVERHEAD + width)
        * (index.stored().count() == 1 ? 0.5 : 1);
  }
}
