package amaze.workload;

import amaze.catalog.Catalog;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Rows that a statement adds to a table, changes or deletes, over all its calls. Deleting leaves
 * indexes alone, and matters only to foreign keys.
 *
 * @param assigned the columns that it sets, where it updates
 */
public record Write(
    Table table, boolean inserts, boolean deletes, Set<Column> assigned, double rows) {

  static List<Write> in(Plan plan, Tokens sql, Statement statement, Catalog catalog) {
    List<Write> writes = new ArrayList<>();
    for (PlanNode node : plan.nodes()) {
      String operation = node.is(NodeType.MODIFY_TABLE) ? node.operator().command() : "";
      Optional<Table> table =
          operation.isEmpty() ? Optional.empty() : PlanRelations.table(node, catalog::table);
      if (table.isPresent()) {
        double estimated = node.input().map(PlanNode::rows).orElse(1.0);
        double perCall =
            node.equals(plan.root()) ? statement.rowsPerCall().orElse(estimated) : estimated;
        writes.add(of(operation, table.get(), sql, perCall * statement.calls()));
      }
    }
    return writes;
  }

  /** Nothing tells how the rows of a MERGE divide, so each of its actions counts for them all. */
  static Write of(String operation, Table table, Tokens sql, double rows) {
    boolean inserts = does("insert", operation, sql);
    boolean deletes = does("delete", operation, sql);
    Set<Column> assigned = operation.equalsIgnoreCase("delete") ? Set.of() : assigned(sql, table);
    return new Write(table, inserts, deletes, assigned, rows);
  }

  private static boolean does(String action, String operation, Tokens sql) {
    return operation.equalsIgnoreCase("merge")
        ? IntStream.range(0, sql.size()).anyMatch(i -> sql.reads(i, "then", action))
        : operation.equalsIgnoreCase(action);
  }

  /** Plans do not name what an UPDATE sets, so this reads the SET lists. */
  static Set<Column> assigned(Tokens sql, Table table) {
    Set<Column> columns = new LinkedHashSet<>();
    for (int i = 0; i < sql.size(); i++) {
      if (sql.get(i).is("set")) {
        Tokens rest = sql.from(i + 1);
        for (Tokens item : rest.slice(0, rest.find("where", "returning", ")")).split(",")) {
          item.slice(0, item.find("=") % Math.max(1, item.size())).list().stream()
              .filter(Token::isName)
              .forEach(name -> table.column(name.name()).ifPresent(columns::add));
        }
      }
    }
    return columns;
  }
}
