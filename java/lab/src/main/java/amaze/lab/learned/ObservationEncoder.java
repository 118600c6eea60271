package amaze.lab.learned;

import static java.util.Objects.requireNonNull;

import amaze.baseline.Episode;
import amaze.baseline.Query;
import amaze.index.Index;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an advisor sees of a state: for each column its place in the chosen indexes, and then one of
 * the two descriptions of a workload that Figure 12 of the TRAP paper compares.
 *
 * <ul>
 *   <li>Fine, as in SWIRL: the vectors of the plans as they are now, the cost, the budget and how
 *       much of it is used.
 *   <li>Coarse, as in DRLindex: for each column the share of the statements that name it, and of
 *       the calls.
 * </ul>
 *
 * <p>Both papers give each statement a row of its own, in a fixed number of rows. Here the rows are
 * added up, SWIRL's weighted by their share of the cost that is left, so that a workload may have
 * any size and order. All figures are shares, in place of a running normalisation.
 */
final class ObservationEncoder {
  private static final int FIGURES = 4;

  /** Brings the pooled figures near 1. */
  private static final float GAIN = 2;

  private final TrainingProblem problem;
  private final List<Index> singles;
  private final Map<Index, Integer> places = new HashMap<>();
  private final Map<Index, int[]> columns = new HashMap<>();
  private final Map<List<String>, float[]> vectors = new HashMap<>();
  private final OperatorEmbeddings embeddings;

  /** With {@link OperatorEmbeddings#NONE} it is coarse. */
  ObservationEncoder(TrainingProblem problem, List<Index> singles, OperatorEmbeddings embeddings) {
    this.problem = problem;
    this.singles = singles;
    this.embeddings = embeddings;
    singles.forEach(single -> places.put(single, places.size()));
  }

  int width() {
    return singles.size()
        + (embeddings.width() > 0 ? embeddings.width() + FIGURES : 2 * singles.size());
  }

  float[] of(Episode episode) {
    float[] state = new float[width()];
    for (Index index : episode.chosen()) {
      int[] own = columns.computeIfAbsent(index, this::places);
      for (int i = 0; i < own.length; i++) {
        state[own[i]] += 1f / (i + 1);
      }
    }
    if (embeddings.width() > 0) {
      addPlans(episode, state);
    } else {
      addColumns(episode.queries(), state);
    }
    return state;
  }

  private void addPlans(Episode episode, float[] state) {
    double left = Math.max(1e-9, episode.cost());
    for (int place = 0; place < episode.queries().size(); place++) {
      float[] vector =
          vectors.computeIfAbsent(
              problem.words(episode.queries().get(place), episode.used(place)), embeddings::vector);
      float weight = GAIN * (float) (episode.cost(place) / left);
      for (int i = 0; i < vector.length; i++) {
        state[singles.size() + i] += weight * vector[i];
      }
    }
    int last = state.length - 1;
    state[last] = (float) (1 - episode.saving());
    // In tenths of the tables' size, and slower from there on.
    state[last - 1] = (float) Math.log1p(10 * problem.share(episode.budget()));
    state[last - 2] = (float) Math.log1p(10 * problem.share(episode.size()));
    state[last - 3] = (float) Math.log1p(10 * problem.share(episode.budget() - episode.size()));
  }

  private void addColumns(List<Query> workload, float[] state) {
    double calls = workload.stream().mapToDouble(Query::calls).sum();
    for (Query query : workload) {
      for (int place = 0; place < singles.size(); place++) {
        if (query.namesAnyOf(singles.get(place))) {
          state[singles.size() + place] += GAIN / workload.size();
          state[2 * singles.size() + place] += GAIN * (float) (query.calls() / calls);
        }
      }
    }
  }

  private int[] places(Index index) {
    return index.columns().stream()
        .mapToInt(column -> requireNonNull(places.get(Index.on(index.table(), column))))
        .toArray();
  }
}
