package amaze.workload;

import amaze.catalog.Table;
import amaze.plan.TableAccess;
import amaze.workload.ForeignKeyCascade.TriggeredCheck;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes statements of the checks that foreign keys run, which no plan shows.
 *
 * <p>pg_stat_statements counts a check's time and blocks in the statement that caused it, and with
 * track = all in an entry of its own as well. A deferred check runs at the commit, so it is in no
 * other statement's time, and has its own entry even with track = top. Calls that have an entry
 * take their measured time from the statement. The others share what is left with it, by cost.
 */
final class ForeignKeyChecks {
  /** No index could spare a check on a smaller table anything. */
  private static final int FEWEST_PAGES = 8;

  /** Writing a row touches about this many blocks, with its indexes and its indexed checks. */
  private static final double BLOCKS_PER_ROW = 20;

  /** The planner's cost of finding or writing one row through an index, with cached pages. */
  private static final double ROW_COST = 2;

  /** A check's plan of today. */
  private record CheckCost(double cost, double blocks) {}

  private final DatabaseContext server;
  private final ForeignKeyCascade cascade;
  private final Function<Statement, Optional<PlannedStatement>> planning;
  private final Map<ForeignKeyCheckQuery, List<Statement>> recorded = new LinkedHashMap<>();
  private final Map<ForeignKeyCheckQuery, StatementTotals> inferred = new LinkedHashMap<>();
  private final Map<ForeignKeyCheckQuery, Optional<CheckCost>> prices = new HashMap<>();
  private Optional<List<ForeignKey>> keys = Optional.empty();

  /**
   * @param represented the schemas in which no statement is planned
   * @param planning plans a statement, without adding it to the workload
   */
  ForeignKeyChecks(
      DatabaseContext server,
      Set<String> represented,
      Function<Statement, Optional<PlannedStatement>> planning) {
    this.cascade = new ForeignKeyCascade(server, represented);
    this.server = server;
    this.planning = planning;
  }

  /** Keeps a statement for {@link #statements} if it is the server's own record of a check. */
  boolean claims(Statement statement) {
    Optional<ForeignKeyCheckQuery> check =
        statement.measured().isPresent() && ForeignKeyCheckQuery.mayBe(statement.text())
            ? ForeignKeyCheckQuery.recordedAs(statement.text(), keys())
            : Optional.empty();
    check.ifPresent(
        found -> recorded.computeIfAbsent(found, any -> new ArrayList<>()).add(statement));
    return check.isPresent();
  }

  /** Finds the checks of these statements, and gives what is left of each that loses time. */
  Map<PlannedStatement, Statement> separateFrom(List<PlannedStatement> planned) {
    List<PlannedStatement> writers =
        planned.stream().filter(statement -> !statement.writes().isEmpty()).toList();

    Map<PlannedStatement, List<TriggeredCheck>> steps = new LinkedHashMap<>();
    Map<ForeignKeyCheckQuery, Double> expected = new HashMap<>();
    for (PlannedStatement writer : writers) {
      List<TriggeredCheck> caused = cascade.of(writer);
      steps.put(writer, caused);
      caused.forEach(step -> expected.merge(step.check(), step.calls(), Double::sum));
    }
    Map<PlannedStatement, Statement> remainders = new LinkedHashMap<>();
    steps.forEach(
        (writer, caused) -> {
          StatementTotals taken = separate(writer, caused, expected);
          if (taken.milliseconds() > 0) {
            remainders.put(writer, taken.takenFrom(writer.statement()));
          }
        });
    return remainders;
  }

  /** One statement for each check. Where nothing has measured it, its time is estimated. */
  List<Statement> statements() {
    Map<ForeignKeyCheckQuery, StatementTotals> totals = new LinkedHashMap<>(inferred);
    recorded
        .keySet()
        .forEach(check -> totals.merge(check, recorded(check, false), StatementTotals::plus));
    List<Statement> statements = new ArrayList<>();
    totals.forEach(
        (check, totalsOfCheck) -> {
          Optional<Long> queryId =
              recorded.getOrDefault(check, List.of()).stream()
                  .findFirst()
                  .flatMap(Statement::measured)
                  .flatMap(Statement.Measured::queryId);
          Statement.Measured measured =
              new Statement.Measured(
                  queryId,
                  totalsOfCheck.milliseconds(),
                  Optional.of(totalsOfCheck.rows()),
                  Optional.empty(),
                  Optional.empty(),
                  false);
          statements.add(
              check.statement(
                  Math.max(1, Math.round(totalsOfCheck.calls())),
                  Optional.of(measured).filter(any -> totalsOfCheck.milliseconds() > 0)));
        });
    return statements;
  }

