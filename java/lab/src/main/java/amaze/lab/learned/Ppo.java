package amaze.lab.learned;

import ai.djl.ndarray.NDArray;
import amaze.lab.Torch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;

/**
 * Schulman et al., "Proximal Policy Optimization Algorithms" (2017), with masked moves. The
 * constants are those of Stable Baselines, which SWIRL uses. It departs in learning from 64 whole
 * episodes at a time in place of 64 steps, at a falling rate, with five times the reward for
 * entropy, and in not clipping values.
 */
final class Ppo implements Learner {
  private static final int EPOCHS = 4;
  private static final int MINIBATCHES = 4;
  private static final double LAMBDA = 0.95;
  private static final float CLIP = 0.2f;
  private static final float ENTROPY = 0.05f;
  private static final double LONGEST_GRADIENT = 0.5;
  private static final float VALUE = 0.5f;
  private static final float MASKED = -1e9f;

  private final Networks networks;

  Ppo(Networks networks) {
    this.networks = networks;
  }

  @Override
  public int explore(float[] scores, BitSet legal, double progress, Random random) {
    return ActionSamplers.drawn(scores, legal, random);
  }

  @Override
  public void learn(List<List<Transition>> episodes, double progress, Random random) {
    learnGuided(episodes, any -> new float[networks.moves()], random);
  }

  /**
   * The same, while the policy is drawn towards another.
   *
   * @param guide gives that policy's chances at a transition, times the weight that they should
   *     have
   */
  void learnGuided(
      List<List<Transition>> episodes, Function<Transition, float[]> guide, Random random) {
    List<Transition> transitions = episodes.stream().flatMap(List::stream).toList();
    List<float[]> scores = networks.scores(Transition.states(transitions));
    float[] values = networks.values(Transition.states(transitions));
    double[] advantages = advantages(episodes, values);
    double mean = Arrays.stream(advantages).average().orElseThrow();
    double spread =
        1e-8
            + Math.sqrt(
                Arrays.stream(advantages)
                    .map(each -> Math.pow(each - mean, 2))
                    .average()
                    .orElseThrow());
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < transitions.size(); i++) {
      Transition transition = transitions.get(i);
      samples.add(
          new Sample(
              transition,
              Math.log(
                  Math.max(
                      1e-30,
                      ActionSamplers.chances(scores.get(i), transition.legal())[
                          transition.move()])),
              (advantages[i] - mean) / spread,
              advantages[i] + values[i]));
    }
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      Collections.shuffle(samples, random);
      int size = (samples.size() + MINIBATCHES - 1) / MINIBATCHES;
      for (int from = 0; from < samples.size(); from += size) {
        List<Sample> batch = samples.subList(from, Math.min(samples.size(), from + size));
        networks.weights().descend(LONGEST_GRADIENT, tensors -> loss(tensors, batch, guide));
      }
    }
  }

  /**
   * Generalised advantage estimation. The values are those of all episodes' transitions, in a row.
   */
  static double[] advantages(List<List<Transition>> episodes, float[] values) {
    double[] advantages = new double[values.length];
    int start = 0;
    for (List<Transition> episode : episodes) {
      double later = 0;
      for (int i = episode.size() - 1; i >= 0; i--) {
        later = episode.get(i).reward() + RlAdvisorSpec.GAMMA * later;
        advantages[start + i] = later - values[start + i];
        later = values[start + i] + LAMBDA * advantages[start + i];
      }
      start += episode.size();
    }
    return advantages;
  }

  private NDArray loss(
      Map<String, NDArray> tensors, List<Sample> batch, Function<Transition, float[]> guide) {
    List<Transition> transitions = batch.stream().map(Sample::transition).toList();
    int moves = networks.moves();
    NDArray scores = Networks.ACTOR.apply(tensors, Transition.states(transitions));
    NDArray logs =
        scores
            .add(
                Perceptron.matrix(
                    scores,
                    transitions,
                    transition -> ActionSamplers.row(moves, transition.legal(), 0, MASKED)))
            .logSoftmax(1);
    NDArray ratio =
        logs.mul(
                Perceptron.matrix(
                    scores,
                    transitions,
                    transition -> ActionSamplers.only(moves, transition.move())))
            .sum(new int[] {1}, true)
            .sub(Perceptron.column(scores, batch, Sample::logChance))
            .exp();
    NDArray advantage = Perceptron.column(scores, batch, Sample::advantage);
    NDArray gain = ratio.mul(advantage).minimum(ratio.clip(1 - CLIP, 1 + CLIP).mul(advantage));
    NDArray error =
        Networks.CRITIC
            .apply(tensors, Transition.states(transitions))
            .sub(Perceptron.column(scores, batch, Sample::value));
    NDArray pulls =
        Torch.times(logs.exp(), ENTROPY).sub(Perceptron.matrix(scores, transitions, guide));
    return Torch.times(error.square(), VALUE)
        .sub(gain)
        .add(logs.mul(pulls).sum(new int[] {1}, true))
        .mean();
  }

  private record Sample(Transition transition, double logChance, double advantage, double value) {}
}
