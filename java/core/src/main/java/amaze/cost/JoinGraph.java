package amaze.cost;

import amaze.catalog.Column;
import amaze.catalog.SampledStatistics;
import amaze.catalog.SampledStatistics.Side;
import amaze.catalog.Table;
import amaze.cost.JoinClauses.Equality;
import amaze.plan.Clause;
import amaze.plan.Comparison;
import amaze.plan.JoinType;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.Operand.Reference;
import amaze.plan.Plan;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One statement's relations and how selective their joins are, read once from its verbose plan.
 * Every other plan of the statement has the same aliases, and is judged by the same figures.
 */
public final class JoinGraph {
  /** From this ratio of distinct values on, a key may have a part that nothing refers to. */
  private static final double MOSTLY_UNUSED = 3;

  /** A filter that keeps up to this many times the used part is taken to aim at that part. */
  private static final double AIMED = 1.3;

  private static final Clause[] JOIN_CONDITIONS = {
    Clause.HASH_COND, Clause.MERGE_COND, Clause.JOIN_FILTER
  };
  private static final Clause[] SCAN_CONDITIONS = {
    Clause.INDEX_COND, Clause.RECHECK_COND, Clause.FILTER
  };

  /**
   * A narrow filter that reaches a key through a second scan of its table, as a day's does the
   * other days of its week.
   *
   * @param aliases both scans, and the relation that refers to the key
   * @param share of the key's values, those in use
   */
  private record SelfJoinFilter(List<String> aliases, double share) {
    boolean meetsIn(Set<String> outer, Set<String> inner) {
      return aliases.stream().allMatch(alias -> outer.contains(alias) || inner.contains(alias))
          && !outer.containsAll(aliases)
          && !inner.containsAll(aliases);
    }
  }

  private final SampledStatistics sampled;
  private final List<SelfJoinFilter> relays;
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, Double> filteredRows = new HashMap<>();
  private final Map<Reference, Set<Reference>> equal = new HashMap<>();
  private final Map<List<String>, JoinClauses> parsed = new HashMap<>();
  private final Map<SqlText, Optional<String>> searched = new HashMap<>();
  private final Map<SqlText, Double> keys = new HashMap<>();
  private final Map<Reference, PlanFeatures.Source> sources = new HashMap<>();

  public JoinGraph(Plan plan, PlanRelations scans, SampledStatistics sampled) {
    this.sampled = sampled;
    for (PlanRelations.Scan scan : scans.all()) {
      tables.put(scan.alias(), scan.table());
      if (scanTests(scan.node()).equalities().isEmpty()) {
        filteredRows.put(scan.alias(), scan.node().rows());
      }
    }
    for (PlanNode node : plan.nodes()) {
      (node.scansTable() ? scanTests(node) : joinTests(node)).equalities().forEach(this::link);
      if (node.is(NodeType.NESTED_LOOP)) {
        inferFilter(node);
      }
    }
    // A verbose plan spells its conditions as no later plan will.
    parsed.clear();
    relays = tables.keySet().stream().flatMap(alias -> relay(alias).stream()).toList();
  }

  JoinClauses joinTests(PlanNode join) {
    return tests(join, JOIN_CONDITIONS);
  }

  JoinClauses scanTests(PlanNode scan) {
    return tests(scan, SCAN_CONDITIONS);
  }

  JoinClauses tests(PlanNode node, Clause... clauses) {
    JoinClauses all = JoinClauses.NONE;
    for (Clause clause : clauses) {
      Optional<SqlText> text = node.condition(clause);
      if (text.isPresent()) {
        all =
            all.and(
                parsed.computeIfAbsent(
                    List.of(text.get().text(), node.alias()),
                    key -> JoinClauses.parse(text.get(), node.alias())));
      }
    }
    return all;
  }

