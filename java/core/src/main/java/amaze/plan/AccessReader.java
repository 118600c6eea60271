package amaze.plan;

import amaze.catalog.Column;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.PlanRelations.Scan;
import amaze.plan.PlanRelations.ScanColumn;
import amaze.sql.Expression;
import amaze.sql.SortKey;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads from a verbose plan how a statement uses each table: section 5.1 of the AMAZe paper. The
 * server has resolved views, partitions and names by then.
 */
public final class AccessReader {

  private static final class Findings {
    private final Set<ColumnUse> uses = new LinkedHashSet<>();
    private final Set<List<Key>> orders = new LinkedHashSet<>();
    private final Set<List<Column>> groupings = new LinkedHashSet<>();
    private final Set<Column> read = new LinkedHashSet<>();
  }

  private final PlanRelations scans;
  private final Map<String, Findings> findings = new HashMap<>();

  private AccessReader(PlanRelations scans) {
    this.scans = scans;
  }

  public static List<TableAccess> read(Plan plan, PlanRelations scans, ExistingIndexes existing) {
    AccessReader reader = new AccessReader(scans);
    for (PlanNode node : plan.nodes()) {
      node.conditions().forEach(condition -> reader.readCondition(condition.expression()));
      reader.readOrder(node.expressions(Clause.SORT_KEY));
      reader.readGrouping(node.expressions(Clause.GROUP_KEY));
      if (!node.scansTable()) {
        node.expressions(Clause.OUTPUT).forEach(output -> reader.readOutput(output.expression()));
      }
    }
    boolean limited = plan.nodes().stream().anyMatch(node -> node.is(NodeType.LIMIT));
    for (Scan scan : scans.all()) {
      reader.readScanOutput(scan, plan);
      if (limited) {
        reader.readIndexOrder(scan, existing);
      }
    }
    // Partitions that are read alike count once.
    return scans.all().stream().map(reader::access).distinct().toList();
  }

  private TableAccess access(Scan scan) {
    Findings found = of(scan);
    return new TableAccess(
        scan.table(),
        List.copyOf(found.uses),
        List.copyOf(found.orders),
        List.copyOf(found.groupings),
        found.read);
  }

  private Findings of(Scan scan) {
    return findings.computeIfAbsent(scan.alias(), any -> new Findings());
  }

  private void readCondition(Expression condition) {
    noteRead(condition);
    for (Comparison comparison : Comparison.in(condition)) {
      readLeftSide(comparison);
      readLeftSide(comparison.mirrored());
    }
  }

  private void readLeftSide(Comparison test) {
    List<String> others = test.right().columns().stream().map(Operand.Reference::alias).toList();
    String operator =
        test.list() && test.isEquality() ? "IN" : Comparison.spelling(test.operator());
    for (ScanColumn target : scans.resolve(test.left())) {
      Column column = target.column();
      ColumnUse use;
      if (others.contains(target.scan().alias())
          || Key.plainColumn(test.left().expression(), target.scan().table()).isEmpty()) {
        use = ColumnUse.of(column, Purpose.OTHER, operator);
      } else if (test.isEquality()) {
        use =
            others.isEmpty()
                ? ColumnUse.of(column, Purpose.EQUALITY, operator)
                : new ColumnUse(column, Purpose.JOIN, "JOIN", others.get(0));
      } else {
        boolean bounded = test.isRange() || List.of("LIKE", "IS NOT NULL").contains(operator);
        use = ColumnUse.of(column, bounded ? Purpose.RANGE : Purpose.OTHER, operator);
      }
      of(target.scan()).uses.add(use);
    }
  }

  /** An index can supply an order as far as its keys come from one table. */
  private void readOrder(List<SqlText> sortKeys) {
    Map<String, List<Key>> orders = new LinkedHashMap<>();
    for (int position = 0; position < sortKeys.size(); position++) {
      SortKey key = SortKey.of(sortKeys.get(position).tokens());
      noteRead(key.value());
      // An index that the caller names may have the key's collation.
      if (scans.indexable(key.value()).isEmpty()) {
        scans
            .resolve(new Operand(key.value()))
            .forEach(
                target ->
                    of(target.scan())
                        .uses
                        .add(ColumnUse.of(target.column(), Purpose.OTHER, "ORDER BY")));
      }
      for (ScanColumn target : scans.indexable(key.value())) {
        of(target.scan()).uses.add(ColumnUse.of(target.column(), Purpose.SORT, "ORDER BY"));
        List<Key> order = orders.computeIfAbsent(target.scan().alias(), any -> new ArrayList<>());
        if (order.size() == position) {
          order.add(Key.of(target.column(), key.descending(), key.nullsFirst()));
        }
      }
    }
    scans.all().forEach(scan -> noteOrder(scan, orders.getOrDefault(scan.alias(), List.of())));
  }

  /** Under a LIMIT, an index scan may be there for its order, which then shows in no Sort. */
  private void readIndexOrder(Scan scan, ExistingIndexes existing) {
    Optional<Index> index =
        scan.node()
            .index()
            .filter(any -> scan.node().has(Clause.FILTER))
            .map(name -> existing.of(scan.table()).get(name))
            .filter(found -> found.isBtree() && found.isPlain());
    if (index.isPresent()) {
      noteOrder(scan, index.get().keys());
      for (Key key : index.get().keys()) {
        key.column().ifPresent(c -> of(scan).uses.add(ColumnUse.of(c, Purpose.SORT, "ORDER BY")));
      }
    }
  }

  private void noteOrder(Scan scan, List<Key> order) {
    if (!order.isEmpty()) {
      of(scan).orders.add(List.copyOf(order));
    }
  }

  private void readGrouping(List<SqlText> groupKeys) {
    Map<String, List<Column>> groupings = new LinkedHashMap<>();
    for (SqlText key : groupKeys) {
      noteRead(key.expression());
      for (ScanColumn target : scans.indexable(key.expression())) {
        of(target.scan()).uses.add(ColumnUse.of(target.column(), Purpose.GROUP, "GROUP BY"));
        groupings
            .computeIfAbsent(target.scan().alias(), any -> new ArrayList<>())
            .add(target.column());
      }
    }
    for (Scan scan : scans.all()) {
      Optional.ofNullable(groupings.get(scan.alias())).ifPresent(of(scan).groupings::add);
    }
  }

  /** An index answers min() and max() from one of its ends. */
  private void readOutput(Expression output) {
    noteRead(output);
    for (Expression call : output.nodes()) {
      if (call.isNamed(Expression.Syntax.CALL, "min", "max")) {
        for (ScanColumn target : scans.indexable(call.left())) {
          of(target.scan()).uses.add(ColumnUse.of(target.column(), Purpose.SORT, "min or max of"));
          noteOrder(target.scan(), List.of(Key.of(target.column())));
        }
      }
    }
  }

  /** A scan below another node may list all columns, needed or not, to save itself a copy. */
  private void readScanOutput(Scan scan, Plan plan) {
    List<SqlText> outputs = scan.node().expressions(Clause.OUTPUT);
    if (plan.nodes().size() == 1 || outputs.size() != scan.table().columns().size()) {
      outputs.forEach(output -> noteRead(output.expression()));
    }
  }

  private void noteRead(Expression expression) {
    for (Expression node : expression.nodes()) {
      if (node.is(Expression.Syntax.COLUMN)) {
        scans.indexable(node).forEach(target -> of(target.scan()).read.add(target.column()));
      }
    }
  }
}