  private StatementTotals separate(
      PlannedStatement writer,
      List<TriggeredCheck> steps,
      Map<ForeignKeyCheckQuery, Double> expected) {
    StatementTotals taken = StatementTotals.NONE;
    List<TriggeredCheck> unrecorded = new ArrayList<>();
    for (TriggeredCheck step : steps) {
      ForeignKeyCheckQuery check = step.check();
      double calls = expected.getOrDefault(check, step.calls());
      if (!check.isDeferred()) {
        taken = taken.plus(recorded(check, true).times(step.calls() / calls));
        unrecorded.add(step.times(Math.max(0, 1 - recorded(check, false).calls() / calls)));
      } else if (!recorded.containsKey(check)
          && (step.certain() || writer.statement().measured().isEmpty())) {
        unrecorded.add(step);
      }
    }
    StatementTotals left = StatementTotals.of(taken.takenFrom(writer.statement()));
    return taken.plus(share(writer, left, limitedByBlocks(writer, left, unrecorded)));
  }

  /** A scan that has run shows in the statement's blocks, so those limit the uncertain calls. */
  private List<TriggeredCheck> limitedByBlocks(
      PlannedStatement writer, StatementTotals left, List<TriggeredCheck> steps) {
    if (writer.statement().blocksPerCall().isEmpty()) {
      return steps;
    }
    double spare = left.blocks() - ownBlocks(writer);
    double needed = 0;
    for (TriggeredCheck step : steps) {
      double blocks =
          step.check().isDeferred()
              ? 0
              : step.calls() * price(step).map(CheckCost::blocks).orElse(0.0);
      spare -= step.certain() ? blocks : 0;
      needed += step.certain() ? 0 : blocks;
    }
    double factor = Math.max(0, Math.min(1, spare / Math.max(1, needed)));
    return steps.stream().map(step -> step.certain() ? step : step.times(factor)).toList();
  }

  /**
   * Records the checks that an index could serve, and gives the part of the time that is theirs.
   */
  private StatementTotals share(
      PlannedStatement writer, StatementTotals left, List<TriggeredCheck> steps) {
    double cost = writer.today().cost() * left.calls() + ROW_COST * writtenRows(writer);
    for (TriggeredCheck step : steps) {
      cost += step.check().isDeferred() ? 0 : cost(step) + step.calls() * step.rows() * ROW_COST;
    }
    StatementTotals taken = StatementTotals.NONE;
    for (TriggeredCheck step : steps) {
      if (mayScan(step) && step.calls() >= 0.5) {
        // A check that cannot be planned leaves its time where it is.
        Optional<CheckCost> price = price(step).filter(any -> !step.check().isDeferred());
        StatementTotals totalsOfCheck =
            new StatementTotals(
                step.calls(),
                price.isPresent() ? left.milliseconds() * cost(step) / Math.max(1, cost) : 0,
                step.calls() * step.rows(),
                step.calls() * price.map(CheckCost::blocks).orElse(0.0));
        inferred.merge(step.check(), totalsOfCheck, StatementTotals::plus);
        taken = taken.plus(totalsOfCheck);
      }
    }
    return taken;
  }

  private double cost(TriggeredCheck step) {
    return step.calls() * price(step).map(CheckCost::cost).orElse(ROW_COST);
  }

  private Optional<CheckCost> price(TriggeredCheck step) {
    if (!mayScan(step)) {
      return Optional.empty();
    }
    return prices.computeIfAbsent(
        step.check(),
        check ->
            planning
                .apply(check.statement(1, Optional.empty()))
                .map(plan -> new CheckCost(plan.today().cost(), scannedPages(plan))));
  }

  private static boolean mayScan(TriggeredCheck step) {
    return !step.check().key().indexed() && step.child().storage().pages() >= FEWEST_PAGES;
  }

  private static double ownBlocks(PlannedStatement writer) {
    return scannedPages(writer) * writer.statement().calls() + BLOCKS_PER_ROW * writtenRows(writer);
  }

  private static double writtenRows(PlannedStatement writer) {
    return writer.writes().stream().mapToDouble(Write::rows).sum();
  }

  /** A page costs at least 1, which limits the count where partitions are pruned. */
  private static double scannedPages(PlannedStatement statement) {
    double pages =
        statement.accesses().stream()
            .map(TableAccess::table)
            .distinct()
            .filter(statement.traits().scannedWhole()::contains)
            .map(Table::storage)
            .mapToDouble(Table.Storage::pages)
            .sum();
    return Math.min(pages, statement.today().cost());
  }

  private StatementTotals recorded(ForeignKeyCheckQuery check, boolean nestedOnly) {
    return recorded.getOrDefault(check, List.of()).stream()
        .filter(statement -> statement.isNested() || !nestedOnly)
        .map(StatementTotals::of)
        .reduce(StatementTotals.NONE, StatementTotals::plus);
  }

  private List<ForeignKey> keys() {
    List<ForeignKey> all = keys.orElseGet(() -> ForeignKey.all(server.session(), Set.of()));
    keys = Optional.of(all);
    return all;
  }
}
