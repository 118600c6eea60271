package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.List;

/**
 * The numbers that the encoder reads of each node. None names a table or a column, and work is
 * counted in that of today's plan, so that they mean the same in every database. A change here or
 * in {@link PlanAggregates} is a new format of the {@link ModelFile}.
 */
public final class Features {
  private static final List<List<String>> OPERATORS =
      List.of(
          List.of("Seq Scan"),
          List.of("Index Scan"),
          List.of("Index Only Scan"),
          List.of("Bitmap Heap Scan"),
          List.of("Nested Loop"),
          List.of("Hash Join"),
          List.of("Merge Join"),
          List.of("Hash"),
          List.of("Sort"),
          List.of("Incremental Sort"),
          List.of("Aggregate", "Group", "Unique", "WindowAgg", "SetOp"),
          List.of("Limit"),
          List.of("Memoize", "Materialize"));

  private static final List<PlanFeatures.Trait> TRAITS = List.of(PlanFeatures.Trait.values());
  private static final int FIGURES = 10;

  /** The last of a node's features, which tell of its table and column. */
  public static final int OF_A_SOURCE = 6;

  public static final int OF_A_NODE = OPERATORS.size() + TRAITS.size() + FIGURES + OF_A_SOURCE;

  private Features() {}

  public static int[] depths(PlanFeatures plan) {
    return plan.nodes().stream().mapToInt(PlanFeatures.Node::depth).toArray();
  }

  public static double[][] ofNodes(PlanFeatures plan, PlanFeatures today) {
    double work = 1 + today.work();
    double cost = 1 + today.cost();
    return plan.nodes().stream().map(node -> of(node, work, cost)).toArray(double[][]::new);
  }

  /** Its place among the operators, which is one past the last for a rare one. */
  public static int operator(PlanFeatures.Node node) {
    int place = 0;
    while (place < OPERATORS.size() && !OPERATORS.get(place).contains(node.type())) {
      place++;
    }
    return place;
  }

  public static int operators() {
    return OPERATORS.size() + 1;
  }

  private static double[] of(PlanFeatures.Node node, double work, double cost) {
    double[] features = new double[OF_A_NODE];
    int operator = operator(node);
    if (operator < OPERATORS.size()) {
      features[operator] = 1;
    }
    int at = OPERATORS.size();
    for (PlanFeatures.Trait trait : TRAITS) {
      features[at++] = node.has(trait) ? 1 : 0;
    }
    features[at++] = Math.min(6, node.tests()) / 3.0;
    features[at++] = count(node.plannedRows());
    features[at++] = node.plannedRows() <= 1 ? 1 : 0;
    features[at++] = log((node.countedRows() + 0.5) / (node.plannedRows() + 0.5));
    features[at++] = count(node.runs() - 1);
    features[at++] = log((node.pessimisticRuns() + 1) / (node.runs() + 1));
    features[at++] = log(node.share());
    features[at++] = part(node.cost() / cost);
    features[at++] = part(node.work() / work);
    features[at++] = Math.min(3, node.work() / work);
    PlanFeatures.Source source = node.source();
    if (source.rows() > 0) {
      features[at++] = part(source.pages() / work);
      features[at++] = log(node.plannedRows() / source.rows());
      features[at++] = part(node.runs() * node.share() * node.plannedRows() / source.rows());
      features[at++] = source.distinct() > 0 ? count(source.rows() / source.distinct()) : 0;
      features[at++] = Math.min(1, source.scatter());
      features[at] = source.skew() > 1 ? log(source.skew()) : 0;
    }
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

  private static double count(double rows) {
    return rows > 0 ? Math.log1p(Math.min(1e7, rows)) / 7 : 0;
  }
}
