package amaze.cost;

import amaze.Tables;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicateReader;
import java.util.List;
import java.util.Optional;

/**
 * Plans as EXPLAIN's JSON, with ` for ". Each scan is of {@link Tables#T}: 100,000 rows in 1,000
 * pages.
 */
final class Plans {
  /** Every rule that needs no server. */
  static final CardinalitySource ROWS =
      new CardinalitySource(
          List.of(
              new ExecutedRows(),
              new ScanRows(),
              new AntiJoinRows(),
              new JoinRows(),
              new CteScanRows(),
              new LimitRows(),
              new GroupRows()),
          List.of(new FilteredDistinctValues()));

  /** Each operation takes a millisecond. */
  static final Prices UNIT_PRICES = new Prices(any -> 1e6);

  private Plans() {}

  static String node(String type, double rows, double cost, String members, String... children) {
    return "{`Node Type`: `%s`, `Plan Rows`: %s, `Total Cost`: %s%s, `Plans`: [%s]}"
        .formatted(
            type, rows, cost, members.isEmpty() ? "" : ", " + members, String.join(", ", children));
  }

  static String scan(
      String type, String alias, double rows, double cost, String members, String... children) {
    return node(
        type,
        rows,
        cost,
        "`Relation Name`: `t`, `Alias`: `"
            + alias
            + "`"
            + (members.isEmpty() ? "" : ", " + members),
        children);
  }

  static String whole(String alias) {
    return scan("Seq Scan", alias, 100_000, 2000, "");
  }

  static String filtered(String alias, double rows, String filter) {
    return scan("Seq Scan", alias, rows, 2250, "`Filter`: `" + filter + "`");
  }

  /** The planner expects one row of it. */
  static String hashJoin(String type, String condition, String outer, String inner) {
    return node(
        "Hash Join",
        1,
        9000,
        "`Join Type`: `" + type + "`, `Hash Cond`: `" + condition + "`",
        outer,
        inner);
  }

  static String loop(String type, String outer, String inner) {
    return node("Nested Loop", 1, 9000, "`Join Type`: `" + type + "`", outer, inner);
  }

  /** 1,000 rows of x join 10 of y by a column of 5,000 values: 2 rows, where the planner has 1. */
  static String joinOfTwoRows() {
    return hashJoin(
        "Inner", "(x.a = y.a)", filtered("x", 1000, "(x.e = 1)"), filtered("y", 10, "(y.e = 1)"));
  }

  /** 20 rows for each row of the outer side. */
  static String lookup(String alias, String outer) {
    return scan(
        "Index Scan",
        alias,
        20,
        80,
        "`Parent Relationship`: `Inner`, `Index Cond`: `(" + alias + ".a = " + outer + ".a)`");
  }

  static Plan plan(String root) {
    return Plan.parse(("[{`Plan`: " + root + "}]").replace('`', '"'));
  }

  static PlanRelations scans(Plan plan, Table table) {
    return new PlanRelations(plan, (schema, name) -> Optional.of(table));
  }

  static QueryProfile profile(Plan plan, boolean assumesValues) {
    PlanRelations scans = scans(plan, Tables.T);
    return new QueryProfile(
        new PlannerCosts(1, 4, 0.01, 0.005, 0.0025, false),
        plan,
        scans,
        ScanPredicateReader.read(plan, scans),
        ExecutionRole.of("owner"),
        false,
        assumesValues);
  }

  static RowCounts rows(String root) {
    return execution(root, 1).rows();
  }

  static NodeExecution execution(String root, double joinError) {
    Plan plan = plan(root);
    QueryProfile query = profile(plan, false);
    return new LoopEstimator(query, joinError).run(ROWS.count(plan, query));
  }

  static TimeModel model(TimeRule... rules) {
    return new TimeModel(UNIT_PRICES, List.of(new ScanWork(), new OperatorWork()), List.of(rules));
  }

  static PlanWork work(String root) {
    Plan plan = plan(root);
    return model().work(plan, execution(root, 1), profile(plan, false));
  }
}
