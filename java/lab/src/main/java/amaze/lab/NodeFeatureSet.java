package amaze.lab;

import amaze.indicator.Features;
import amaze.plan.PlanFeatures;
import java.util.Arrays;
import java.util.Optional;

/**
 * What a model is told of each scan's table and column.
 *
 * @param statistics figures from the catalog, as for the shipped model
 * @param names the embeddings of their names, as in the paper
 */
record NodeFeatureSet(boolean statistics, Optional<NameEmbeddings> names) {
  static final NodeFeatureSet SHIPPED = new NodeFeatureSet(true, Optional.empty());

  int features() {
    return Features.OF_A_NODE + (names.isPresent() ? 2 * NameEmbeddings.WIDTH : 0);
  }

  EncoderInput tree(PlanFeatures plan, PlanFeatures today) {
    double[][] features = Features.ofNodes(plan, today);
    for (int i = 0; i < features.length; i++) {
      double[] node = Arrays.copyOf(features[i], features());
      if (!statistics) {
        Arrays.fill(node, Features.OF_A_NODE - Features.OF_A_SOURCE, Features.OF_A_NODE, 0);
      }
      PlanFeatures.Source source = plan.nodes().get(i).source();
      names.ifPresent(
          known -> {
            int width = NameEmbeddings.WIDTH;
            System.arraycopy(known.of(source.table()), 0, node, Features.OF_A_NODE, width);
            System.arraycopy(known.of(source.column()), 0, node, Features.OF_A_NODE + width, width);
          });
      features[i] = node;
    }
    return new EncoderInput(features, Features.depths(plan));
  }
}
