package amaze.cost;

import amaze.catalog.Table;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.plan.Clause;
import amaze.plan.Comparison;
import amaze.plan.PlanNode;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a scan selects through its index and what it then filters, as SQL that a sample can run. */
final class ScanConditions {
  /**
   * Conditions, by the columns that they are on.
   *
   * @param omitted the number of conditions that were left out
   */
  record Tests(Map<Set<String>, List<String>> byColumns, int omitted) {
    static final Tests NONE = new Tests(Map.of(), 0);

    boolean complete() {
      return omitted == 0;
    }

    /** Those on these sets of columns. */
    Tests on(Set<Set<String>> columns) {
      Map<Set<String>, List<String>> some = new HashMap<>(byColumns);
      some.keySet().retainAll(columns);
      return new Tests(some, omitted);
    }

    Tests and(Tests other) {
      Map<Set<String>, List<String>> all = new HashMap<>(byColumns);
      other.byColumns.forEach(
          (columns, sql) ->
              all.merge(
                  columns,
                  sql,
                  (first, second) ->
                      Stream.concat(first.stream(), second.stream()).distinct().sorted().toList()));
      return new Tests(all, omitted + other.omitted);
    }

    /** One for each set of columns, in a fixed order. */
    List<String> sql() {
      return byColumns.values().stream().map(each -> String.join(" AND ", each)).sorted().toList();
    }

    String together() {
      return byColumns.isEmpty() ? "true" : String.join(" AND ", sql());
    }
  }

  private final ExistingIndexes existing = new ExistingIndexes();

  /** The many plans of a statement repeat the same conditions. */
  private final Map<List<Object>, Tests> parsed = new HashMap<>();

  private final Map<List<String>, Map<String, Boolean>> searched = new HashMap<>();

  /** The index of an index scan, whether it is built or not. */
  Optional<Index> index(PlanNode scan, Table table, QueryProfile query) {
    return scan.index()
        .flatMap(
            name ->
                query
                    .hypothetical(name)
                    .or(() -> Optional.ofNullable(existing.of(table).get(name))));
  }

  /** With the predicate of a partial index, which only a bitmap scan shows. */
  Tests selected(PlanNode scan, Table table, QueryProfile query) {
    return indexConditions(scan, table)
        .and(
            index(scan, table, query)
                .flatMap(Index::predicate)
                .map(sql -> tests(new SqlText(sql), scan.alias(), table))
                .orElse(Tests.NONE));
  }

  /** All but those that join it to other relations. */
  Tests own(PlanNode scan, Table table, QueryProfile query) {
    Tests all = selected(scan, table, query).and(filtered(scan, table));
    JoinClauses joins = query.graph().scanClauses(scan);
    return new Tests(
        all.byColumns(), all.omitted() - joins.equalities().size() - joins.comparisons());
  }

  /** The scan's own columns that a clause tests, each with whether an equality does. */
  Map<String, Boolean> searched(PlanNode scan, Clause clause) {
    SqlText text = scan.condition(clause).orElseThrow();
    return searched.computeIfAbsent(
        List.of(text.text(), scan.alias()),
        any -> {
          Map<String, Boolean> columns = new HashMap<>();
          for (Comparison test : Comparison.in(text.expression())) {
            Stream.of(test.left(), test.right())
                .flatMap(side -> side.column(scan.alias()).stream())
                .filter(column -> column.alias().equals(scan.alias()))
                .forEach(
                    column ->
                        columns.merge(column.column(), test.isEquality(), Boolean::logicalOr));
          }
          return columns;
        });
  }

  /** All that the plan shows. */
  Tests written(PlanNode scan, Table table) {
    return indexConditions(scan, table).and(filtered(scan, table));
  }

  Tests filtered(PlanNode scan, Table table) {
    return tests(scan, table, Clause.FILTER);
  }

  private Tests indexConditions(PlanNode scan, Table table) {
    return tests(scan, table, Clause.INDEX_COND).and(tests(scan, table, Clause.RECHECK_COND));
  }

  private Tests tests(PlanNode scan, Table table, Clause clause) {
    return scan.condition(clause).map(text -> tests(text, scan.alias(), table)).orElse(Tests.NONE);
  }

  private Tests tests(SqlText text, String alias, Table table) {
    return parsed.computeIfAbsent(
        List.of(text.text(), alias, table),
        any ->
            text.expression().conjuncts().stream()
                .map(
                    condition ->
                        BuiltInConditions.sql(condition, alias, table)
                            .map(sql -> new Tests(Map.of(columns(condition), List.of(sql)), 0))
                            .orElse(new Tests(Map.of(), 1)))
                .reduce(Tests.NONE, Tests::and));
  }

  private static Set<String> columns(Expression condition) {
    return condition.nodes().stream()
        .filter(node -> node.is(Expression.Syntax.COLUMN))
        .map(Expression::name)
        .collect(Collectors.toSet());
  }
}
