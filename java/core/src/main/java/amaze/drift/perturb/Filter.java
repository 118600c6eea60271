package amaze.drift.perturb;

import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A predicate that compares a column or an expression with constants, and its slots. */
final class Filter {
  static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

  /**
   * What a constant is to its filter. A generator would hardly learn that from the tokens before
   * it.
   */
  static final List<String> ROLES =
      List.of("lower bound", "upper bound", "wanted value", "other value");

  /** A constant that limits a range from one side. */
  private record Bound(Filter filter, int number, boolean lower) {
    Slot slot() {
      return filter.constantSlots.get(number);
    }
  }

  private final Function<Constraint, Stream<ColumnReference>> otherColumns;
  private final ValueCandidates values;
  private final FilterSubject subject;
  private final Expression test;
  private final String operator;
  private final List<Tokens> constants;
  private final Slot columnSlot;
  private final Slot operatorSlot;
  private final List<Slot> constantSlots = new ArrayList<>();
  private final Map<Integer, Bound> opposites = new HashMap<>();

  /**
   * @param otherColumns those that may take the subject's place
   */
  Filter(
      Expression test,
      FilterSubject subject,
      ValueCandidates values,
      Function<Constraint, Stream<ColumnReference>> otherColumns) {
    Tokens whole = test.tokens().unwrapped();
    Tokens column = test.left().tokens();
    this.otherColumns = otherColumns;
    this.values = values;
    this.subject = subject;
    this.test = test;
    constants = test.arguments().stream().skip(1).map(Expression::tokens).toList();
    operator = test.isComparison() ? test.name() : whole.get(column.size()).name();
    columnSlot =
        new Slot(
            Slot.Type.COLUMN, subject.reference().word(), List.of(column), whole, this::columns);
    operatorSlot =
        new Slot(
            Slot.Type.OPERATOR,
            operator,
            List.of(whole.from(column.size()).slice(0, 1)),
            whole,
            any -> operators());
    for (Tokens constant : constants) {
      int number = constantSlots.size();
      constantSlots.add(
          new Slot(
              Slot.Type.VALUE,
              role(number),
              List.of(constant),
              whole,
              walk -> values(walk, number)));
    }
    if (test.is(Syntax.BETWEEN)) {
      oppose(new Bound(this, 0, true), new Bound(this, 1, false));
    }
  }

  /** Not so for a join or a subquery. */
  static boolean comparesWithConstants(Expression test) {
    boolean simple =
        (test.isComparison() && test.qualifier().isEmpty())
            || test.is(Syntax.LIKE, Syntax.BETWEEN, Syntax.IN)
            || test.isNamed(Syntax.IS, "IS NULL", "IS NOT NULL");
    return simple && test.arguments().stream().skip(1).allMatch(FilterLiterals::isOne);
  }

  Stream<Slot> slots() {
    return Stream.concat(Stream.of(columnSlot, operatorSlot), constantSlots.stream());
  }

  /** Takes a later filter of the same conjunction as the other end of a range, if it is that. */
  void pairWith(Filter later) {
    boolean lower = operator.startsWith(">");
    if (subject.isSameAs(later.subject)
        && isOpenEnd()
        && later.isOpenEnd()
        && lower != later.operator.startsWith(">")) {
      oppose(new Bound(this, 0, lower), new Bound(later, 0, !lower));
    }
  }

  private String role(int number) {
    return switch (operator) {
      case "between" -> ROLES.get(number);
      case ">", ">=" -> ROLES.get(0);
      case "<", "<=" -> ROLES.get(1);
      case "=", "in" -> ROLES.get(2);
      default -> ROLES.get(3);
    };
  }

  private boolean isOpenEnd() {
    return test.isComparison() && operator.matches("[<>]=?") && opposites.isEmpty();
  }

  private static void oppose(Bound one, Bound other) {
    one.filter.opposites.put(one.number, other);
    other.filter.opposites.put(other.number, one);
  }

  private Stream<TokenEdit> columns(ReferenceTreeCursor walk) {
    if (test.is(Syntax.LIKE, Syntax.IS)) {
      return Stream.of();
    }
    return otherColumns
        .apply(walk.constraint())
        .filter(other -> values.of(other).size() > 1)
        .map(other -> TokenEdit.to(other, Edit.Category.LARGER_RESULT).forcing(constantSlots));
  }

  private Stream<TokenEdit> operators() {
    return OPERATORS.stream()
        .filter(other -> test.isComparison() && subject.isSortable() && !other.equals(operator))
        .map(other -> new TokenEdit(other, other, kindOf(other)));
  }

  private Edit.Category kindOf(String other) {
    if (other.equals("<>")) {
      return Edit.Category.NOT_EQUAL;
    }
    return operator.equals("=") ? Edit.Category.RANGE : Edit.Category.LARGER_RESULT;
  }

  private Stream<TokenEdit> values(ReferenceTreeCursor walk, int number) {
    Optional<String> today = today(walk, number);
    List<ValueCandidates.ColumnValue> pool =
        walk.chosen(columnSlot)
            .flatMap(TokenEdit::reference)
            .map(values::of)
            .orElseGet(subject.values());
    Stream<ValueCandidates.ColumnValue> others =
        pool.stream()
            .filter(value -> today.isEmpty() || !value.text().strip().equals(today.get().strip()));
    if (test.is(Syntax.LIKE)) {
      return others
          .map(
              value ->
                  TokenEdit.to(
                      value,
                      Quoting.literal(FilterLiterals.patternLike(today.orElse("%"), value.text()))))
          .filter(change -> !change.sql().equals(Quoting.literal(today.orElse(""))));
    }
    Bound opposite = opposites.get(number);
    if (opposite == null || !isRangeWith(opposite.filter, walk)) {
      return others.map(value -> TokenEdit.to(value, value.sql()));
    }
    Optional<String> limit =
        walk.chosen(opposite.slot())
            .flatMap(TokenEdit::value)
            .map(ValueCandidates.ColumnValue::text)
            .or(() -> opposite.filter.today(walk, opposite.number));
    boolean first = constants.get(number).start() < opposite.slot().places().get(0).start();
    // A range is not left empty: a first bound that passes the second takes that along.
    return others.flatMap(
        value -> {
          TokenEdit change = TokenEdit.to(value, value.sql());
          if (limit.isPresent() && isBeyond(value, limit.get(), !opposite.lower)) {
            return Stream.of(change);
          }
          if (!first) {
            return limit.isPresent() ? Stream.of() : Stream.of(change);
          }
          return pool.stream().anyMatch(other -> isBeyond(other, value.text(), opposite.lower))
              ? Stream.of(change.forcing(List.of(opposite.slot())))
              : Stream.of();
        });
  }

  private static boolean isBeyond(ValueCandidates.ColumnValue value, String limit, boolean below) {
    return below ? value.compareTo(limit) < 0 : value.compareTo(limit) > 0;
  }

  private boolean isRangeWith(Filter other, ReferenceTreeCursor walk) {
    return other.equals(this)
        || Stream.of(columnSlot, operatorSlot, other.columnSlot, other.operatorSlot)
            .allMatch(slot -> walk.chosen(slot).isEmpty());
  }

  /** A constant says nothing of another column. */
  private Optional<String> today(ReferenceTreeCursor walk, int number) {
    return walk.chosen(columnSlot).isPresent()
        ? Optional.empty()
        : FilterLiterals.leading(constants.get(number));
  }
}
