package amaze.drift.perturb;

import amaze.sql.Expression;
import amaze.sql.Tokens;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a filter compares with constants: a column, or an expression on one table.
 *
 * @param reference the column, or one that the expression names
 * @param expression empty for a column
 */
record FilterSubject(
    ColumnReference reference,
    String expression,
    Supplier<List<ValueCandidates.ColumnValue>> values) {
  /** None for an expression whose values are not known. */
  static Optional<FilterSubject> of(
      Expression value, QueryBlock block, ValueCandidates values, Definitions definitions) {
    Optional<ColumnReference> column = block.reference(value);
    if (column.isPresent()) {
      return column.map(its -> new FilterSubject(its, "", () -> values.of(its)));
    }
    Tokens tokens = value.tokens();
    List<ColumnReference> named =
        block.named(tokens).stream().sorted(Comparator.comparing(ColumnReference::name)).toList();
    if (named.stream().map(each -> List.of(each.alias(), each.table())).distinct().count() != 1
        || tokens.list().stream().anyMatch(token -> token.is("select"))) {
      return Optional.empty();
    }
    ColumnReference first = named.get(0);
    String expression = block.unqualified(tokens);
    return definitions
        .distribution(
            first.table(), named.stream().map(ColumnReference::column).toList(), expression)
        .map(ValueCandidates::some)
        .map(some -> new FilterSubject(first, expression, () -> some));
  }

  boolean isSameAs(FilterSubject other) {
    return reference.equals(other.reference) && expression.equals(other.expression);
  }

  boolean isSortable() {
    return !expression.isEmpty() || reference.column().sortable();
  }

  /** An ON cannot name every table of its block, so there a column keeps to its own. */
  boolean mayBecome(ColumnReference other, boolean inJoin) {
    return expression.isEmpty()
        && !other.equals(reference)
        && (!inJoin || other.alias().equals(reference.alias()));
  }
}
