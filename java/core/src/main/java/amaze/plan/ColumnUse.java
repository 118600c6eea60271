package amaze.plan;

import amaze.catalog.Column;

/**
 * One way in which a statement uses a column: the paper's operator type.
 *
 * @param partner for a join, the alias of the other relation
 */
public record ColumnUse(Column column, Purpose kind, String operator, String partner) {
  /** What a B-tree could do for this use. */
  public enum Purpose {
    EQUALITY,
    RANGE,
    JOIN,
    SORT,
    GROUP,
    /** A predicate that no B-tree on the bare column answers, such as {@code <>}. */
    OTHER
  }

  public static ColumnUse of(Column column, Purpose kind, String operator) {
    return new ColumnUse(column, kind, operator, "");
  }

  /** The operator, or the clause where there is none. */
  public String operatorType() {
    return kind == Purpose.SORT ? "ORDER BY" : operator;
  }

  /** As in a reason: {@code l_partkey = ?}. It never holds a value. */
  public String description() {
    return switch (kind) {
      case JOIN -> "join on " + column;
      case SORT, GROUP -> operator + " " + column;
      case EQUALITY, RANGE, OTHER ->
          column + " " + operator + (operator.startsWith("IS") ? "" : " ?");
    };
  }
}
