package amaze.plan;

import amaze.catalog.Column;
import amaze.index.Key;
import amaze.plan.PlanRelations.Scan;
import amaze.plan.ScanPredicate.Place;
import amaze.sql.SqlText;
import amaze.sql.Tokens;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Reads each {@link ScanPredicate} from a verbose plan. */
public final class ScanPredicateReader {
  /**
   * What an operator becomes when its sides are swapped. Any other cannot be read from the right.
   */
  private static final Map<String, String> COMMUTED =
      Map.ofEntries(
          Map.entry("=", "="),
          Map.entry("<", ">"),
          Map.entry(">", "<"),
          Map.entry("<=", ">="),
          Map.entry(">=", "<="),
          Map.entry("@>", "<@"),
          Map.entry("<@", "@>"),
          Map.entry("&&", "&&"),
          Map.entry("@@", "@@"),
          Map.entry("%", "%"),
          Map.entry("<%", "%>"),
          Map.entry("<<", ">>"),
          Map.entry("<<=", ">>="),
          Map.entry(ScanPredicate.NEAREST, ScanPredicate.NEAREST));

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
        condition.tokens().unwrapped().split("and").forEach(test -> reader.readTest(node, test));
      }
      reader.readOrder(node.is(NodeType.SORT) ? node.expressions(Clause.SORT_KEY) : List.of());
    }
    return List.copyOf(reader.found);
  }

  private void readTest(PlanNode node, Tokens conjunct) {
    List<Tokens> arms = conjunct.unwrapped().split("or");
    Place place =
        node.scansTable() ? (arms.size() > 1 ? Place.ALTERNATIVE : Place.FILTER) : Place.JOIN;
    if (place == Place.JOIN && (arms.size() > 1 || !node.isJoin())) {
      return;
    }
    groups++;
    for (Tokens arm : arms) {
      Tokens test = arm.unwrapped();
      boolean negated = test.get(0).is("not");
      List<Comparison> comparisons = Comparison.in(test);
      if (comparisons.size() != 1 || test.find("and") < test.size()) {
        continue;
      }
      Comparison only = comparisons.get(0);
      boolean lone = only.right().tokens().size() == 0 && only.operator().equals("=");
      if (lone || !negated) {
        String operator = lone ? (negated ? "NOT" : "") : only.operator();
        bothWays(
            only,
            operator,
            node.scansTable() ? Optional.of(node.alias()) : Optional.empty(),
            place,
            arms.size(),
            Key::of);
      }
    }
  }

  private void readOrder(List<SqlText> sortKeys) {
    groups++;
    int before = found.size();
    for (int i = 0; i < sortKeys.size() && found.size() == before + i; i++) {
      Tokens key = sortKeys.get(i).tokens();
      boolean descending = key.find("desc") < key.size();
      int nulls = key.find("nulls");
      boolean nullsFirst = nulls < key.size() ? key.get(nulls + 1).is("first") : descending;
      Tokens value = key.slice(0, key.find("desc", "nulls"));
      if (key.find("collate", "using") < key.size()) {
        return;
      }
      List<Comparison> distance = Comparison.in(value);
      boolean nearest =
          distance.size() == 1
              && distance.get(0).operator().equals(ScanPredicate.NEAREST)
              && !descending;
      bothWays(
          nearest
              ? distance.get(0)
              : new Comparison(new Operand(value), "", new Operand(Tokens.of("")), false),
          nearest ? ScanPredicate.NEAREST : "",
          Optional.empty(),
          Place.ORDER,
          sortKeys.size(),
          (sql, column) -> new Key(sql, column, "", descending, nullsFirst));
    }
  }

  private void bothWays(
      Comparison test,
      String operator,
      Optional<String> alias,
      Place place,
      int size,
      BiFunction<String, Optional<Column>, Key> keys) {
    for (Comparison side :
        test.list() || !COMMUTED.containsKey(operator)
            ? List.of(test)
            : List.of(test, test.mirrored())) {
      Set<String> own = aliases(side.left());
      Scan scan = own.size() == 1 ? scans.get(own.iterator().next()) : null;
      if (scan == null
          || aliases(side.right()).contains(scan.alias())
          || !alias.orElse(scan.alias()).equals(scan.alias())) {
        continue;
      }
      Optional<Column> column = plainColumn(side.left(), scan);
      found.add(
          new ScanPredicate(
              scan.table(),
              scan.alias(),
              keys.apply(
                  column
                      .map(Column::sql)
                      .orElseGet(() -> side.left().withoutAlias().unwrapped().text()),
                  column),
              place,
              side.equals(test) ? operator : COMMUTED.getOrDefault(operator, operator),
              (side.list() ? "ANY " : "") + side.right().tokens().text(),
              groups,
              size));
    }
  }

  /** A varchar is compared as text, and that cast is no expression. */
  private static Optional<Column> plainColumn(Operand operand, Scan scan) {
    Tokens tokens = operand.tokens().unwrapped();
    return operand
        .column()
        .flatMap(reference -> scan.table().column(reference.column()))
        .filter(
            column ->
                tokens.size() == 3
                    || (tokens.size() == 7
                        && tokens
                            .get(6)
                            .is(
                                column.type().equals("character varying")
                                    ? "text"
                                    : column.type())));
  }

  private static Set<String> aliases(Operand operand) {
    return operand.columns().stream().map(Operand.Reference::alias).collect(Collectors.toSet());
  }
}
