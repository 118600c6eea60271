package amaze.plan;

import amaze.catalog.Column;
import amaze.index.Condition;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.PlanRelations.Scan;
import amaze.plan.ScanPredicate.Place;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Quoting;
import amaze.sql.SortKey;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads each {@link ScanPredicate} from a verbose plan. */
public final class ScanPredicateReader {
  /** Where the predicates of one conjunct or one ORDER BY stand, and how many parts that has. */
  private record Group(PlanNode node, Place place, int number, int size) {}

  private final Map<String, Scan> scans = new HashMap<>();
  private final Set<ScanPredicate> found = new LinkedHashSet<>();
  private int groups;

  private ScanPredicateReader(PlanRelations all) {
    all.all().forEach(scan -> scans.put(scan.alias(), scan));
  }

  public static List<ScanPredicate> read(Plan plan, PlanRelations scans) {
    ScanPredicateReader reader = new ScanPredicateReader(scans);
    for (PlanNode node : plan.nodes()) {
      for (SqlText condition : node.conditions()) {
        condition.expression().conjuncts().forEach(test -> reader.readConjunct(node, test));
      }
      if (node.is(NodeType.SORT, NodeType.INCREMENTAL_SORT)) {
        reader.readOrder(node);
      }
    }
    return List.copyOf(reader.found);
  }

  /** Those that a plan leaves out, because the partial index that it reads guarantees them. */
  public static List<ScanPredicate> implied(PlanRelations scans, ExistingIndexes existing) {
    List<ScanPredicate> implied = new ArrayList<>();
    for (Scan scan : scans.all()) {
      List<Condition> conditions =
          scan.node()
              .index()
              .map(existing.of(scan.table())::get)
              .flatMap(Index::conditions)
              .orElse(List.of());
      for (Condition condition : conditions) {
        implied.add(
            new ScanPredicate(
                scan.table(),
                scan.alias(),
                Key.of(condition.column()),
                Place.FILTER,
                condition.operator(),
                condition.value().map(Quoting::literal).orElse(""),
                Optional.of(condition.value().stream().toList()),
                0,
                1));
      }
    }
    return implied;
  }

  private void readConjunct(PlanNode node, Expression conjunct) {
    List<Expression> arms = conjunct.disjuncts();
    if (!node.scansTable() && (arms.size() > 1 || !node.isJoin())) {
      return;
    }
    Place place =
        node.scansTable() ? (arms.size() > 1 ? Place.ALTERNATIVE : Place.FILTER) : Place.JOIN;
    Group group = new Group(node, place, ++groups, arms.size());
    for (Expression arm : arms) {
      List<Comparison> tests = Comparison.in(arm);
      if (tests.size() != 1) {
        continue;
      }
      Comparison test = tests.get(0);
      SortKey ascending = new SortKey(arm, false, false);
      if (test.operator().equals("=") && test.right().expression().equals(Expression.NONE)) {
        add(group, lone(test.left().expression(), arm.is(Syntax.NOT) ? "NOT" : ""), ascending);
      } else if (!arm.is(Syntax.NOT)) {
        addBothWays(group, test, ascending);
      }
    }
  }

  private void readOrder(PlanNode sort) {
    List<SqlText> keys = sort.expressions(Clause.SORT_KEY);
    Group group = new Group(sort, Place.ORDER, ++groups, keys.size());
    int before = found.size();
    for (int i = 0; i < keys.size() && found.size() == before + i; i++) {
      SortKey key = SortKey.of(keys.get(i).tokens());
      Expression value = key.value();
      if (value.tokens().find("collate", "using") < value.tokens().size()) {
        return;
      }
      boolean nearest = value.isNamed(Syntax.OPERATOR, ScanPredicate.NEAREST) && !key.descending();
      addBothWays(group, nearest ? Comparison.in(value).get(0) : lone(value, ""), key);
    }
  }

  private void addBothWays(Group group, Comparison test, SortKey order) {
    add(group, test, order);
    if (test.commutes()) {
      add(group, test.mirrored(), order);
    }
  }

  /** If its left side is of one scan alone, and its right side is not of that one. */
  private void add(Group group, Comparison test, SortKey order) {
    Set<String> own = aliases(test.left());
    Scan scan = own.size() == 1 ? scans.get(own.iterator().next()) : null;
    if (scan == null
        || aliases(test.right()).contains(scan.alias())
        || (group.node().scansTable() && !group.node().alias().equals(scan.alias()))) {
      return;
    }
    Optional<Column> column = Key.plainColumn(test.left().expression(), scan.table());
    String sql =
        column.map(Column::sql).orElseGet(() -> test.left().withoutAlias().unwrapped().text());
    Expression value = test.right().expression();
    found.add(
        new ScanPredicate(
            scan.table(),
            scan.alias(),
            new Key(sql, column, "", order.descending(), order.nullsFirst()),
            group.place(),
            test.operator(),
            (test.list() ? "ANY " : "") + value.tokens().text(),
            literals(value, test.operator()),
            group.number(),
            group.size()));
  }

  private static Optional<List<String>> literals(Expression value, String operator) {
    if (value.equals(Expression.NONE)) {
      return Optional.of(List.of());
    }
    Expression constant = value.is(Syntax.CAST) ? value.left() : value;
    // The input function of a user's type is no part of the key, and must not run with its rights.
    boolean usersType = value.is(Syntax.CAST) && value.name().contains(".");
    return constant.isLiteral() && !(usersType && ScanPredicate.needsOperatorClass(operator))
        ? Optional.of(List.of(constant.name()))
        : Optional.empty();
  }

  private static Comparison lone(Expression value, String operator) {
    return Comparison.of(value, operator, Expression.NONE, false);
  }

  private static Set<String> aliases(Operand operand) {
    return operand.columns().stream().map(Operand.Reference::alias).collect(Collectors.toSet());
  }
}
