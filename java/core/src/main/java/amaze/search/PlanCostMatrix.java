package amaze.search;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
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
   * A pessimistic matrix adds this many times the mean excess of the cheaper plans to a plan's
   * time.
   */
  private static final double PESSIMISM = 1.5;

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
      BenefitThreshold.Threshold threshold,
      BitSet excluded) {}

  /**
   * A plan of a statement. Its options come in the planner's order, and the last needs no
   * candidate.
   *
   * @param needs the numbers of the candidates in it, ascending
   * @param cost as the objective counts it
   * @param predicted the milliseconds that a user is shown
   */
  record Option(int[] needs, BenefitThreshold.StatementCost cost, double predicted) {
    static Option of(int[] needs, PlannedStatement statement, PlanEstimate plan, RiskPolicy risk) {
      return new Option(
          needs,
          BenefitThreshold.StatementCost.of(statement, plan, risk),
          statement.milliseconds(plan));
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

  /**
   * Combined with other indexes, a plan can lose to one that has not been seen, which is taken to
   * be like the cheaper ones that have. So a plan that few can beat gains.
   */
  PlanCostMatrix pessimistic() {
    List<List<Option>> doubted = new ArrayList<>();
    for (List<Option> options : statements) {
      List<Option> own = new ArrayList<>();
      for (Option option : options) {
        BenefitThreshold.StatementCost cost = option.cost();
        double excess =
            options.subList(0, own.size()).stream()
                .mapToDouble(
                    other -> Math.max(0, other.cost().milliseconds() - cost.milliseconds()))
                .sum();
        double extra = PESSIMISM * excess / (own.size() + 1);
        own.add(
            new Option(
                option.needs(),
                new BenefitThreshold.StatementCost(
                    cost.milliseconds() + extra, cost.effort(), cost.calls()),
                option.predicted() + extra));
      }
      doubted.add(own);
    }
    return new PlanCostMatrix(items, doubted, atomics);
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
