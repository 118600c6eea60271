package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.JoinClauses.Equality;
import amaze.plan.Clause;
import amaze.plan.Comparison;
import amaze.plan.JoinType;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.Operand.Reference;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.sql.SqlText;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One statement's relations, their filters and the columns that join them, read once from its
 * verbose plan. Every other plan of the statement has the same aliases.
 */
final class JoinGraph {
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, Double> filteredRows = new HashMap<>();
  private final Set<String> filtered = new HashSet<>();
  private final Map<Reference, Set<Reference>> equal = new LinkedHashMap<>();

  // The many plans of a statement repeat the same expressions, which are parsed once.
  private final Map<List<String>, JoinClauses> parsed = new HashMap<>();
  private final Map<SqlText, Optional<String>> firstIndexColumns = new HashMap<>();
  private final Map<SqlText, Double> distinctValues = new HashMap<>();

  JoinGraph(Plan plan, PlanRelations scans) {
    Map<PlanNode, Double> processes = plan.parallelScans();
    for (PlanRelations.Scan scan : scans.all()) {
      tables.put(scan.alias(), scan.table());
      if (scanClauses(scan.node()).equalities().isEmpty()) {
        filteredRows.put(
            scan.alias(), scan.node().rows() * processes.getOrDefault(scan.node(), 1.0));
      }
    }
    for (PlanNode node : plan.nodes()) {
      (node.scansTable() ? scanClauses(node) : joinClauses(node)).equalities().forEach(this::link);
      if (node.is(NodeType.NESTED_LOOP)) {
        inferFilteredRows(node);
      }
    }
    for (PlanRelations.Scan scan : equal.isEmpty() ? List.<PlanRelations.Scan>of() : scans.all()) {
      if (BuiltInConditions.of(scan).isPresent()) {
        filtered.add(scan.alias());
      }
    }
    // A verbose plan spells its conditions as no later plan will.
    parsed.clear();
  }

  JoinClauses joinClauses(PlanNode join) {
    return clauses(join, Clause.HASH_COND, Clause.MERGE_COND, Clause.JOIN_FILTER);
  }

  JoinClauses scanClauses(PlanNode scan) {
    return clauses(scan, Clause.INDEX_COND, Clause.RECHECK_COND, Clause.FILTER);
  }

  JoinClauses clauses(PlanNode node, Clause... clauses) {
    JoinClauses all = JoinClauses.NONE;
    for (Clause clause : clauses) {
      for (SqlText text : node.expressions(clause)) {
        all =
            all.and(
                parsed.computeIfAbsent(
                    List.of(text.text(), node.alias()),
                    any -> JoinClauses.parse(text, node.alias())));
      }
    }
    return all;
  }

  /** The column that an index scan's conditions start with. */
  Optional<Column> firstIndexColumn(PlanNode scan) {
    return scan.condition(Clause.INDEX_COND)
        .or(() -> scan.condition(Clause.RECHECK_COND))
        .flatMap(
            text ->
                firstIndexColumns.computeIfAbsent(
                    text,
                    any ->
                        Comparison.in(text.expression()).stream()
                            .findFirst()
                            .flatMap(test -> test.left().column(scan.alias()))
                            .map(Reference::column)))
        .flatMap(name -> column(new Reference(scan.alias(), name)));
  }

  /** Above an Append, expressions name the parent (visits) of the scans (visits_1, visits_2). */
  Optional<Table> table(String alias) {
    return Optional.ofNullable(tables.getOrDefault(alias, tables.get(alias + "_1")));
  }

  Optional<Column> column(Reference reference) {
    return table(reference.alias()).flatMap(table -> table.column(reference.column()));
  }

  /** Or 0, for a column without statistics, such as one of a subquery. */
  double distinct(Reference reference) {
    return column(reference).map(Column::distinct).orElse(0.0);
  }

  /** The same for an expression, which has statistics only if it is a column. */
  double distinct(SqlText expression) {
    return distinctValues.computeIfAbsent(
        expression,
        any ->
            new Operand(expression.expression())
                .column(tables.size() == 1 ? tables.keySet().iterator().next() : "")
                .map(this::distinct)
                .orElse(0.0));
  }

  /** The rows of a relation that pass its own filters, whatever it is joined to. */
  Optional<Double> filteredRows(String alias) {
    return Optional.ofNullable(filteredRows.get(alias));
  }

  /** Whether it has a filter that can be run on a sample. */
  boolean hasKnownFilter(String alias) {
    return filtered.contains(alias);
  }

  /** The sets of columns that the joins make equal. */
  List<Set<Reference>> equivalenceClasses() {
    return equal.values().stream().distinct().toList();
  }

  /** The aliases that equalities connect with this one, itself included. */
  Set<String> joinedTo(String alias) {
    Set<String> reached = new HashSet<>(Set.of(alias));
    for (int size = 0; size < reached.size(); ) {
      size = reached.size();
      equal.forEach(
          (column, others) -> {
            if (reached.contains(column.alias())) {
              others.forEach(other -> reached.add(other.alias()));
            }
          });
    }
    return reached;
  }

  /** The columns with statistics that the joins make equal to this one, itself included. */
  List<Reference> equalTo(Reference column) {
    return equal.getOrDefault(column, Set.of(column)).stream()
        .filter(other -> distinct(other) > 0)
        .toList();
  }

  /**
   * With the column that has more distinct values, or else fewer rows, on the left. The other is
   * taken to refer to it.
   */
  Equality keyFirst(Equality equality) {
    int order =
        Comparator.<Reference>comparingDouble(this::distinct)
            .thenComparingDouble(column -> -rows(column.alias()))
            .compare(equality.left(), equality.right());
    return order >= 0 ? equality : equality.commuted();
  }

  /**
   * As the planner has it: the equalities are independent, and each key is referred to equally
   * often.
   */
  double plannedSelectivity(List<Equality> equalities) {
    double selectivity = 1;
    for (Equality equality : equalities) {
      selectivity /= distinct(keyFirst(equality).left());
    }
    return selectivity;
  }

  private double rows(String alias) {
    return table(alias).map(table -> table.storage().rows()).orElse(0.0);
  }

  private void link(Equality equality) {
    Set<Reference> all =
        new LinkedHashSet<>(equal.getOrDefault(equality.left(), Set.of(equality.left())));
    all.addAll(equal.getOrDefault(equality.right(), Set.of(equality.right())));
    all.forEach(column -> equal.put(column, all));
  }

  /**
   * A parameterized scan shows at least one row, so what its filter keeps shows only in the loop's
   * rows.
   */
  private void inferFilteredRows(PlanNode loop) {
    List<PlanNode> sides = loop.inputs();
    PlanNode inner =
        sides.get(1).is(NodeType.MEMOIZE) ? sides.get(1).inputs().get(0) : sides.get(1);
    Table table = tables.get(inner.alias());
    if (table == null || filteredRows.containsKey(inner.alias())) {
      return;
    }
    double rows = inner.rows();
    if (rows <= 1 && loop.joinType() == JoinType.INNER) {
      rows = Math.min(1, loop.rows() / Math.max(1, sides.get(0).rows()));
    }
    JoinClauses clauses = scanClauses(inner);
    for (Equality equality : clauses.from(Set.of(inner.alias()))) {
      rows *= Math.max(1, distinct(equality.left()));
    }
    double all = table.storage().rows();
    filteredRows.put(inner.alias(), clauses.others() ? Math.min(all, rows) : all);
  }
}
