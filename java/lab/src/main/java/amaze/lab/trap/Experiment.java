package amaze.lab.trap;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import amaze.bench.Log;
import amaze.bench.Target;
import amaze.drift.Utility;
import amaze.drift.perturb.Constraint;
import amaze.lab.AdvisorSession;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The trainings and tests on one database, shared out between two sessions. */
final class Experiment {
  private static final int SESSIONS = 2;
  private static final String SWEPT = "extend";
  private static final List<Double> THETAS = List.of(0.0, 0.1, 0.2, 0.3, 0.4, 0.5);

  /** Work for whichever session is free. */
  private interface Task {
    void run(UtilityEvaluator evaluator) throws IOException;
  }

  /** TRAP's figures against Extend at one value of one parameter. */
  record Point(String parameter, String value, IudrStatistics figures) {}

  private final Target target;
  private final AdviceCache adviceCache;
  private final LearnedTimeModel model;
  private final Trainer trainer;
  private final Policy pretrained;
  private final List<String> tests;
  private final List<String> referees;

  Experiment(
      Target target,
      UtilityEvaluator evaluator,
      Trainer trainer,
      Policy pretrained,
      List<String> tests,
      List<String> referees) {
    this.target = target;
    this.adviceCache = evaluator.adviceCache();
    this.model = evaluator.model();
    this.trainer = trainer;
    this.pretrained = pretrained;
    this.tests = tests;
    this.referees = referees;
  }

  static List<Cell> ablations() {
    return Stream.of(Method.TRAP, Method.NO_PRETRAINING, Method.NO_LEARNED_UTILITY)
        .map(method -> new Cell(SWEPT, Constraint.SHARED_TABLE, method))
        .toList();
  }

  Map<Cell, IudrStatistics> run(List<Cell> cells) {
    Map<Cell, IudrStatistics> found = new ConcurrentHashMap<>();

    // The warm-ups come first, since several cells go on from each. Random needs none, and fills
    // the wait.
    List<Task> first = new ArrayList<>();
    cells.stream()
        .filter(cell -> cell.method() != Method.RANDOM)
        // One warm-up includes the other, and two sessions must not write the same checkpoint.
        .filter(
            cell ->
                cell.constraint() != Constraint.VALUE_ONLY
                    || !cells.contains(
                        new Cell(cell.advisor(), Constraint.COLUMN_CONSISTENT, cell.method())))
        .map(cell -> Map.entry(cell.method(), cell.constraint()))
        .distinct()
        .forEach(
            pair ->
                first.add(
                    evaluator ->
                        trainer
                            .warmUp(pair.getKey(), pair.getValue(), pretrained, evaluator)
                            .close()));
    List<Task> tasks = new ArrayList<>();
    for (Cell cell : cells) {
      (cell.method() == Method.RANDOM ? first : tasks)
          .add(
              evaluator -> {
                TestConditions usual =
                    TestConditions.usual(
                        cell.advisor(), cell.constraint(), trainer.experimentSize());
                IudrStatistics stats = figures(cell.method(), usual, evaluator);
                found.put(cell, stats);
                Log.say(
                    "%s, %s, %s: IUDR %s, utility %.2f to %.2f (%d of %d done)",
                    cell.advisor(),
                    cell.constraint().label(),
                    cell.method().label(),
                    stats.withSpread(),
                    stats.before(),
                    stats.after(),
                    found.size(),
                    cells.size());
              });
    }
    share(first);
    share(tasks);
    return found;
  }

