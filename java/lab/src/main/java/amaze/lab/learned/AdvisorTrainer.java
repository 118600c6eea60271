package amaze.lab.learned;

import ai.djl.ndarray.NDManager;
import amaze.baseline.Episode;
import amaze.baseline.SizeSource;
import amaze.lab.SeededRandom;
import amaze.spi.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Trains advisors. Work is counted in episodes, and each round is seeded by its number, so that the
 * same seed gives the same model however fast the machine is.
 *
 * @param folder takes the models, their curves and the checkpoints
 */
record AdvisorTrainer(
    TrainingStatements trainingSet,
    SizeSource sizes,
    NDManager manager,
    Path folder,
    long seed,
    int episodes) {
  private static final int EPISODES_FOR_EMBEDDINGS = 128;

  /** The share of the episodes that goes to an advisor's sources, if it has any. */
  private static final double FOR_SOURCES = 0.3;

  /** Goes on from the checkpoints of the same training, and deletes them at its end. */
  Model train(AdvisorVariant variant) throws IOException {
    Deadline clock = Deadline.after(Duration.ZERO);
    Model blank = blank(variant);
    double seconds = clock.elapsed().toMillis() / 1e3;
    VectorizedEnvironment environment = blank.environment(trainingSet.trainingProblem());
    int count = variant.spec().sources();
    int each = count == 0 ? 0 : (int) (FOR_SOURCES * episodes / count);
    List<PolicyTrainingRun> policyRuns = new ArrayList<>();
    List<Networks> sources = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      policyRuns.add(
          new PolicyTrainingRun(
              this, variant.name() + "-source-" + (i + 1), trainingSet.part(i, count), each));
      Model source = policyRuns.get(i).run(blank, environment, variant.spec()::learner);
      sources.add(source.networks(environment, manager));
      seconds += source.seconds();
    }
    policyRuns.add(
        new PolicyTrainingRun(this, variant.name(), trainingSet, episodes - count * each));
    Model last =
        policyRuns
            .get(count)
            .run(
                blank,
                environment,
                networks ->
                    count == 0
                        ? variant.spec().learner(networks)
                        : new Transfer(networks, sources, manager, random("options")));
    Model model = last.at(seconds + last.seconds(), last.curve(), last.best(), "");
    model.write(Model.file(folder, variant.name()));
    Files.writeString(
        folder.resolve(variant.name() + ".svg"), Curve.of(variant.name(), model.curve()));
    for (PolicyTrainingRun policyRun : policyRuns) {
      Files.delete(policyRun.checkpoint());
    }
    return model;
  }

  Random random(Object... purpose) {
    return SeededRandom.seeded(seed, purpose);
  }

  /** The networks as they are before any training. */
  Networks untrained(VectorizedEnvironment environment) {
    return environment.networks(manager, random("networks"));
  }

  private Model blank(AdvisorVariant variant) {
    Model coarse = Model.blank(variant.name(), sizes, trainingSet.queries());
    return variant.seesPlans()
        ? coarse.with(
            variant
                .spec()
                .operatorEmbeddings(
                    plans(coarse.environment(trainingSet.trainingProblem())),
                    manager,
                    random("lexicon")))
        : coarse;
  }

  /** Each statement's plan of today, and those that it has at the end of random episodes. */
  private List<List<String>> plans(VectorizedEnvironment environment) {
    Random random = random("plans");
    TrainingProblem problem = trainingSet.trainingProblem();
    List<List<String>> plans = new ArrayList<>();
    trainingSet.queries().forEach(query -> plans.add(problem.words(query, Set.of())));
    try (Networks networks = untrained(environment)) {
      for (VectorizedEnvironment.Rollout rollout :
          environment.rollout(
              trainingSet.starts(EPISODES_FOR_EMBEDDINGS, random),
              networks,
              (any, legal) -> ActionSamplers.any(legal, random),
              true)) {
        Episode end = rollout.end();
        for (int place = 0; place < end.queries().size(); place++) {
          plans.add(problem.words(end.queries().get(place), end.used(place)));
        }
      }
    }
    return plans;
  }
}
