package amaze.search;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.search.BenefitThreshold.StatementCost;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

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
      BitSet excluded,
      TableWriteLimit writeLimit) {
    Item(
        long bytes,
        double maintenance,
        double penalty,
        BenefitThreshold threshold,
        BitSet excluded) {
      this(bytes, maintenance, penalty, threshold, excluded, TableWriteLimit.NONE);
    }
  }

  /**
   * A plan of a statement. Its options come in the planner's order, and the last needs no
   * candidate.
   *
   * @param needs the numbers of the candidates in it, ascending
   * @param cost as the objective counts it
   * @param predicted the milliseconds that a user is shown
   * @param isNearTie whether it is a plan together with the indexes of a slower rival
   */
  record Option(int[] needs, StatementCost cost, double predicted, boolean isNearTie) {
    Option(int[] needs, StatementCost cost, double predicted) {
      this(needs, cost, predicted, false);
    }

    /** A rival that needs no further index is always there, and so belongs to the plan itself. */
    Option tiedWith(Option rival, double penalty) {
      int[] both =
          IntStream.concat(Arrays.stream(needs), Arrays.stream(rival.needs))
              .distinct()
              .sorted()
              .toArray();
      return new Option(both, cost.plus(penalty), predicted, both.length > needs.length);
    }

    /** Whether each configuration that allows it allows the other. */
    boolean implies(Option other) {
      return Arrays.stream(other.needs).allMatch(item -> Arrays.binarySearch(needs, item) >= 0);
    }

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
        if (option.isNearTie()) {
          continue;
        }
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

  /** Of today's plans. */
  double milliseconds() {
    return statements.stream()
        .mapToDouble(options -> options.get(options.size() - 1).cost().milliseconds())
        .sum();
  }

  /** Plans that need an index which has no number, or more than these bytes, are left out. */
  static PlanCostMatrix of(
      Map<Index, Integer> numbers, List<Item> items, WhatIf whatIf, long bytes) {
    RiskPolicy risk = new RiskPolicy(whatIf);
    List<List<Option>> statements = new ArrayList<>();
    for (PlannedStatement statement : whatIf.workload().planned()) {
      List<Option> plans = new ArrayList<>();
      List<Double> costs = new ArrayList<>();
      for (PlanEstimate plan : whatIf.seen().of(statement)) {
        Set<Index> used = plan.used().keySet();
        if (!used.isEmpty() && numbers.keySet().containsAll(used)) {
          int[] needs =
              used.stream().mapToInt(index -> numbers.getOrDefault(index, 0)).sorted().toArray();
          if (Arrays.stream(needs).mapToLong(item -> items.get(item).bytes()).sum() <= bytes) {
            plans.add(Option.of(needs, statement, plan, risk));
            costs.add(plan.builtCost());
          }
        }
      }
      plans.add(Option.of(new int[0], statement, statement.today(), risk));
      costs.add(statement.today().cost());
      statements.add(withNearTies(plans, costs));
    }
    return of(items, statements);
  }

  /**
   * Puts options before each plan that add {@link RiskPolicy#nearTiePenalty} to it, where the
   * indexes of a slower plan of about the same cost are there too. The largest penalty comes first.
   */
  static List<Option> withNearTies(List<Option> plans, List<Double> costs) {
    List<Option> options = new ArrayList<>();
    for (int place = 0; place < plans.size() - 1; place++) {
      Option plan = plans.get(place);
      List<Option> ties = new ArrayList<>();
      for (int later = place + 1; later < plans.size(); later++) {
        Option rival = plans.get(later);
        double penalty =
            RiskPolicy.nearTiePenalty(
                costs.get(place),
                plan.cost().milliseconds(),
                costs.get(later),
                rival.cost().milliseconds());
        if (penalty > 0) {
          ties.add(plan.tiedWith(rival, penalty));
        }
      }
      ties.add(plan);
      ties.sort(Comparator.comparingDouble(tie -> -tie.cost().milliseconds()));
      int first = options.size();
      for (Option tie : ties) {
        List<Option> earlier = options.subList(first, options.size());
        if (earlier.stream().noneMatch(tie::implies)) {
          options.add(tie);
        }
      }
    }
    options.add(plans.get(plans.size() - 1));
    return options;
  }
}
