package amaze.lab.learned;

import amaze.catalog.Table;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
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

  private static final List<String> KEYS = List.of("Sort Key", "Group Key");
  private static final int RAREST = 4;

  private BagOfOperators() {}

  static List<String> of(Plan plan, List<Table> tables) {
    Set<String> words = new TreeSet<>();
    for (PlanNode node : plan.nodes()) {
      Optional<Table> scanned =
          node.text("Relation Name")
              .flatMap(
                  name -> tables.stream().filter(table -> table.name().equals(name)).findFirst());
      String head = node.type() + scanned.map(table -> " " + table.name()).orElse("");
      scanned.ifPresent(any -> words.add(head));
      for (String field : PlanNode.CONDITIONS) {
        Tokens condition = Tokens.of(node.text(field).orElse(""));
        for (int place : columns(condition, tables)) {
          String column = condition.get(place).name();
          Token next = condition.get(place + 1);
          boolean onTable = scanned.isPresent() && next.isComparison();
          words.add(head + " " + field + " " + column + (onTable ? " " + next.text() : ""));
          scanned
              .filter(any -> field.equals("Filter"))
              .ifPresent(
                  table ->
                      words.add(
                          OF_VALUES + table.name() + " " + column + " " + rarity(node, table)));
        }
      }
      for (String field : KEYS) {
        for (Tokens key : node.expressions(field)) {
          columns(key, tables).forEach(place -> words.add(field + " " + key.get(place).name()));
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
