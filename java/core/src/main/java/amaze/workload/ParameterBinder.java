package amaze.workload;

import amaze.catalog.Catalog;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.plan.ExplainClient;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicateReader;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.repair.Edits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns one statement with parameters into one with values, which the server can plan. */
final class ParameterBinder {
  /**
   * An estimate within this factor of the rows that calls really had needs no second try. It must
   * tell the third of a table that an open range is taken for from most of it.
   */
  private static final double CLOSE_ENOUGH = 1.5;

  private static final Pattern LOOKS_BACK =
      Pattern.compile("(?i)(now\\(\\)|current_date|current_timestamp|localtimestamp)\\s*-");

  private static final String UNKNOWN = "(SELECT CAST(NULL AS ";
  private static final double LARGE_SHARE = 0.05;
  private static final double USUAL_LIMIT = 20;
  private static final double FAR_LIMIT = 10_000;

  /**
   * SQL without parameters, its plan, and what nothing confirms about its values.
   *
   * @param madeUp the values that only stand in for the real ones, as opposed to inferred constants
   * @param prior how plausible its values are, as a share of the calls
   */
  record Instance(
      String sql,
      Plan plan,
      List<ValueAssumption> guesses,
      Set<String> madeUp,
      Evidence evidence,
      double prior) {
    Instance with(List<ValueAssumption> more) {
      return new Instance(
          sql,
          plan,
          Stream.concat(guesses.stream(), more.stream()).toList(),
          madeUp,
          evidence,
          prior);
    }

    Instance with(Evidence other) {
      return new Instance(sql, plan, guesses, madeUp, other, prior);
    }

    Instance withPrior(double share) {
      return new Instance(sql, plan, guesses, madeUp, evidence, share);
    }

    /**
     * Whether it holds a pattern, a constant or another value of which the statistics say nothing.
     */
    boolean hasUnknownValues() {
      return sql.contains(UNKNOWN)
          || madeUp.stream().anyMatch(value -> value.startsWith("%"))
          || guesses.stream().anyMatch(guess -> guess.kind() == ValueAssumption.Assumed.CONSTANT);
    }
  }

  private final ExplainClient planner;
  private final Catalog catalog;
  private final ExecutionRole runAs;
  private final Optional<Double> rowsPerCall;
  private final ParameterTypes.Typed typed;
  private final Set<Table> tables;
  private final ParameterValues values;
  private final ExpressionConstants constants;
  private final boolean limitIsFar;
  private final boolean canFit;

  ParameterBinder(
      DatabaseContext server, ExecutionRole runAs, GenericPlan genericPlan, Statement statement) {
    this.planner = server.planner();
    this.catalog = server.catalog();
    this.runAs = runAs;
    this.rowsPerCall = statement.rowsPerCall();
    this.typed = genericPlan.typed();
    Plan generic = genericPlan.generic();
    PlanRelations scans = new PlanRelations(generic, catalog::table);
    tables = scans.tables();
    limitIsFar = statement.exhaustsLimit(generic, scans);
    Plan tests = scans.withoutRepeats(generic);
    List<ScanPredicate> predicates = ScanPredicateReader.read(tests, scans);
    // Where the planner can only guess at some predicate, a wrong row count says nothing about the
    // other values.
    canFit =
        predicates.stream()
            .noneMatch(
                predicate ->
                    predicate.place() == ScanPredicate.Place.FILTER
                        && (predicate.key().column().isEmpty() || predicate.needsOperatorClass()));
    constants =
        new ExpressionConstants(
            server,
            runAs.role(),
            predicates,
            GenericPlan.FIRST_PARAMETER,
            statement.rowsFound(generic, scans));
    values =
        new ParameterValues(
            tests,
            scans,
            GenericPlan.FIRST_PARAMETER,
            LOOKS_BACK.matcher(statement.text()).find(),
            target ->
                server
                    .statistics()
                    .distribution(runAs.role(), target.scan().table(), target.column()));
  }

  /**
   * Tries the most realistic values first, and gives up on those that the server refuses. The rows
   * of a call settle the values where they can. Otherwise there may be several plausible sets.
   */
  List<Instance> instantiate(boolean several) {
    Map<Integer, String> drawn = draw(1, Scenario.TYPICAL);
    Optional<Instance> typical = attempt(drawn, true);
    if (typical.isEmpty()) {
      return List.of(attempt(drawn, false).orElseGet(() -> plan(Map.of(), false)));
    }
    if (canFit && rowsPerCall.isPresent() && typical.get().plan().revealsSelectivity()) {
      return List.of(fitToObservedRows(typical.get()));
    }
    Map<Map<Integer, String>, Double> priors = new LinkedHashMap<>();
    for (Scenario scenario : several ? Scenario.PLAUSIBLE : List.<Scenario>of()) {
      priors.merge(draw(1, scenario), scenario.prior(), Double::sum);
    }
    List<Instance> instances = new ArrayList<>();
    priors.forEach(
        (set, prior) ->
            (set.equals(drawn) ? typical : attempt(set, true))
                .ifPresent(each -> instances.add(each.withPrior(prior))));
    return (instances.isEmpty() ? List.of(typical.get()) : instances)
        .stream().map(each -> each.with(values.assumptions())).toList();
  }

