package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.List;

/**
 * A whole plan in a few sums: where its work lies, and what becomes of it under {@link
 * CardinalityErrorScenario} and each {@link ScanScenario}. Work is counted in that of today's plan,
 * so that the features mean the same in every database. A change to them is a new format of the
 * {@link ModelFile}.
 */
public final class PlanAggregates {
  /** Keeps a plan with next to no work from giving wild ratios. */
  private static final double CALL_WORK = 20;

  /** The sums of work, in the order in which the model reads them. */
  private static final int SCANS = 0;

  private static final int SEARCHES = 2;
  private static final int WHOLE_INDEX = 4;
  private static final int FILTERED_SEARCHES = 5;
  private static final int JOIN_FILTERS = 6;
  private static final int MERGES = 7;
  private static final int MEMOS = 8;
  private static final int BEYOND_LIMIT = 9;
  private static final int NEW_INDEXES = 10;
  private static final int PESSIMISTIC = 11;
  private static final int SUMS = 12;

  private static final List<String> COUNTED = List.of("Nested Loop", "Hash Join", "Seq Scan");

  /** The first features of a change, which are all that a model of format 1 reads. */
  static final int OF_FORMAT_1 =
      7 + 2 * SUMS + 3 * CardinalityErrorScenario.ALL.size() + COUNTED.size() + 1;

  private static final List<ScanScenario> SCAN_SCENARIOS = List.of(ScanScenario.values());

  public static final int OF_A_CHANGE = OF_FORMAT_1 + 3 * SCAN_SCENARIOS.size() + 9;

  private final PlanFeatures plan;
  private final double work;
  private final double[] sums = new double[SUMS];
  private final double[] stressed = new double[CardinalityErrorScenario.ALL.size()];

  /** Of the counted types, and then of loops with a filter. */
  private final int[] counts = new int[COUNTED.size() + 1];

  private final double[] withCauses;

  /** The most by which the sampled rows of some node exceed the planner's. */
  private double underestimate = 1;

  private boolean parallel;

  /** Of the index scan that an early exit is to save most work, and that work. */
  private PlanFeatures.Causes earlyExit = PlanFeatures.Causes.NONE;

  private double savedByExit;

  public PlanAggregates(PlanFeatures plan) {
    this.plan = plan;
    work = CALL_WORK + plan.work();
    for (int i = 0; i < stressed.length; i++) {
      stressed[i] = CALL_WORK + CardinalityErrorScenario.ALL.get(i).work(plan);
    }
    withCauses = SCAN_SCENARIOS.stream().mapToDouble(each -> CALL_WORK + each.work(plan)).toArray();
    PlanFeatures.Node[] path = new PlanFeatures.Node[plan.nodes().size()];
    boolean[] looped = new boolean[path.length];
    for (PlanFeatures.Node node : plan.nodes()) {
      int depth = node.depth();
      path[depth] = node;
      if (depth > 0 && !path[depth - 1].type().equals("Materialize")) {
        looped[depth] = looped[depth - 1] || isRepeated(node, path[depth - 1]);
      } else {
        looped[depth] = false;
      }
      add(node, looped[depth]);
    }
  }

  /** The features of a change from this plan to another. */
  public double[] change(PlanAggregates after, double promised) {
    double cost = 1 + plan.cost();
    double[] features = new double[OF_A_CHANGE];
    int at = 0;
    features[at++] = log(promised);
    features[at++] = Math.min(2, promised);
    features[at++] = log(after.plan.cost() / cost);
    for (PlanAggregates each : List.of(this, after)) {
      features[at++] = part(each.plan.earlyExitCost() / cost);
      features[at++] = part(each.plan.rescanCost() / cost);
      for (double sum : each.sums) {
        features[at++] = part(sum / work);
      }
    }
    for (int i = 0; i < stressed.length; i++) {
      features[at++] = log(after.stressed[i] / stressed[i]);
      features[at++] = log(after.stressed[i] / work);
      features[at++] = log(after.stressed[i] / after.work);
    }
    for (int i = 0; i < counts.length; i++) {
      features[at++] = Math.max(-3, Math.min(3, after.counts[i] - counts[i])) / 2.0;
    }
    for (int i = 0; i < withCauses.length; i++) {
      features[at++] = log(after.withCauses[i] / withCauses[i]);
      features[at++] = log(after.withCauses[i] / work);
      features[at++] = log(after.withCauses[i] / after.work);
    }
    for (PlanAggregates each : List.of(this, after)) {
      features[at++] = log(each.underestimate);
      features[at++] = each.parallel ? 1 : 0;
    }
    PlanFeatures.Causes exit = after.earlyExit;
    features[at++] = Math.min(1, exit.beforeMatch());
    features[at++] = Math.min(1, exit.beforeJoin() * exit.orderCorrelation());
    features[at++] = Math.min(1, exit.orderCorrelation());
    features[at++] = Math.min(1, exit.filterCorrelation());
    features[at] = Math.min(1, exit.unsampled());
    return features;
  }

  /** Of a ratio, within 3 powers of ten. */
  static double log(double ratio) {
    return ratio > 1e-3 ? Math.log(Math.min(1e3, ratio)) / 3 : Math.log(1e-3) / 3;
  }

  /** Of a share: 0 for none, and about 1 for the whole. */
  static double part(double share) {
    return share > 0 ? Math.log1p(1000 * Math.min(100, share)) / 7 : 0;
  }

  private static boolean isRepeated(PlanFeatures.Node node, PlanFeatures.Node parent) {
    return node.has(PlanFeatures.Trait.SUBPLAN)
        ? node.runs() > 1
        : node.has(PlanFeatures.Trait.INNER) && parent.type().equals("Nested Loop");
  }

  private void add(PlanFeatures.Node node, boolean looped) {
    double own = node.work();
    double unlimited = own / Math.max(1e-6, node.share());
    boolean filters = node.has(PlanFeatures.Trait.FILTERS);
    String type = node.type();
    underestimate = Math.max(underestimate, (node.countedRows() + 1) / (node.plannedRows() + 1));
    parallel |= type.startsWith("Gather");
    if (!looped && type.startsWith("Index") && node.share() < 1 && unlimited > savedByExit) {
      savedByExit = unlimited;
      earlyExit = node.causes();
    }
    if (COUNTED.contains(type)) {
      counts[COUNTED.indexOf(type)]++;
    }
    if (type.equals("Seq Scan")) {
      sums[SCANS + (looped ? 1 : 0)] += own;
    } else if (node.source().rows() > 0) {
      sums[SEARCHES + (looped ? 1 : 0)] += own;
      sums[WHOLE_INDEX] += node.has(PlanFeatures.Trait.SEARCHES) ? 0 : unlimited;
      sums[FILTERED_SEARCHES] += filters && type.equals("Index Scan") ? own : 0;
    } else if (filters && type.equals("Nested Loop")) {
      sums[JOIN_FILTERS] += own;
      counts[COUNTED.size()]++;
    }
    sums[MERGES] += type.equals("Merge Join") ? own : 0;
    sums[MEMOS] += type.equals("Memoize") ? own : 0;
    sums[BEYOND_LIMIT] += unlimited - own;
    sums[NEW_INDEXES] += node.has(PlanFeatures.Trait.NEW_INDEX) ? own : 0;
    sums[PESSIMISTIC] += own * (node.pessimisticRuns() + 1e-9) / (node.runs() + 1e-9);
  }
}