  /** The name of the column that an index scan's search starts with. */
  Optional<String> firstSearched(PlanNode scan) {
    return searched.computeIfAbsent(
        scan.condition(Clause.INDEX_COND)
            .or(() -> scan.condition(Clause.RECHECK_COND))
            .orElse(new SqlText("")),
        condition ->
            Comparison.in(condition.tokens()).stream()
                .findFirst()
                .flatMap(test -> test.left().column(scan.alias()))
                .map(Reference::column));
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
    return keys.computeIfAbsent(
        expression,
        any ->
            new Operand(expression.tokens())
                .column(tables.size() == 1 ? tables.keySet().iterator().next() : "")
                .map(this::distinct)
                .orElse(0.0));
  }

  /** From 0, where an index on this column reads the table in order, to 1 for a block a row. */
  double scatter(Table table, Column column) {
    double unordered = 1 - column.correlation() * column.correlation();
    return unordered < 0.1 ? unordered : Math.min(unordered, sampled.blocksPerRow(table, column));
  }

  /** What a scan reads. The many plans of a statement share these. */
  PlanFeatures.Source source(PlanNode scan) {
    return sources.computeIfAbsent(
        new Reference(scan.alias(), firstSearched(scan).orElse("")),
        key ->
            table(key.alias())
                .map(table -> source(table, column(key)))
                .orElse(PlanFeatures.Source.NONE));
  }

  private PlanFeatures.Source source(Table table, Optional<Column> column) {
    return new PlanFeatures.Source(
        table.name(),
        column.map(Column::name).orElse(""),
        PlanFeatures.figure(table.storage().rows()),
        PlanFeatures.figure((double) table.storage().pages()),
        PlanFeatures.figure(column.map(Column::distinct).orElse(0.0)),
        PlanFeatures.figure(
            column.map(each -> 1 - each.correlation() * each.correlation()).orElse(0.0)),
        PlanFeatures.figure(column.map(each -> sampled.skew(table, each)).orElse(0.0)));
  }

  /** The rows of a relation that pass its own filters, whatever it is joined to. */
  Optional<Double> filteredRows(String alias) {
    return Optional.ofNullable(filteredRows.get(alias));
  }

  /**
   * The share of pairs of rows that pass these equalities, whose left columns are the outer side's.
   *
   * @param largerSide its rows stand in for the distinct values where no column has statistics
   */
  double selectivity(
      List<Equality> tests, Set<String> outer, Set<String> inner, double largerSide) {
    List<Equality> known = new ArrayList<>();
    double unknown = 1;
    for (Equality test : tests) {
      double left = distinct(test.left());
      double right = distinct(test.right());
      if (left > 0 && right > 0) {
        known.add(test);
      } else {
        unknown = Math.max(unknown, left + right > 0 ? left + right : largerSide);
      }
    }
    double independent = independent(known);
    double selectivity =
        Math.min(
            1 / unknown,
            known.size() > 1 ? Math.max(independent, asOneKey(known, outer, inner)) : independent);
    for (SelfJoinFilter relay : relays) {
      selectivity /= relay.meetsIn(outer, inner) ? relay.share() : 1;
    }
    return Math.min(1, selectivity);
  }

  /** At most one for each relation that has no filter of its own. */
  private Optional<SelfJoinFilter> relay(String alias) {
    Table table = tables.get(alias);
    if (table == null || filteredRows(alias).orElse(0.0) < table.storage().rows() / 2) {
      return Optional.empty();
    }
    List<Equality> tests =
        equal.keySet().stream()
            .filter(own -> own.alias().equals(alias))
            .flatMap(
                own ->
                    equal.getOrDefault(own, Set.of()).stream()
                        .map(other -> new Equality(own, other)))
            .filter(
                test ->
                    !test.right().alias().equals(alias)
                        && distinct(test.left()) > 0
                        && distinct(test.right()) > 0)
            .sorted(Comparator.comparing(Equality::toString))
            .toList();
    return tests.stream()
        .filter(
            twin ->
                table.equals(tables.get(twin.right().alias()))
                    && twin.left().column().equals(twin.right().column()))
        .flatMap(
            twin ->
                tests.stream()
                    .filter(key -> !key.left().equals(twin.left()))
                    .map(
                        key ->
                            new SelfJoinFilter(
                                List.of(alias, twin.right().alias(), key.right().alias()),
                                shareInUse(key.left(), key.right(), twin.right().alias()))))
        .filter(relay -> relay.share() < 1)
        .findFirst();
  }

