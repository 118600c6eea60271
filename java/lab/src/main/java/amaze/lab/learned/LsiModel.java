package amaze.lab.learned;

import java.util.Arrays;
import java.util.List;
import org.tribuo.math.la.DenseMatrix;

/** SWIRL's latent semantic indexing: the directions in which the plans' bags of words vary most. */
final class LsiModel {
  private LsiModel() {}

  static OperatorEmbeddings of(List<List<String>> plans) {
    List<String> words =
        OperatorEmbeddings.common(plans, word -> !word.startsWith(BagOfOperators.OF_VALUES));
    float[][] rows = new float[words.size()][OperatorEmbeddings.USUAL_WIDTH];
    if (words.size() > 1) {
      double[][] together = new double[words.size()][words.size()];
      for (List<String> plan : plans) {
        int[] places = OperatorEmbeddings.places(plan, words);
        for (int one : places) {
          Arrays.stream(places).forEach(other -> together[one][other]++);
        }
      }
      // Tribuo gives the largest eigenvalue first.
      DenseMatrix directions =
          DenseMatrix.createDenseMatrix(together).eigenDecomposition().orElseThrow().eigenvectors();
      for (int word = 0; word < rows.length; word++) {
        for (int topic = 0;
            topic < Math.min(OperatorEmbeddings.USUAL_WIDTH, words.size());
            topic++) {
          rows[word][topic] = (float) directions.get(word, topic);
        }
      }
    }
    return OperatorEmbeddings.standardised(words, rows, plans);
  }
}
