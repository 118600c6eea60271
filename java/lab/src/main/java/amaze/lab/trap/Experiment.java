package amaze.lab.trap;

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
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The trainings and tests on one database. The seeds share only the statements, the learned times
 * and the advisors' answers, so each can have a session of its own.
 *
 * @param evaluator of the first session
 * @param trainers gives that of a seed
 */
record Experiment(
    Target target,
    UtilityEvaluator evaluator,
    IntFunction<Trainer> trainers,
    List<String> tests,
    List<String> referees,
    ExperimentSizeOptions experimentSize,
    int sessions) {
  private static final String SWEPT = "extend";
  private static final List<Double> THETAS = List.of(0.0, 0.1, 0.2, 0.3, 0.4, 0.5);

  /** TRAP's figures against Extend at one value of one parameter. */
  record Point(String parameter, String value, IudrStatistics figures) {}

  /** The filters can be applied to its trials for each of its thetas. */
  private record Test(Method method, TestConditions conditions, List<Double> thetas) {
    Test(Method method, TestConditions conditions) {
      this(method, conditions, List.of(Utility.USUAL_THETA));
    }
  }

  static List<Cell> ablations() {
    return Stream.of(Method.TRAP, Method.NO_PRETRAINING, Method.NO_LEARNED_UTILITY)
        .map(method -> new Cell(SWEPT, Constraint.SHARED_TABLE, method))
        .toList();
  }

  Map<Cell, IudrStatistics> run(List<Cell> cells) {
    List<List<Trial>> trials =
        trials(
            cells.stream()
                .map(cell -> new Test(cell.method(), usual(cell.advisor(), cell.constraint())))
                .toList());
    return IntStream.range(0, cells.size())
        .boxed()
        .collect(Collectors.toMap(cells::get, i -> IudrStatistics.of(trials.get(i))));
  }

  /** With the generator that was trained at the usual values, for shared tables. */
  List<Point> sweep() {
    TestConditions usual = usual(SWEPT, Constraint.SHARED_TABLE);
    Map<List<String>, TestConditions> settings = new LinkedHashMap<>();
    List.of(1, 3, 5, 9)
        .forEach(edits -> settings.put(List.of("epsilon", "" + edits), usual.withEpsilon(edits)));
    List.of(1, 4, 8, 16)
        .forEach(size -> settings.put(List.of("statements", "" + size), usual.withSize(size)));
    List.of(5, 20, 50)
        .forEach(share -> settings.put(List.of("budget", share + "%"), usual.withBudget(share)));
    List<Test> all = new ArrayList<>(List.of(new Test(Method.TRAP, usual, THETAS)));
    settings.values().forEach(conditions -> all.add(new Test(Method.TRAP, conditions)));
    Iterator<List<Trial>> trials = trials(all).iterator();
    List<Trial> ofThetas = trials.next();
    List<Point> points = new ArrayList<>();
    THETAS.forEach(
        theta ->
            points.add(new Point("theta", theta.toString(), IudrStatistics.of(ofThetas, theta))));
    settings
        .keySet()
        .forEach(
            name ->
                points.add(new Point(name.get(0), name.get(1), IudrStatistics.of(trials.next()))));
    return points;
  }

  private TestConditions usual(String advisor, Constraint constraint) {
    return TestConditions.usual(advisor, constraint, experimentSize);
  }

  /** For each test, those of all seeds. */
  private List<List<Trial>> trials(List<Test> all) {
    Queue<Integer> open =
        new ConcurrentLinkedQueue<>(
            IntStream.rangeClosed(1, experimentSize.seeds()).boxed().toList());
    Map<Integer, List<List<Trial>>> bySeed = new ConcurrentSkipListMap<>();
    AdvisorSession.Work<Boolean> drain =
        session -> {
          UtilityEvaluator own = evaluator.in(session);
          try {
            for (Integer seed = open.poll(); seed != null; seed = open.poll()) {
              bySeed.put(seed, trials(all, seed, own));
            }
            return true;
          } finally {
            // After a failure the other sessions take nothing more either.
            open.clear();
          }
        };
    List<Callable<Boolean>> workers = new ArrayList<>(List.of(() -> drain.at(evaluator.session())));
    while (workers.size() < Math.min(sessions, experimentSize.seeds())) {
      workers.add(() -> AdvisorSession.at(target, drain));
    }
    runTogether(workers);
    return IntStream.range(0, all.size())
        .mapToObj(i -> bySeed.values().stream().flatMap(each -> each.get(i).stream()).toList())
        .toList();
  }

  private List<List<Trial>> trials(List<Test> all, int seed, UtilityEvaluator own)
      throws IOException {
    Trainer trainer = trainers.apply(seed);
    Tester tester = new Tester(own, tests, referees, experimentSize, seed);
    List<List<Trial>> found = new ArrayList<>();
    for (Test test : all) {
      TestConditions conditions = test.conditions();
      Optional<Policy> policy =
          test.method() == Method.RANDOM
              ? Optional.empty()
              : Optional.of(
                  trainer.specialise(
                      test.method(), usual(conditions.advisor(), conditions.constraint()), own));
      List<Trial> trials =
          tester.test(
              conditions, policy, Collections.min(test.thetas()), Collections.max(test.thetas()));
      policy.ifPresent(Policy::close);
      found.add(trials);
      Log.say(
          "Seed %d: tested %s, %s, %s (%d of %d)",
          seed,
          conditions.advisor(),
          conditions.constraint().label(),
          test.method().label(),
          found.size(),
          all.size());
    }
    return found;
  }

  private static void runTogether(List<Callable<Boolean>> workers) {
    ExecutorService threads = Executors.newFixedThreadPool(workers.size());
    try {
      for (Future<Boolean> thread : threads.invokeAll(workers)) {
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
}