  /** With the generator that was trained at the usual values, for shared tables. */
  List<Point> sweep() {
    TestConditions usual =
        TestConditions.usual(SWEPT, Constraint.SHARED_TABLE, trainer.experimentSize());
    Map<List<String>, TestConditions> settings = new LinkedHashMap<>();
    List.of(1, 3, 5, 9)
        .forEach(edits -> settings.put(List.of("epsilon", "" + edits), usual.withEpsilon(edits)));
    List.of(1, 4, 8, 16)
        .forEach(size -> settings.put(List.of("statements", "" + size), usual.withSize(size)));
    List.of(5, 20, 50)
        .forEach(share -> settings.put(List.of("budget", share + "%"), usual.withBudget(share)));
    List<Point> points = new ArrayList<>();
    share(
        List.of(
            evaluator -> {
              List<Trial> trials =
                  test(Method.TRAP, usual, evaluator, THETAS.get(0), Collections.max(THETAS));
              THETAS.forEach(
                  theta ->
                      points.add(
                          new Point("theta", theta.toString(), IudrStatistics.of(trials, theta))));
            }));
    Map<List<String>, IudrStatistics> found = new ConcurrentHashMap<>();
    List<Task> tasks = new ArrayList<>();
    settings.forEach(
        (name, conditions) ->
            tasks.add(
                evaluator -> {
                  found.put(name, figures(Method.TRAP, conditions, evaluator));
                  Log.say("Swept %s", String.join(" ", name));
                }));
    share(tasks);
    settings
        .keySet()
        .forEach(
            name ->
                points.add(new Point(name.get(0), name.get(1), requireNonNull(found.get(name)))));
    return points;
  }

  /** amaze's IUDR under TRAP, had it given the best advice of any advisor after each drift. */
  double bestOfAll() {
    Map<Constraint, Double> found = new ConcurrentHashMap<>();
    List<Task> tasks = new ArrayList<>();
    for (Constraint constraint : Constraint.values()) {
      TestConditions usual =
          TestConditions.usual(AdvisorRegistry.AMAZE, constraint, trainer.experimentSize());
      tasks.add(
          evaluator ->
              found.put(
                  constraint,
                  IudrStatistics.mean(
                      test(Method.TRAP, usual, evaluator, Utility.USUAL_THETA, 1),
                      trial ->
                          trial
                              .worst(Utility.USUAL_THETA)
                              .map(worst -> 1 - worst.best() / trial.utility())
                              .orElse(Double.NaN))));
    }
    share(tasks);
    return IudrStatistics.mean(List.copyOf(new TreeMap<>(found).values()), iudr -> iudr);
  }

  private IudrStatistics figures(
      Method method, TestConditions conditions, UtilityEvaluator evaluator) throws IOException {
    return IudrStatistics.of(
        test(method, conditions, evaluator, Utility.USUAL_THETA, Utility.USUAL_THETA));
  }

  private List<Trial> test(
      Method method,
      TestConditions conditions,
      UtilityEvaluator evaluator,
      double leastTheta,
      double mostTheta)
      throws IOException {
    Tester tester = new Tester(evaluator, tests, referees, trainer.experimentSize());
    if (method == Method.RANDOM) {
      return tester.test(conditions, Optional.empty(), leastTheta, mostTheta);
    }
    TestConditions usual =
        TestConditions.usual(
            conditions.advisor(), conditions.constraint(), trainer.experimentSize());
    try (Policy policy = trainer.specialise(method, usual, pretrained, evaluator)) {
      return tester.test(conditions, Optional.of(policy), leastTheta, mostTheta);
    }
  }

  private void share(List<Task> tasks) {
    ConcurrentLinkedQueue<Task> open = new ConcurrentLinkedQueue<>(tasks);
    ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
    Callable<Boolean> drain = () -> AdvisorSession.at(target, session -> drain(open, session));
    try {
      for (Future<Boolean> thread : threads.invokeAll(Collections.nCopies(SESSIONS, drain))) {
        thread.get();
      }
    } catch (ExecutionException failure) {
      throw AmazeException.from(requireNonNullElse(failure.getCause(), failure));
    } catch (InterruptedException interrupted) {
      throw AmazeException.stopped();
    } finally {
      threads.shutdown();
    }
  }

  private boolean drain(ConcurrentLinkedQueue<Task> open, AdvisorSession session)
      throws IOException {
    try {
      for (Task task = open.poll(); task != null; task = open.poll()) {
        task.run(new UtilityEvaluator(session, adviceCache, model));
      }
      return true;
    } finally {
      // After a failure the other session takes nothing more either.
      open.clear();
    }
  }
}
