package amaze.workload;

import amaze.catalog.Table;
import amaze.db.Actor;
import amaze.plan.AccessReader;
import amaze.plan.Estimate;
import amaze.plan.Plan;
import amaze.plan.Scans;
import amaze.plan.Search;
import amaze.plan.SearchReader;
import amaze.plan.TableAccess;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A statement that can be planned, with what its plan of today shows. Each is its own identity. */
public final class PlannedStatement {
  /** Stands in for a measurement. A unit of cost is roughly ten microseconds. */
  private static final double MILLISECONDS_PER_COST = 0.01;

  /** The part of a call that no index removes, in cost: starting up, and writing each row. */
  private static final double CALL_COST = 20;

  private static final double WRITTEN_ROW_COST = 0.5;

  /** A plan that costs more than this many passes over its tables is seldom as slow as it looks. */
  private static final double CREDIBLE_PASSES = 20;

  /** How many times slower than usual a statement can be for reasons other than its plan. */
  private static final double SLOWEST_PLAUSIBLE = 3;

  /** The share of a plan's cost from which its loops can be to blame for its time. */
  private static final double NOTABLE_RESCAN = 0.01;

  /** How much of a scan that should end early is taken to be read all the same. */
  private static final double EARLY_EXIT_RISK = 0.2;

  private static final Pattern ERASED_FIELD = Pattern.compile("(?i)extract\\s*\\(\\s*\\$");

  private final Statement statement;
  private final Actor actor;
  private final String sql;
  private final List<Guess> guesses;
  private final boolean limited;
  private final Estimate today;
  private final List<TableAccess> accesses;
  private final List<Search> searches;
  private final boolean searchesWithin;
  private final Optional<Double> rowsFound;
  private final Set<String> madeUp;
  private final List<Write> writes;
  private final Set<Table> scannedWhole;
  private final boolean oneRelation;
  private final double fixedCost;
  private final double milliseconds;

  PlannedStatement(
      Statement statement,
      Actor actor,
      Instantiation.Instance instance,
      Scans scans,
      List<Write> writes,
      boolean isWrite) {
    Plan plan = instance.plan();
    this.statement = statement;
    this.actor = actor;
    this.sql = instance.sql();
    this.guesses = instance.guesses();
    this.limited = plan.root().is("Limit");
    this.today = Estimate.of(plan, Map.of());
    this.accesses = AccessReader.read(plan, scans);
    this.searches = SearchReader.read(plan, scans);
    this.searchesWithin =
        searches.stream()
            .anyMatch(
                search -> search.place() != Search.Place.ORDER && search.needsOperatorClass());
    this.rowsFound = statement.rowsFound(plan, scans);
    // The repair of extract($1 FROM x) has made up its field.
    this.madeUp = new HashSet<>(instance.madeUp());
    if (ERASED_FIELD.matcher(statement.text()).find() && statement.example().isEmpty()) {
      madeUp.add("epoch");
    }
    this.writes = writes;
    this.scannedWhole =
        scans.all().stream()
            .filter(scan -> scan.node().is("Seq Scan"))
            .map(Scans.Scan::table)
            .collect(Collectors.toSet());
    this.oneRelation = plan.hasOneRelation();
    this.fixedCost = CALL_COST + (isWrite ? plan.rows() * WRITTEN_ROW_COST : 0);
    this.milliseconds =
        statement.measured().map(Statement.Measured::milliseconds).orElse(guessMilliseconds());
  }

  public Statement statement() {
    return statement;
  }

  public Actor actor() {
    return actor;
  }

  /** The text that is planned, with values in place of parameters. */
  public String sql() {
    return sql;
  }

  public List<Guess> guesses() {
    return guesses;
  }

  public Estimate today() {
    return today;
  }

  public List<TableAccess> accesses() {
    return accesses;
  }

  public List<Search> searches() {
    return searches;
  }

  /** The rows of a call, where they tell how many its conditions let through. */
  public Optional<Double> rowsFound() {
    return rowsFound;
  }

  /** The values in its plan that only stand in for erased ones. */
  public Set<String> madeUp() {
    return Collections.unmodifiableSet(madeUp);
  }

  public List<Write> writes() {
    return writes;
  }

  public Stream<Table> tables() {
    return Stream.concat(
        accesses.stream().map(TableAccess::table), writes.stream().map(Write::table));
  }

  /** Whether today's plan reads every row of this table. */
  public boolean scansWhole(Table table) {
    return scannedWhole.contains(table);
  }

  public boolean hasOneRelation() {
    return oneRelation;
  }

  /**
   * The planner's cost, with a charge for its bet that a scan will end early. Where the filter is a
   * search for a word, a member or a pattern, few rows match as a rule, and the scan reads them
   * all.
   */
  public double prudentCost(Estimate plan) {
    return plan.cost() + plan.earlyExitCost() * (searchesWithin ? 1 : EARLY_EXIT_RISK);
  }

  /** The time of all its calls today. */
  public double milliseconds() {
    return milliseconds;
  }

  /**
   * Its time under another plan: today's, scaled by the planner's ratio.
   *
   * <p>Where a plan reads a table in a loop and takes far longer than its cost explains, the
   * planner has misjudged the number of turns. That excess goes away with the loop, whatever the
   * costs say.
   */
  public double milliseconds(Estimate plan) {
    double ratio = (prudentCost(plan) + fixedCost) / (prudentCost(today) + fixedCost);
    if (hangsOnRareValue(plan)) {
      ratio = (1 + ratio) / 2;
    }
    double explained =
        SLOWEST_PLAUSIBLE * MILLISECONDS_PER_COST * (today.cost() + fixedCost) * statement.calls();
    if (milliseconds <= explained || today.rescanCost() < today.cost() * NOTABLE_RESCAN) {
      return milliseconds * ratio;
    }
    double rescans = Math.min(1, plan.rescanCost() / Math.max(1, today.rescanCost()));
    return explained * ratio + (milliseconds - explained) * Math.min(ratio, rescans);
  }

  /** An aggregate may as well be over the common value, where the index would do nothing. */
  private boolean hangsOnRareValue(Estimate plan) {
    return !limited
        && guesses.stream()
            .filter(guess -> guess.kind() == Guess.Kind.RARE_VALUE)
            .anyMatch(guess -> plan.used().keySet().stream().anyMatch(guess::decides));
  }

  /** One misjudged plan can hold nearly all of a workload's cost, so its excess counts for less. */
  private double guessMilliseconds() {
    double pass =
        accesses.stream()
            .map(access -> access.table().storage())
            .mapToDouble(storage -> storage.pages() + storage.rows() / 100)
            .sum();
    double credible = CREDIBLE_PASSES * (pass + CALL_COST);
    double cost = prudentCost(today) + fixedCost;
    double believed = cost <= credible ? cost : credible * (1 + Math.log(cost / credible));
    return believed * MILLISECONDS_PER_COST * statement.calls();
  }
}
