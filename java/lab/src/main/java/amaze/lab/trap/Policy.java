package amaze.lab.trap;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.Perturbed;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ReferenceTreeCursor;
import amaze.drift.perturb.TokenEdit;
import amaze.lab.Torch;
import amaze.lab.Weights;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** A network that perturbs statements, token by token. */
record Policy(Architecture architecture, Vocabulary vocabulary, Weights weights)
    implements AutoCloseable {
  /** A perturbed statement, and how it came about. */
  record Rollout(Perturbed result, Trajectory trajectory) {}

  static Policy fresh(
      NDManager manager, Architecture architecture, Vocabulary vocabulary, Random random) {
    return new Policy(
        architecture, vocabulary, Network.fresh(manager, architecture, vocabulary.size(), random));
  }

  /** It samples with a source of chance, and without one takes what is most likely. */
  List<Rollout> perturb(
      List<ReferenceTree> trees, Constraint constraint, int epsilon, Optional<Random> chance) {
    List<ReferenceTreeCursor> walks =
        trees.stream().map(tree -> tree.walk(constraint, epsilon)).toList();
    List<Trajectory> paths =
        trees.stream().map(tree -> new Trajectory(vocabulary, tree, constraint, epsilon)).toList();
    List<Integer> rows = IntStream.range(0, trees.size()).boxed().toList();
    List<Optional<Random>> chances =
        rows.stream().map(any -> chance.map(random -> new Random(random.nextLong()))).toList();
    return weights.use(
        tensors -> {
          Network network = new Network(architecture, tensors, statements(paths), Optional.empty());
          while (!walks.stream().allMatch(ReferenceTreeCursor::isDone)) {
            List<Decision> steps =
                rows.stream()
                    .map(
                        i ->
                            walks.get(i).isDone()
                                ? Decision.IDLE
                                : paths.get(i).facing(walks.get(i)))
                    .toList();
            float[] odds =
                network.decode(steps.stream().map(List::of).toList()).exp().toFloatArray();
            for (int i : rows) {
              ReferenceTreeCursor walk = walks.get(i);
              if (!walk.isDone()) {
                int size = vocabulary.size();
                int word =
                    pick(
                        steps.get(i),
                        Arrays.copyOfRange(odds, i * size, (i + 1) * size),
                        chances.get(i));
                Optional<TokenEdit> change =
                    walk.changes().stream()
                        .filter(each -> vocabulary.number(each.word()) == word)
                        .findFirst();
                paths.get(i).add(steps.get(i), change);
                change.ifPresentOrElse(walk::take, walk::keep);
              }
            }
          }
          return rows.stream().map(i -> new Rollout(walks.get(i).result(), paths.get(i))).toList();
        });
  }

  /**
   * One step towards the trajectories with a positive weight, and away from the others: Equation 6
   * and, where every weight is 1, Equation 7. Gives the loss.
   *
   * @param restraint the weight in it of the divergence from the odds before any training
   */
  double learn(List<Trajectory> paths, List<Double> advantages, double restraint, Random random) {
    int longest = Math.max(1, paths.stream().mapToInt(Trajectory::length).max().orElseThrow());
    float[] credit = new float[paths.size() * longest * vocabulary.size()];
    float[] prior = new float[credit.length];
    for (int row = 0; row < paths.size(); row++) {
      for (int step = 0; step < paths.get(row).length(); step++) {
        int start = (row * longest + step) * vocabulary.size();
        credit[start + paths.get(row).chosen(step)] = (float) -advantages.get(row);
        paths.get(row).decision(step).mask().forEach((word, odds) -> prior[start + word] = odds);
      }
    }
    List<List<Decision>> steps =
        paths.stream()
            .map(path -> IntStream.range(0, longest).mapToObj(path::decision).toList())
            .toList();
    return weights.descend(
        tensors -> {
          NDArray logs =
              new Network(architecture, tensors, statements(paths), Optional.of(random))
                  .decode(steps);
          NDManager scope = logs.getManager();
          NDArray divergence = logs.exp().mul(logs.sub(scope.create(prior, logs.getShape()))).sum();
          NDArray sum =
              logs.mul(scope.create(credit, logs.getShape()))
                  .sum()
                  .add(Torch.times(divergence, restraint));
          return Torch.times(sum, 1.0 / paths.size());
        });
  }

  @Override
  public void close() {
    weights.close();
  }

  /** Keeping is one word and changing many, so the greedy choice is first between those two. */
  private static int pick(Decision step, float[] odds, Optional<Random> chance) {
    List<Integer> legal = List.copyOf(step.mask().keySet());
    if (chance.isEmpty()) {
      return odds[Vocabulary.KEEP] >= 0.5
          ? Vocabulary.KEEP
          : legal.stream()
              .filter(word -> word != Vocabulary.KEEP)
              .max(Comparator.comparingDouble(word -> odds[word]))
              .orElseThrow();
    }
    double left = chance.get().nextDouble();
    for (int word : legal) {
      left -= odds[word];
      if (left < 0) {
        return word;
      }
    }
    return legal.get(0);
  }

  private static List<int[]> statements(List<Trajectory> paths) {
    return paths.stream().map(Trajectory::statement).toList();
  }
}
