package amaze.lab.learned;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import amaze.lab.Weights;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * BALANCE's policy transfer. A small network learns what each source is worth in a state, from the
 * steps at which that source would have made the same move. PPO is drawn towards the best source,
 * by a weight that fades as it learns.
 *
 * <p>It departs in choosing a source anew at each step, where the original also learns when to
 * leave one. The small network is not part of a checkpoint, and is learned again after one.
 */
final class Transfer implements Learner {
  private static final Perceptron OPTIONS = new Perceptron("options ", 1, 32);
  private static final int UPDATES = 4;
  private static final double EXPLORATION = 0.1;
  private static final double WEIGHT = 0.5;

  /** The share of the training by which the weight has halved. */
  private static final double HALVED_BY = 0.1;

  private final Ppo ppo;
  private final List<Networks> sources;
  private final Weights options;

  Transfer(Networks networks, List<Networks> sources, NDManager manager, Random random) {
    ppo = new Ppo(networks);
    this.sources = sources;
    options = new Weights(manager);
    OPTIONS.addTo(options, networks.inputs(), sources.size(), random);
  }

  @Override
  public int explore(float[] scores, BitSet legal, double progress, Random random) {
    return ppo.explore(scores, legal, progress, random);
  }

  @Override
  public void learn(List<List<Transition>> episodes, double progress, Random random) {
    List<Transition> transitions = episodes.stream().flatMap(List::stream).toList();
    List<List<float[]>> advice =
        sources.stream().map(source -> source.scores(Transition.states(transitions))).toList();
    learnOptions(episodes, advice);
    List<float[]> worths =
        options.use(
            tensors -> Perceptron.rows(OPTIONS.apply(tensors, Transition.states(transitions))));
    BitSet all = new BitSet();
    all.set(0, sources.size());
    float weight = (float) (WEIGHT * (1 + Math.tanh(3 - 3 * progress / HALVED_BY)) / 2);
    IdentityHashMap<Transition, float[]> guide = new IdentityHashMap<>();
    for (int i = 0; i < transitions.size(); i++) {
      int source =
          random.nextDouble() < EXPLORATION
              ? ActionSamplers.any(all, random)
              : ActionSamplers.best(worths.get(i), all);
      float[] chances =
          ActionSamplers.chances(advice.get(source).get(i), transitions.get(i).legal());
      transitions.get(i).legal().stream().forEach(move -> chances[move] *= weight);
      guide.put(transitions.get(i), chances);
    }
    ppo.learnGuided(episodes, transition -> requireNonNull(guide.get(transition)), random);
  }

  @Override
  public void close() {
    options.close();
    sources.forEach(Networks::close);
  }

  private void learnOptions(List<List<Transition>> episodes, List<List<float[]>> advice) {
    List<Transition> transitions = episodes.stream().flatMap(List::stream).toList();
    // Against values of 0, an advantage is the discounted return.
    double[] returns = Ppo.advantages(episodes, new float[transitions.size()]);
    List<Integer> places = IntStream.range(0, transitions.size()).boxed().toList();
    Function<Integer, float[]> agreeing =
        place -> {
          Transition transition = transitions.get(place);
          float[] row = new float[sources.size()];
          for (int source = 0; source < row.length; source++) {
            row[source] =
                ActionSamplers.best(advice.get(source).get(place), transition.legal())
                        == transition.move()
                    ? 1
                    : 0;
          }
          return row;
        };
    for (int i = 0; i < UPDATES; i++) {
      options.descend(
          tensors -> {
            NDArray worths = OPTIONS.apply(tensors, Transition.states(transitions));
            return worths
                .sub(Perceptron.column(worths, places, place -> returns[place]))
                .square()
                .mul(Perceptron.matrix(worths, places, agreeing))
                .mean();
          });
    }
  }
}
