package amaze.cost;

import static java.util.stream.Collectors.joining;

import amaze.plan.Operand;
import amaze.plan.PlanRelations;
import amaze.sql.Expression;
import java.util.Optional;

/**
 * The conditions of a scan that are safe to run on a sample: those made of its own columns,
 * constants, and PostgreSQL's own types and operators. A function could be slow, or have side
 * effects.
 */
final class BuiltInConditions {
  private BuiltInConditions() {}

  /** As SQL on the table alone, to be read with pg_catalog as the search path. */
  static Optional<String> of(PlanRelations.Scan scan) {
    String sql =
        scan.node().conditions().stream()
            .flatMap(condition -> condition.expression().conjuncts().stream())
            .filter(condition -> condition.nodes().stream().allMatch(node -> isBuiltIn(node, scan)))
            .map(condition -> "(" + new Operand(condition).withoutAlias().unwrapped().text() + ")")
            .sorted()
            .collect(joining(" AND "));
    return Optional.of(sql)
        .filter(text -> !text.isEmpty() && !scan.table().storage().partitioned());
  }

  private static boolean isBuiltIn(Expression node, PlanRelations.Scan scan) {
    return switch (node.type()) {
      case COLUMN ->
          node.qualifier().equals(scan.alias())
              && scan.table()
                  .column(node.name())
                  .filter(column -> !column.type().contains("."))
                  .isPresent();
      case CAST, COLLATE -> !node.name().contains(".");
      case AND, OR, NOT, OPERATOR, QUANTIFIED, IS, ARRAY, CONSTANT -> node.qualifier().isEmpty();
      default -> false;
    };
  }
}
