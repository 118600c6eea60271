package amaze.cost;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Table;
import amaze.index.Condition;
import amaze.index.Key;
import amaze.plan.Operand;
import amaze.plan.PlanRelations;
import amaze.sql.Expression;
import java.util.Optional;
import java.util.Set;

/**
 * The conditions of a scan that are safe to run on a sample: those made of its own columns,
 * constants, and PostgreSQL's own types and operators. Any function but a few of its own could be
 * slow, or have side effects. The search path of a sample keeps a user's function of such a name
 * out.
 */
public final class BuiltInConditions {
  private static final Set<String> QUICK_FUNCTIONS =
      Set.of(
          "now",
          "current_date",
          "current_timestamp",
          "localtimestamp",
          "coalesce",
          "nullif",
          "greatest",
          "least",
          "lower",
          "upper",
          "substr",
          "substring",
          "left",
          "right",
          "length",
          "char_length",
          "btrim",
          "split_part",
          "starts_with",
          "date",
          "date_part",
          "date_trunc",
          "extract",
          "abs",
          "round");

  private BuiltInConditions() {}

  /** As SQL on the table alone, to be read with pg_catalog as the search path. */
  static Optional<String> of(PlanRelations.Scan scan) {
    String sql =
        scan.node().conditions().stream()
            .flatMap(condition -> condition.expression().conjuncts().stream())
            .flatMap(condition -> asWritten(condition, scan.alias(), scan.table()).stream())
            .sorted()
            .collect(joining(" AND "));
    return Optional.of(sql)
        .filter(text -> !text.isEmpty() && !scan.table().storage().partitioned());
  }

  /**
   * One condition as such SQL, from a plan that need not be verbose. A comparison with a literal
   * may be on any type, since the literal can take the column's.
   */
  public static Optional<String> sql(Expression condition, String alias, Table table) {
    Expression value =
        condition.right().is(Expression.Syntax.CAST) ? condition.right().left() : condition.right();
    boolean own =
        new Operand(condition).columns().stream().allMatch(column -> column.alias().equals(alias));
    return Key.plainColumn(condition.left(), table)
        .filter(
            column ->
                own && column.type().contains(".") && condition.isComparison() && value.isLiteral())
        .map(
            column -> new Condition(column, condition.name(), Optional.of(value.name())).toString())
        .or(() -> asWritten(condition, alias, table));
  }

  private static Optional<String> asWritten(Expression condition, String alias, Table table) {
    return condition.nodes().stream().allMatch(node -> isBuiltIn(node, alias, table))
        ? Optional.of("(" + new Operand(condition).withoutAlias().unwrapped().text() + ")")
        : Optional.empty();
  }

  /** Whether it is a call of generate_series whose arguments are safe and read no column. */
  static boolean isConstantSeries(Expression call) {
    return call.isNamed(Expression.Syntax.CALL, "generate_series")
        && call.qualifier().isEmpty()
        && call.arguments().stream()
            .flatMap(argument -> argument.nodes().stream())
            .allMatch(BuiltInConditions::isBuiltIn);
  }

  private static boolean isBuiltIn(Expression node, String alias, Table table) {
    return node.is(Expression.Syntax.COLUMN)
        ? (node.qualifier().isEmpty() || node.qualifier().equals(alias))
            && table.column(node.name()).filter(column -> !column.type().contains(".")).isPresent()
        : isBuiltIn(node);
  }

  private static boolean isBuiltIn(Expression node) {
    return switch (node.type()) {
      case CAST, COLLATE -> !node.name().contains(".");
      case AND, OR, NOT, OPERATOR, QUANTIFIED, IS, ARRAY, CONSTANT -> node.qualifier().isEmpty();
      case CALL -> node.qualifier().isEmpty() && QUICK_FUNCTIONS.contains(node.name());
      default -> false;
    };
  }
}
