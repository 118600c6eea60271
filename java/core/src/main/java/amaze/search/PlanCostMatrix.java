package amaze.search;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.search.BenefitThreshold.StatementCost;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The candidates and the plans seen so far, as numbers. A search tries hundreds of thousands of
 * configurations on it, without the planner.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and read too often to box
record PlanCostMatrix(List<Item> items, List<List<Option>> statements, int[][] atomics) {
  /**
   * A candidate.
   *
   * @param penalty the milliseconds that it must save to be of any use
   * @param excluded the items that it cannot be in one configuration with
   */
  record Item(
      long bytes,
      double maintenance,
      double penalty,
      BenefitThreshold threshold,
      BitSet excluded) {}

  /**
   * A plan of a statement. Its options come in the planner's order, and the last needs no
   * candidate.
   *
   * @param needs the numbers of the candidates in it, ascending
   * @param cost as the objective counts it
   * @param predicted the milliseconds that a user is shown
   */
  record Option(int[] needs, StatementCost cost, double predicted) {
    static Option of(int[] needs, PlannedStatement statement, PlanEstimate plan, RiskPolicy risk) {
      return new Option(
          needs, StatementCost.of(statement, plan, risk), statement.milliseconds(plan));
    }
  }

  /**
   * The atomic configurations are each item that a plan uses, and all items of each plan together.
   */
  static PlanCostMatrix of(List<Item> items, List<List<Option>> statements) {
    Map<List<Integer>, int[]> atomics = new LinkedHashMap<>();
    for (List<Option> options : statements) {
      for (Option option : options.subList(0, options.size() - 1)) {
        int[] needs = option.needs();
        for (int item : needs) {
          atomics.putIfAbsent(List.of(item), new int[] {item});
        }
        if (Arrays.stream(needs)
            .noneMatch(item -> Arrays.stream(needs).anyMatch(items.get(item).excluded()::get))) {
          atomics.putIfAbsent(Arrays.stream(needs).boxed().toList(), needs);
        }
      }
    }
    return new PlanCostMatrix(items, statements, atomics.values().toArray(int[][]::new));
  }

  /** The same plans, with {@link RiskPolicy#unseenPlanPenalty} in both of their figures. */
  PlanCostMatrix pessimistic() {
    return new PlanCostMatrix(
        items, statements.stream().map(PlanCostMatrix::pessimistic).toList(), atomics);
  }

  private static List<Option> pessimistic(List<Option> options) {
    double[] times = options.stream().mapToDouble(option -> option.cost().milliseconds()).toArray();
    List<Option> adjusted = new ArrayList<>();
    for (Option option : options) {
      int place = adjusted.size();
      double extra = RiskPolicy.unseenPlanPenalty(times[place], Arrays.copyOf(times, place));
      StatementCost cost =
          new StatementCost(
              times[place] + extra, option.cost().callMilliseconds(), option.cost().calls());
      adjusted.add(new Option(option.needs(), cost, option.predicted() + extra));
    }
    return adjusted;
  }

  /** Plans that need an index which has no number, or more than these bytes, are left out. */
  static PlanCostMatrix of(
      Map<Index, Integer> numbers, List<Item> items, WhatIf whatIf, long bytes) {
    RiskPolicy risk = new RiskPolicy(whatIf);
    List<List<Option>> statements = new ArrayList<>();
    for (PlannedStatement statement : whatIf.workload().planned()) {
      List<Option> options = new ArrayList<>();
      for (PlanEstimate plan : whatIf.seen().of(statement)) {
        Set<Index> used = plan.used().keySet();
        if (!used.isEmpty() && numbers.keySet().containsAll(used)) {
          int[] needs =
              used.stream().mapToInt(index -> numbers.getOrDefault(index, 0)).sorted().toArray();
          if (Arrays.stream(needs).mapToLong(item -> items.get(item).bytes()).sum() <= bytes) {
            options.add(Option.of(needs, statement, plan, risk));
          }
        }
      }
      options.add(Option.of(new int[0], statement, statement.today(), risk));
      statements.add(options);
    }
    return of(items, statements);
  }
}
