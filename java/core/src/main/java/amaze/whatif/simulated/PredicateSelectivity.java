package amaze.whatif.simulated;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.ExpressionResolver.Expression;
import amaze.catalog.OperatorClass;
import amaze.catalog.SelectivitySampler;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Session;
import amaze.index.Condition;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicate.Place;
import amaze.sql.Tokens;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.ValueAssumption;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * What statements search for, and how many rows that selects, from samples and from their calls.
 */
public final class PredicateSelectivity {
  /** The planner's own guess for a test of which it knows nothing. */
  private static final double UNKNOWN_SHARE = 0.005;

  private static final int USUAL_LIST = 3;

  private record Resolved(String type, String role) {}

  private final DatabaseContext server;

  /** It outlives the workloads of a drift test, each of which holds its samples. */
  private final Map<PlannedStatement, List<ScanPredicate>> searches = new WeakHashMap<>();

  private final Map<List<Object>, Resolved> expressions = new HashMap<>();
  private final Map<String, List<OperatorClass>> classes = new HashMap<>();

  public PredicateSelectivity(DatabaseContext server) {
    this.server = server;
  }

  /** Those that an index could serve, each expression spelled as in an index's definition. */
  public List<ScanPredicate> of(PlannedStatement statement) {
    return searches.computeIfAbsent(
        statement,
        any ->
            statement.predicates().stream()
                .flatMap(predicate -> resolve(statement, predicate).stream())
                .toList());
  }

  public String type(Table table, Key key) {
    return key.column()
        .map(Column::type)
        .or(() -> resolved(table, key).map(Resolved::type))
        .orElse("");
  }

  public List<OperatorClass> operatorClasses(Table table, Key key) {
    return classes.computeIfAbsent(
        type(table, key),
        type -> type.isEmpty() ? List.of() : OperatorClass.of(server.session().database(), type));
  }

  /** Whose rights evaluate a key. A role's own function never gets more than that role has. */
  public String role(Table table, Key key) {
    return resolved(table, key).map(Resolved::role).orElseGet(() -> ownersRole(table));
  }

  /** A key that the caller has written, spelled as the searches are. */
  public Key deparsed(Table table, Key key) {
    ExecutionRole actor = server.session().forExpressionsOf(table.owner());
    return key.column().isPresent() ? key : deparsed(actor, table, key).orElse(key);
  }

  /** Whether an expression holds a value that is made up, unknown or not the same in all calls. */
  public static boolean isErased(PlannedStatement statement, ScanPredicate predicate) {
    return predicate.key().column().isEmpty()
        && Tokens.of(predicate.key().sql()).list().stream()
            .anyMatch(
                token ->
                    token.isParameter()
                        || token.is("initplan", "subplan")
                        || (token.isLiteral() && !statement.isConstant(token.value())));
  }

  /** Whether the pattern of a LIKE could start with fixed text. An erased one could. */
  public static boolean mayBeAnchored(PlannedStatement statement, ScanPredicate like) {
    Optional<List<String>> pattern = realValues(statement, like);
    if (pattern.isPresent()) {
      return pattern.get().stream()
          .noneMatch(text -> text.isEmpty() || text.startsWith("%") || text.startsWith("_"));
    }
    // Three parts are a wildcard, a word and a wildcard, and an OR over columns is a search box.
    return like.place() != Place.ALTERNATIVE
        && Tokens.of(like.value()).list().stream().filter(token -> token.is("||", ",")).count() < 2
        && !like.value().startsWith("ANY");
  }

  /** The values of a search, unless they were erased or are only known when the statement runs. */
  public static Optional<List<String>> realValues(
      PlannedStatement statement, ScanPredicate predicate) {
    return predicate.literals().filter(values -> Collections.disjoint(values, statement.madeUp()));
  }

  /** The share of a table's rows that pass all of these tests of one key. */
  double share(PlannedStatement statement, List<ScanPredicate> tests) {
    ScanPredicate first = tests.get(0);
    Table table = first.table();
    double rows = Math.max(1, table.storage().rows());
    // A value that was drawn for a plain comparison has been fitted to the rows of a call.
    boolean drawn = first.key().column().isPresent() && !first.needsOperatorClass();
    boolean known =
        first.place() != Place.JOIN
            && tests.stream()
                .allMatch(
                    test -> (drawn ? test.literals() : realValues(statement, test)).isPresent());
    Optional<Double> counted =
        known
            ? server
                .probe()
                .share(
                    role(table, first.key()),
                    table,
                    tests.stream().map(ScanPredicate::test).collect(joining(" AND ")))
            : Optional.empty();
    if (counted.isPresent()
        && (counted.get() * SelectivitySampler.ROWS > 2 || !first.operator().equals("="))) {
      return counted.get();
    }

    Optional<Double> observed = statement.rowsFound().map(found -> Math.max(1, found) / rows);
    if (first.operator().equals("=")) {
      double typical = rowsPerValue(table, first.key()).orElse(rows * UNKNOWN_SHARE) / rows;
      double share = typical * (first.value().startsWith("ANY") ? USUAL_LIST : 1);
      return Math.min(counted.orElse(1.0), Math.max(share, observed.orElse(0.0)));
    }
    boolean alone =
        of(statement).size() == statement.predicates().size()
            && of(statement).stream()
                .allMatch(
                    other ->
                        other.place() == Place.ORDER
                            || other.key().sql().equals(first.key().sql())
                            || (first.place() == Place.ALTERNATIVE
                                && other.place() == Place.ALTERNATIVE));

    double guess =
        first.isRange()
            ? ValueAssumption.shareOfRange(tests.size() > 1)
            : first.isEquality() ? 0.5 : UNKNOWN_SHARE;
    return Math.min(1, observed.map(share -> alone ? share : Math.max(share, guess)).orElse(guess));
  }

  public double share(Table table, List<Condition> conditions) {
    return server.probe().share(ownersRole(table), table, Condition.join(conditions)).orElse(1.0);
  }

  private Optional<Double> rowsPerValue(Table table, Key key) {
    return key.column()
        .filter(column -> column.distinct() > 0)
        .map(column -> table.storage().rows() / column.distinct())
        .or(() -> server.probe().rowsPerValue(role(table, key), table, key.sql()));
  }

  private Optional<ScanPredicate> resolve(PlannedStatement statement, ScanPredicate predicate) {
    if (predicate.key().column().isPresent()) {
      return Optional.of(predicate);
    }

    return isErased(statement, predicate)
        ? Optional.empty()
        : deparsed(statement.actor(), predicate.table(), predicate.key()).map(predicate::withKey);
  }

  private Optional<Key> deparsed(ExecutionRole actor, Table table, Key key) {
    Session session = server.session();
    Optional<Expression> found = server.expressions().resolve(actor, table, key.sql());
    boolean mayActAsRole =
        session.hasRightsOf(session.caller().role(), actor.role())
            || !server.sandbox().canBecome(actor.role());
    return found
        .filter(expression -> expression.isBuiltIn() || mayActAsRole)
        .map(
            expression -> {
              String role = expression.isBuiltIn() ? ownersRole(table) : actor.role();
              expressions.putIfAbsent(
                  List.of(table, expression.sql()), new Resolved(expression.type(), role));
              return new Key(
                  expression.sql(),
                  Optional.empty(),
                  key.options(),
                  key.descending(),
                  key.nullsFirst());
            });
  }

  private Optional<Resolved> resolved(Table table, Key key) {
    return Optional.ofNullable(expressions.get(List.of(table, key.sql())));
  }

  private String ownersRole(Table table) {
    return server.session().forExpressionsOf(table.owner()).role();
  }
}
