package amaze.index.hazard;

import amaze.catalog.Table;
import java.util.List;
import java.util.Optional;

/**
 * A row of amaze.approvals: a hazard that a role accepts on the tables that it owns. What is empty
 * stands for any.
 *
 * @param table with its schema, as SQL
 */
public record Approval(
    String role,
    Optional<Hazard.Cause> kind,
    Optional<String> table,
    Optional<String> column,
    Optional<String> expression) {

  public static Approval ofKind(String role, Hazard.Cause kind) {
    return new Approval(
        role, Optional.of(kind), Optional.empty(), Optional.empty(), Optional.empty());
  }

  public static Approval ofColumn(String role, Table table, String column) {
    return new Approval(
        role, Optional.empty(), Optional.of(table.sql()), Optional.of(column), Optional.empty());
  }

  /**
   * The narrowest ones that cover a hazard: for its expression, or else for each of its columns.
   */
  public static List<Approval> of(String role, Table table, Hazard hazard) {
    Optional<Hazard.Cause> kind = Optional.of(hazard.kind());
    Optional<String> on = Optional.of(table.sql());
    return hazard.expression().isPresent()
        ? List.of(new Approval(role, kind, on, Optional.empty(), hazard.expression()))
        : hazard.columns().stream()
            .map(column -> new Approval(role, kind, on, Optional.of(column), Optional.empty()))
            .toList();
  }

  /** Whether it covers what one column contributes to a hazard. Its role is not looked at. */
  boolean covers(Table of, Hazard hazard, String itsColumn) {
    return kind.map(hazard.kind()::equals).orElse(true)
        && table.map(of.sql()::equals).orElse(true)
        && column.map(itsColumn::equals).orElse(true)
        && (expression.isEmpty() || expression.equals(hazard.expression()));
  }
}
