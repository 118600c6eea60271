package amaze.lab.trap;

import amaze.plan.Plan;
import amaze.plan.PlanNode;
import java.util.Arrays;
import java.util.List;

/** Equation 5 of the paper: four sums for each type of node. */
final class OperatorFeatures {
  private static final List<String> TYPES =
      List.of(
          ("Seq Scan,Index Scan,Index Only Scan,Bitmap Heap Scan,Bitmap Index Scan,BitmapAnd,BitmapOr,Nested Loop,"
                  + "Hash Join,Merge Join,Hash,Sort,Incremental Sort,Aggregate,Group,WindowAgg,Limit,Materialize,"
                  + "Memoize,Result,ModifyTable")
              .split(","));

  /** The last of each field is for all other types. */
  private static final int FIELD = TYPES.size() + 1;

  static final int COUNT = 4 * FIELD;

  /** A leaf has the height 1, and its own cost and rows as the weighted ones. */
  private record Weighted(int height, double cost, double rows) {}

  private OperatorFeatures() {}

  /** Cost, rows, weighted cost and weighted rows, each as log(1 + x). */
  static double[] of(Plan plan) {
    double[] sums = new double[COUNT];
    add(plan.root(), sums);
    return Arrays.stream(sums).map(Math::log1p).toArray();
  }

  private static Weighted add(PlanNode node, double[] sums) {
    List<Weighted> children = node.children().stream().map(child -> add(child, sums)).toList();
    Weighted own =
        children.isEmpty()
            ? new Weighted(1, node.cost(), node.rows())
            : new Weighted(
                1 + children.stream().mapToInt(Weighted::height).max().orElseThrow(),
                children.stream().mapToDouble(child -> child.height() * child.cost()).sum(),
                children.stream().mapToDouble(child -> child.height() * child.rows()).sum());
    int type = TYPES.contains(node.typeName()) ? TYPES.indexOf(node.typeName()) : TYPES.size();
    sums[type] += node.cost();
    sums[FIELD + type] += node.rows();
    sums[2 * FIELD + type] += own.cost();
    sums[3 * FIELD + type] += own.rows();
    return own;
  }
}