  /** As the planner has it, but for keys of which only a part is in use. */
  private double independent(List<Equality> tests) {
    double selectivity = 1;
    for (Equality test : tests) {
      boolean leftIsKey = distinct(test.left()) >= distinct(test.right());
      Reference key = leftIsKey ? test.left() : test.right();
      selectivity /=
          distinct(key) * shareInUse(key, leftIsKey ? test.right() : test.left(), key.alias());
    }
    return selectivity;
  }

  /** Nobody asks for the sales of a year in which there were none, so a narrow filter hits. */
  private double shareInUse(Reference key, Reference referring, String filtered) {
    double least = distinct(referring) / distinct(key);
    Optional<Double> kept = filteredRows(filtered);
    if (least * MOSTLY_UNUSED > 1 || kept.isEmpty()) {
      return 1;
    }
    Side keys = side(List.of(key));
    double share = Math.max(least, sampled.shareInRange(keys, side(List.of(referring))));
    return share * MOSTLY_UNUSED < 1 && kept.get() <= AIMED * share * keys.table().storage().rows()
        ? share
        : 1;
  }

  /** Measures the two relations that share most of the equalities, directly or through others. */
  private double asOneKey(List<Equality> tests, Set<String> outer, Set<String> inner) {
    Map<List<String>, Map<Equality, Equality>> byRelations = new LinkedHashMap<>();
    for (Equality test : tests) {
      for (Reference left : equalTo(test.left(), outer)) {
        for (Reference right : equalTo(test.right(), inner)) {
          byRelations
              .computeIfAbsent(List.of(left.alias(), right.alias()), any -> new LinkedHashMap<>())
              .put(test, new Equality(left, right));
        }
      }
    }
    Map<Equality, Equality> shared =
        byRelations.values().stream().max(Comparator.comparingInt(Map::size)).orElse(Map.of());
    if (shared.size() < 2) {
      return 0;
    }
    List<Equality> key = new ArrayList<>(shared.values());
    key.sort(
        Comparator.comparing(
            each -> Collections.min(List.of(each.left().column(), each.right().column()))));
    return sampled.selectivity(
            side(key.stream().map(Equality::left).toList()),
            side(key.stream().map(Equality::right).toList()))
        * independent(tests.stream().filter(test -> !shared.containsKey(test)).toList());
  }

  private List<Reference> equalTo(Reference column, Set<String> aliases) {
    return equal.getOrDefault(column, Set.of(column)).stream()
        .filter(other -> aliases.contains(other.alias()) && distinct(other) > 0)
        .toList();
  }

  private Side side(List<Reference> columns) {
    return new Side(
        table(columns.get(0).alias()).orElseThrow(),
        columns.stream().map(each -> column(each).orElseThrow()).toList());
  }

  private void link(Equality test) {
    Set<Reference> all = new LinkedHashSet<>(equal.getOrDefault(test.left(), Set.of(test.left())));
    all.addAll(equal.getOrDefault(test.right(), Set.of(test.right())));
    all.forEach(column -> equal.put(column, all));
  }

  /** A lookup shows at least one row, so what its filter keeps shows only in the loop's rows. */
  private void inferFilter(PlanNode loop) {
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
    JoinClauses tests = scanTests(inner);
    for (Equality test : tests.equalities()) {
      rows *= Math.max(1, distinct(test.from(Set.of(inner.alias())).left()));
    }
    double all = table.storage().rows();
    filteredRows.put(inner.alias(), tests.others() ? Math.min(all, rows) : all);
  }
}
