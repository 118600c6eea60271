package amaze.lab.learned;

import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.sql.SqlText;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A plan as a bag of operators, without values. SWIRL has one word for a whole node. Here each
 * column of its conditions is one, so that a statement which was never seen still has known words.
 *
 * <pre>
 * Seq Scan on orders, Filter: (placed &gt; '2020-01-01'), a tenth of the rows
 *   =&gt;  "Seq Scan orders", "Seq Scan orders Filter placed &gt;", "selects orders placed 1"
 * </pre>
 */
final class BagOfOperators {
  /** Starts the words that tell of a filter's values, which only BALANCE reads. */
  static final String OF_VALUES = "selects ";

  private static final List<Clause> KEYS = List.of(Clause.SORT_KEY, Clause.GROUP_KEY);
  private static final int RAREST = 4;

  private BagOfOperators() {}

  static List<String> of(Plan plan, List<Table> tables) {
    Set<String> words = new TreeSet<>();
    for (PlanNode node : plan.nodes()) {
      Optional<Table> scanned =
          tables.stream()
              .filter(table -> table.name().equals(node.source().relation()))
              .findFirst();
      String head = node.typeName() + scanned.map(table -> " " + table.name()).orElse("");
      scanned.ifPresent(any -> words.add(head));
      for (Clause clause : Clause.CONDITIONS) {
        Tokens condition = node.condition(clause).map(SqlText::tokens).orElse(Tokens.of(""));
        for (int place : columns(condition, tables)) {
          String column = condition.get(place).name();
          Token next = condition.get(place + 1);
          boolean onTable = scanned.isPresent() && next.isComparison();
          words.add(
              head + " " + clause.label() + " " + column + (onTable ? " " + next.text() : ""));
          scanned
              .filter(any -> clause == Clause.FILTER)
              .ifPresent(
                  table ->
                      words.add(
                          OF_VALUES + table.name() + " " + column + " " + rarity(node, table)));
        }
      }
      for (Clause clause : KEYS) {
        for (SqlText text : node.expressions(clause)) {
          Tokens key = text.tokens();
          columns(key, tables)
              .forEach(place -> words.add(clause.label() + " " + key.get(place).name()));
        }
      }
    }
    return List.copyOf(words);
  }

  private static List<Integer> columns(Tokens expression, List<Table> tables) {
    return IntStream.range(0, expression.size())
        .filter(place -> expression.get(place).isName() && !expression.get(place + 1).is("."))
        .filter(
            place ->
                tables.stream()
                    .anyMatch(table -> table.column(expression.get(place).name()).isPresent()))
        .boxed()
        .toList();
  }

  /** In powers of ten. */
  private static long rarity(PlanNode scan, Table table) {
    double rows = Math.max(1, scan.rows());
    return Math.min(RAREST, Math.round(Math.log10(Math.max(rows, table.storage().rows()) / rows)));
  }
}
