package amaze.lab.learned;

import amaze.advisor.TuningProblem;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Environment;
import amaze.baseline.Episode;
import amaze.baseline.Query;
import amaze.baseline.SizeSource;
import amaze.lab.Corpus;
import amaze.spi.AmazeException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Statements from which workloads are drawn.
 *
 * @param most statements in one workload, and three times the fewest
 */
record TrainingStatements(
    TrainingProblem trainingProblem, Environment environment, List<Query> queries, int most) {
  private static final int MOST_CALLS = 10;
  private static final double LEAST_BUDGET = 0.01;
  private static final double MOST_BUDGET = 0.55;

  static TrainingStatements of(TuningProblem problem, SizeSource sizes, int most) {
    Environment environment = new Environment(problem, sizes, BaselineAdvisor.USUAL_WIDTH);
    if (environment.queries().isEmpty()) {
      throw AmazeException.invalid(
          "none of the statements can be planned", "Name the database that they are for.");
    }
    return new TrainingStatements(
        new TrainingProblem(problem), environment, environment.queries(), most);
  }

  /** One of so many parts that share no statement, or all where there are too few. */
  TrainingStatements part(int number, int parts) {
    List<Query> some =
        queries.subList(number * queries.size() / parts, (number + 1) * queries.size() / parts);
    return some.isEmpty() ? this : new TrainingStatements(trainingProblem, environment, some, most);
  }

  /** In half of them all statements have their own calls, and in the others drawn multiples. */
  List<Query> workload(Random random) {
    int largest = Math.min(most, queries.size());
    int factor = random.nextBoolean() ? 1 : MOST_CALLS;
    return Corpus.workload(queries, Math.max(1, largest / 3), largest, random).stream()
        .map(query -> query.withCalls(query.calls() * (1 + random.nextInt(factor))))
        .toList();
  }

  /** Small ones are drawn more often, since each move counts for more there. */
  private static double budget(Random random) {
    return LEAST_BUDGET + (MOST_BUDGET - LEAST_BUDGET) * Math.pow(random.nextDouble(), 2);
  }

  List<Episode> starts(int count, Random random) {
    return Stream.generate(
            () -> environment.start(workload(random), trainingProblem.bytes(budget(random))))
        .limit(count)
        .toList();
  }
}
