package amaze.measure;

import amaze.advisor.TuningProblem;
import amaze.apply.RollbackTransaction;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds indexes, times statements under them, and tells the what-if planner what it has found. */
final class SetTimer {
  static final String OUT_OF_TIME = "the time limit was reached";

  /** A difference below this share of the workload's time is not worth another execution. */
  private static final double NEGLIGIBLE = 0.005;

  /** The built indexes may take so many times the budget, or as much as the workload's tables. */
  private static final double MOST_BUDGETS = 3;

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final TimedWorkload workload;
  private final RollbackTransaction transaction;
  private final Deadline deadline;
  private final Bytes room;

  /** Why each of these indexes cannot be built here. Their plans keep their predictions. */
  private final Map<Index, String> obstacles = new HashMap<>();

  private final Map<Index, String> invalid = new HashMap<>();
  private double builtRows = 1e5;
  private double buildMilliseconds = 100;

  SetTimer(TuningProblem problem, TimedWorkload workload) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.workload = workload;
    this.transaction = workload.transaction();
    this.deadline = workload.deadline();
    long pages =
        problem.workload().tables().stream().mapToLong(table -> table.storage().pages()).sum();
    this.room =
        Collections.max(
            List.of(
                problem.limits().budget().times(MOST_BUDGETS),
                new Bytes(pages * problem.server().session().blockSize())));
  }

  /** Why an index cannot be measured, if that is known. */
  Optional<String> obstacle(Index index) {
    if (!problem.server().session().actsFor(index.table().owner())) {
      return Optional.of("its table is another role's");
    }
    List<PlannedStatement> readers = whatIf.readers(index.table());
    return readers.stream().anyMatch(workload.classes()::containsKey)
        ? Optional.ofNullable(obstacles.get(index))
        : readers.stream().flatMap(each -> workload.obstacle(each).stream()).findFirst();
  }

  boolean canBuild(Index index) {
    return !invalid.containsKey(index) && obstacle(index).isEmpty();
  }

  /** The indexes whose build fails on the table's rows, each with its error. */
  Map<Index, String> invalid() {
    return Collections.unmodifiableMap(invalid);
  }

  /** The expected milliseconds for those that are not built yet. */
  double timeToBuild(Collection<Index> indexes) {
    return missing(indexes).stream().mapToDouble(index -> index.table().storage().rows()).sum()
        * buildMilliseconds
        / builtRows;
  }

  /** From then on their sizes are the real ones. */
  void build(Collection<Index> indexes) {
    if (problem.size(transaction.built()).plus(problem.size(missing(indexes))).exceeds(room)) {
      transaction.startAgain();
    }
    for (Index index : missing(indexes)) {
      if (!deadline.passed()) {
        build(index);
      }
    }
  }

  /** Times every statement under a set that has been built, the longest first. */
  TimedSet time(List<Index> set) {
    List<Index> built = set.stream().filter(transaction.built()::contains).toList();
    List<Index> unbuilt = set.stream().filter(index -> !built.contains(index)).toList();
    List<TimedClass> runnable =
        problem.workload().planned().stream()
            .filter(each -> unbuilt.stream().noneMatch(whatIf.seen().likely(each, set)::uses))
            .flatMap(each -> Stream.ofNullable(workload.classes().get(each)))
            .toList();
    double negligible = NEGLIGIBLE * problem.workload().milliseconds();
    Map<TimedClass, TimedClass.Plans> plans = new LinkedHashMap<>();
    boolean whole = missing(set).isEmpty();
    for (TimedClass each : runnable) {
      problem.events().progress("measuring", plans.size(), runnable.size());
      attempt(each, built, its -> each.settle(its, negligible, deadline))
          .ifPresent(its -> plans.put(each, its));
      whole &=
          plans.containsKey(each)
              ? each.isSettled(plans.get(each), negligible)
              : !deadline.passed();
    }
    transaction.restore();
    TimedSet timed = new TimedSet(set, plans, whole);
    timed.report(whatIf);
    return timed;
  }

  /** Afterwards a statement also counts as regressed if other values of it get a slow plan. */
  void tryOtherValues(TimedSet timed) {
    timed
        .plans()
        .forEach(
            (each, plans) ->
                attempt(each, plans.indexes(), its -> each.tryOtherValues(its, deadline)));
    transaction.restore();
    timed.report(whatIf);
  }

  /**
   * Times two sets against each other, where their plans differ by more than these milliseconds.
   */
  void rank(TimedSet one, TimedSet other, double negligible) {
    for (TimedClass each : one.plans().keySet()) {
      TimedClass.Plans theirs = other.plans().get(each);
      if (theirs != null && transaction.built().containsAll(theirs.indexes())) {
        attempt(
            each,
            one.plans().getOrDefault(each, theirs).indexes(),
            its -> each.rank(its, theirs, negligible, deadline));
      }
    }
    transaction.restore();
  }

  /**
   * Times one statement with these indexes alone, for at most these milliseconds of all its calls.
   */
  void sample(TimedClass statement, Set<Index> indexes, double enough) {
    build(indexes);
    if (transaction.built().containsAll(indexes)) {
      Optional<TimedClass.Plans> plans =
          attempt(statement, indexes, its -> statement.sample(its, enough, deadline));
      transaction.restore();
      plans.ifPresent(
          its ->
              statement
                  .measurement(its, false)
                  .ifPresent(found -> statement.report(its, indexes, found, whatIf)));
    }
  }

  private Optional<TimedClass.Plans> attempt(
      TimedClass statement, Collection<Index> indexes, Consumer<TimedClass.Plans> work) {
    try {
      Optional<TimedClass.Plans> plans =
          deadline.passed()
              ? statement.knownPlans(indexes)
              : Optional.of(statement.planUnder(indexes));
      plans.ifPresent(work);
      return plans;
    } catch (AmazeException failure) {
      workload.giveUp(statement.statement(), failure);
      return Optional.empty();
    }
  }

  private List<Index> missing(Collection<Index> indexes) {
    return indexes.stream()
        .filter(index -> !transaction.built().contains(index))
        .filter(this::canBuild)
        .toList();
  }

  private void build(Index index) {
    Deadline clock = Deadline.after(Duration.ZERO);
    try {
      problem
          .sizes()
          .takeBuilt(index, transaction.build(problem.sizes().fillFactors().statement(index)));
      builtRows += index.table().storage().rows();
      buildMilliseconds += (double) clock.elapsed().toMillis();
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      if (failure.is(SqlState.DATA_CLASS, SqlState.LIMIT_EXCEEDED)) {
        invalid.put(index, why);
      } else if (!deadline.passed()) {
        obstacles.put(index, why);
        problem
            .events()
            .warning(Phrases.quoted(index.toString()) + " could not be measured: " + why, null);
      }
    }
  }
}
