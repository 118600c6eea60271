package amaze.lab.learned;

import amaze.bench.Digest;
import amaze.bench.Log;
import amaze.spi.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** The training of one policy, with a checkpoint at each point of its learning curve. */
record PolicyTrainingRun(
    AdvisorTrainer trainer, String name, TrainingStatements trainingSet, int episodes) {
  private static final int EPISODES_IN_A_ROUND = 64;
  private static final int POINTS = 20;
  private static final int VALIDATION_EPISODES = 96;

  /** Adam's rate falls from this to 0, so that a training of minutes can settle. */
  private static final double FIRST_RATE = 0.001;

  /** Its name holds all that the training depends on, so no other goes on from it. */
  Path checkpoint() {
    TrainingProblem problem = trainingSet.trainingProblem();
    String key =
        Digest.of(
            trainer.seed(),
            trainer.sizes(),
            episodes,
            trainingSet.most(),
            trainingSet.queries().stream()
                .map(query -> problem.statement(query).sql() + query.calls() + " " + query.today())
                .toList());
    return trainer.folder().resolve(name + "-" + key.substring(0, 8) + ".checkpoint");
  }

  Model run(Model blank, VectorizedEnvironment environment, Function<Networks, Learner> learners)
      throws IOException {
    Path checkpoint = checkpoint();
    Model model = Files.exists(checkpoint) ? Model.read(checkpoint) : blank;
    try (Networks networks = trainer.untrained(environment);
        Learner learner = learners.apply(networks)) {
      if (model.curve().isEmpty()) {
        model = reach(model, environment, networks, new Model.Point(0, 0, 0, 0, 0));
        model.write(checkpoint);
      } else {
        networks.weights().decode(Base64.getDecoder().decode(model.latest()));
      }
      int rounds = (episodes + EPISODES_IN_A_ROUND - 1) / EPISODES_IN_A_ROUND;
      for (int done = last(model).games() / EPISODES_IN_A_ROUND; done < rounds; ) {
        Deadline clock = Deadline.after(Duration.ZERO);
        DoubleSummaryStatistics savings = new DoubleSummaryStatistics();
        long moves = last(model).moves();
        for (int end = Math.min(rounds, done + (rounds + POINTS - 1) / POINTS);
            done < end;
            done++) {
          for (VectorizedEnvironment.Rollout rollout :
              round(environment, networks, learner, done, rounds)) {
            savings.accept(rollout.end().saving());
            moves += rollout.transitions().size();
          }
        }
        double seconds = model.seconds() + clock.elapsed().toMillis() / 1e3;
        model =
            reach(
                model,
                environment,
                networks,
                new Model.Point(
                    done * EPISODES_IN_A_ROUND, moves, seconds, savings.getAverage(), 0));
        model.write(checkpoint);
        Log.say(
            "%s: %d of %d games, %d moves, saves %.1f%% in training and %.1f%% in validation, %.0f s",
            name,
            last(model).games(),
            rounds * EPISODES_IN_A_ROUND,
            moves,
            100 * savings.getAverage(),
            100 * last(model).validation(),
            model.seconds());
      }
      return model;
    }
  }

  private List<VectorizedEnvironment.Rollout> round(
      VectorizedEnvironment environment,
      Networks networks,
      Learner learner,
      int number,
      int rounds) {
    Random random = trainer.random("round", number);
    double progress = (double) number / rounds;
    networks.weights().learnAt(FIRST_RATE * (1 - progress));
    List<VectorizedEnvironment.Rollout> rollouts =
        environment.rollout(
            trainingSet.starts(EPISODES_IN_A_ROUND, random),
            networks,
            (scores, legal) -> learner.explore(scores, legal, progress, random),
            true);
    if (rollouts.stream().anyMatch(rollout -> !rollout.transitions().isEmpty())) {
      learner.learn(
          rollouts.stream().map(VectorizedEnvironment.Rollout::transitions).toList(),
          progress,
          random);
    }
    return rollouts;
  }

  /** Validates the networks, and adds the point. They are the best if they beat all before them. */
  private Model reach(
      Model model, VectorizedEnvironment environment, Networks networks, Model.Point point) {
    Deadline clock = Deadline.after(Duration.ZERO);
    double saving =
        environment
            .rollout(
                trainingSet.starts(VALIDATION_EPISODES, trainer.random("validation")),
                networks,
                ActionSamplers::best,
                true)
            .stream()
            .mapToDouble(rollout -> rollout.end().saving())
            .average()
            .orElseThrow();
    double seconds = point.seconds() + clock.elapsed().toMillis() / 1e3;
    boolean best = model.curve().stream().allMatch(earlier -> earlier.validation() < saving);
    List<Model.Point> curve = new ArrayList<>(model.curve());
    curve.add(new Model.Point(point.games(), point.moves(), seconds, point.training(), saving));
    Base64.Encoder text = Base64.getEncoder();
    return model.at(
        seconds,
        curve,
        best ? text.encodeToString(networks.weights().encode(false)) : model.best(),
        text.encodeToString(networks.weights().encode(true)));
  }

  private static Model.Point last(Model model) {
    return model.curve().get(model.curve().size() - 1);
  }
}