  private Instance fitToObservedRows(Instance typical) {
    double factor = rowsToEstimate(typical);
    if (Math.abs(Math.log(factor)) < Math.log(CLOSE_ENOUGH)) {
      return typical;
    }
    // The columns share the factor, unless it is one of them alone whose values differ that much.
    Instance best = typical;
    for (double tried : new LinkedHashSet<>(List.of(factor, Math.pow(factor, values.columns())))) {
      double logError = Math.abs(Math.log(rowsToEstimate(best)));
      if (logError >= Math.log(CLOSE_ENOUGH)) {
        best =
            attempt(draw(tried, Scenario.TYPICAL), true)
                .filter(other -> Math.abs(Math.log(rowsToEstimate(other))) < logError)
                .orElse(best);
      }
    }
    return best;
  }

  private double rowsToEstimate(Instance instance) {
    return Math.max(1, asPlanned(rowsPerCall.orElseThrow())) / Math.max(1, instance.plan().rows());
  }

  /** A large share of a bloated table must be the same share of the rows that the planner sees. */
  private double asPlanned(double rows) {
    if (tables.size() != 1) {
      return rows;
    }
    Table.Storage storage = tables.iterator().next().storage();
    return storage.liveRows() > 0 && rows >= LARGE_SHARE * storage.liveRows()
        ? rows * Math.max(1, storage.rows() / storage.liveRows())
        : rows;
  }

  private Map<Integer, String> draw(double rowFactor, Scenario scenario) {
    Map<Integer, String> drawn =
        values.draw(rowFactor, scenario, parameter -> type(parameter).category().equals("A"));
    drawn.putAll(constants.values());
    return drawn;
  }

  /** Values that contradict each other make the planner drop a table, and that is a failure too. */
  private Optional<Instance> attempt(Map<Integer, String> drawn, boolean fillIn) {
    try {
      return Optional.of(plan(drawn, fillIn))
          .filter(
              found ->
                  new PlanRelations(found.plan(), catalog::table).tables().containsAll(tables));
    } catch (AmazeException failure) {
      if (failure.endsRun() || failure.is(SqlState.LOCK_NOT_AVAILABLE, SqlState.LIMIT_EXCEEDED)) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private Instance plan(Map<Integer, String> drawn, boolean fillIn) {
    Tokens statement = typed.statement();
    Map<Integer, String> chosen = new HashMap<>(drawn);
    Edits edits = new Edits(statement);
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).isParameter()) {
        int parameter = statement.get(i).parameterNumber();
        paging(statement.get(i - 1))
            .or(() -> fillIn ? filler(parameter) : Optional.empty())
            .ifPresent(value -> chosen.putIfAbsent(parameter, value));
        String value = chosen.get(parameter);
        String type = type(parameter).sql();

        edits.replace(
            i,
            value == null
                ? Edits.opaque(Edits.cast("NULL", type), type)
                : Edits.cast(Quoting.literal(value), type));
      }
    }
    String sql = edits.result().text();
    Set<String> madeUp = new HashSet<>(chosen.values());
    madeUp.removeAll(constants.values().values());
    statement.list().stream().filter(Token::isLiteral).map(Token::value).forEach(madeUp::remove);
    return new Instance(
        sql,
        planner.plan(runAs, sql),
        constants.assumptions(),
        madeUp,
        Evidence.from(Evidence.Source.STATISTICS),
        1);
  }

  private Optional<String> paging(Token before) {
    if (before.is("limit", "first", "next")) {
      return Optional.of(
          Long.toString(
              Math.max(
                  1, Math.round(rowsPerCall.orElse(USUAL_LIMIT) + (limitIsFar ? FAR_LIMIT : 0)))));
    }
    return before.is("offset") ? Optional.of("0") : Optional.empty();
  }

  /** Any value of the type, for a parameter that no estimate depends on. */
  private Optional<String> filler(int parameter) {
    if (values.affectsEstimates(parameter)) {
      return Optional.empty();
    }
    return switch (type(parameter).category()) {
      case "N", "S" -> Optional.of("1");
      case "B" -> Optional.of("true");
      case "T" -> Optional.of("1 day");
      default -> Optional.empty();
    };
  }

  private ParameterTypes.ParameterType type(int parameter) {
    return typed.types().get(parameter - 1);
  }
}
