package amaze.lab.learned;

import amaze.baseline.Episode;
import amaze.baseline.Query;
import amaze.catalog.Column;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lan, Bao and Peng, "An Index Advisor Using Deep Reinforcement Learning" (CIKM 2020). Five rules
 * make candidates from the roles that columns have in a statement, and Q-learning finds which of
 * them lowers the cost most.
 *
 * <p>Departures, beside those of {@link QLearning}:
 *
 * <ul>
 *   <li>The paper trains anew for each workload, whose state is its frequencies. To advise on
 *       others this has SWIRL's state, as in the version of TRAP's authors.
 *   <li>An index has up to two columns, and replaces its prefix.
 *   <li>It moves until nothing fits the budget or max_indexes. The paper limits one of the two.
 * </ul>
 */
final class Dqn implements RlAdvisorSpec {
  /** A step saves a few hundredths, and a network learns best near 1. */
  private static final double SCALE = 10;

  @Override
  public String name() {
    return "dqn";
  }

  @Override
  public Predicate<Index> relevant(List<Query> workload, TrainingProblem problem) {
    Set<Index> candidates =
        workload.stream()
            .flatMap(query -> problem.statement(query).accesses().stream())
            .flatMap(Dqn::candidates)
            .collect(Collectors.toSet());
    return candidates::contains;
  }

  @Override
  public double reward(Episode before, Episode after, TrainingProblem problem) {
    return SCALE * (after.saving() - before.saving());
  }

  @Override
  public Learner learner(Networks networks) {
    return new QLearning(networks);
  }

  /** The rules, as far as two columns go. */
  static Stream<Index> candidates(TableAccess access) {
    List<Column> exact = access.columns(ColumnUse.Purpose.JOIN, ColumnUse.Purpose.EQUALITY);
    List<Column> searched =
        access.columns(ColumnUse.Purpose.JOIN, ColumnUse.Purpose.EQUALITY, ColumnUse.Purpose.RANGE);
    List<Column> ordered = access.columns(ColumnUse.Purpose.SORT, ColumnUse.Purpose.GROUP);
    // A key that holds all which is read of the table.
    List<Column> read = access.read().size() <= 2 ? List.copyOf(access.read()) : List.of();
    return Stream.of(
            Stream.concat(searched.stream(), ordered.stream()).map(List::of),
            pairs(ordered, ordered),
            pairs(exact, searched),
            pairs(searched, read))
        .flatMap(keys -> keys)
        .map(key -> Index.on(access.table(), key.toArray(Column[]::new)));
  }

  private static Stream<List<Column>> pairs(List<Column> firsts, List<Column> seconds) {
    return firsts.stream()
        .flatMap(
            first ->
                seconds.stream()
                    .filter(second -> !second.equals(first))
                    .map(second -> List.of(first, second)));
  }
}
