package amaze.indicator;

import amaze.plan.PlanFeatures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The part that only a model file of format 1 has: the AMAZe paper's tree-biased attention, which
 * turns a plan into the vector of its root. Its features are fixed by that format.
 *
 * @param layers the embedding, and then for each of two attentions its query, key, value and the
 *     biases for how far below a node another lies
 */
public record AttentionEncoder(List<Layer> layers) {
  static final int WIDTH = 16;

  private static final int DISTANCES = 5;
  private static final int FEATURES = 36;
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

  /** The source gives a layer for so many inputs and outputs. */
  static AttentionEncoder of(BiFunction<Integer, Integer, Layer> source) {
    List<Layer> layers = new ArrayList<>(List.of(source.apply(FEATURES, WIDTH)));
    for (int i = 1; i <= 8; i++) {
      layers.add(i % 4 == 0 ? source.apply(0, DISTANCES) : source.apply(WIDTH, WIDTH));
    }
    return new AttentionEncoder(layers);
  }

  double[] encode(PlanFeatures plan, PlanFeatures today) {
    double work = 1 + today.work();
    double cost = 1 + today.cost();
    int[] depths = plan.nodes().stream().mapToInt(PlanFeatures.Node::depth).toArray();
    double[][] embedded =
        plan.nodes().stream()
            .map(node -> Vectors.rectify(layers.get(0).apply(features(node, work, cost))))
            .toArray(double[][]::new);
    double[][] lower = attend(layers.subList(1, 5), embedded, depths, depths.length);
    return attend(layers.subList(5, 9), lower, depths, 1)[0];
  }

  /** Each of the first so many nodes attends to itself and to those below it. */
  private static double[][] attend(List<Layer> layers, double[][] inputs, int[] depths, int count) {
    double[][] keys = Arrays.stream(inputs).map(layers.get(1)::apply).toArray(double[][]::new);
    double[][] values = Arrays.stream(inputs).map(layers.get(2)::apply).toArray(double[][]::new);
    double[][] outputs = new double[count][];
    for (int node = 0; node < count; node++) {
      int size = 1;
      while (node + size < depths.length && depths[node + size] > depths[node]) {
        size++;
      }
      double[] query = layers.get(0).apply(inputs[node]);
      double[] scores = new double[size];
      for (int i = 0; i < size; i++) {
        scores[i] =
            Vectors.dot(query, keys[node + i]) / Math.sqrt(WIDTH)
                + layers.get(3).weights()[Math.min(DISTANCES - 1, depths[node + i] - depths[node])];
      }
      Vectors.softmax(scores);
      outputs[node] = inputs[node].clone();
      for (int i = 0; i < size; i++) {
        Vectors.add(outputs[node], scores[i], values[node + i]);
      }
      Vectors.rectify(outputs[node]);
    }
    return outputs;
  }

  private static double[] features(PlanFeatures.Node node, double work, double cost) {
    double[] features = new double[FEATURES];
    int at = 0;
    for (List<String> types : OPERATORS) {
      features[at++] = types.contains(node.type()) ? 1 : 0;
    }
    for (PlanFeatures.Trait trait : PlanFeatures.Trait.values()) {
      features[at++] = node.has(trait) ? 1 : 0;
    }
    features[at++] = Math.min(6, node.tests()) / 3.0;
    features[at++] = count(node.plannedRows());
    features[at++] = node.plannedRows() <= 1 ? 1 : 0;
    features[at++] = PlanAggregates.log((node.countedRows() + 0.5) / (node.plannedRows() + 0.5));
    features[at++] = count(node.runs() - 1);
    features[at++] = PlanAggregates.log((node.pessimisticRuns() + 1) / (node.runs() + 1));
    features[at++] = PlanAggregates.log(node.share());
    features[at++] = PlanAggregates.part(node.cost() / cost);
    features[at++] = PlanAggregates.part(node.work() / work);
    features[at++] = Math.min(3, node.work() / work);
    PlanFeatures.Source source = node.source();
    if (source.rows() > 0) {
      features[at++] = PlanAggregates.part(source.pages() / work);
      features[at++] = PlanAggregates.log(node.plannedRows() / source.rows());
      features[at++] =
          PlanAggregates.part(node.runs() * node.share() * node.plannedRows() / source.rows());
      features[at++] = source.distinct() > 0 ? count(source.rows() / source.distinct()) : 0;
      features[at++] = Math.min(1, source.scatter());
      features[at] = source.skew() > 1 ? PlanAggregates.log(source.skew()) : 0;
    }
    return features;
  }

  private static double count(double rows) {
    return rows > 0 ? Math.log1p(Math.min(1e7, rows)) / 7 : 0;
  }
}
