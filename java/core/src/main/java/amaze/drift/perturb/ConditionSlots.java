package amaze.drift.perturb;

import amaze.sql.Expression;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The slots of a block's WHERE and ON: their filters, the conjunctions between those, and one more
 * filter in the WHERE.
 */
final class ConditionSlots {

  private final QueryBlock block;
  private final ValueCandidates values;
  private final Definitions definitions;
  private final List<Slot> slots = new ArrayList<>();

  private ConditionSlots(QueryBlock block, ValueCandidates values, Definitions definitions) {
    this.definitions = definitions;
    this.block = block;
    this.values = values;
  }

  static List<Slot> slotsOf(QueryBlock block, ValueCandidates values, Definitions definitions) {
    ConditionSlots conditions = new ConditionSlots(block, values, definitions);
    block.joinConditions().forEach(on -> conditions.read(on.expression(), true));
    Optional<Tokens> where = block.clause("where");
    if (where.isEmpty()) {
      block.beforeWhere().ifPresent(place -> conditions.addNewFilter("WHERE", place));
    } else if (!where.get().reads(0, "current", "of")) {
      conditions.read(where.get().expression(), false);
      if (where.get().split("or").size() == 1) {
        conditions.addNewFilter("AND", where.get().from(where.get().size()));
      }
    }
    return conditions.slots;
  }

  /** Gives the filters of a condition that holds nothing else, and for any other none. */
  private List<Filter> read(Expression condition, boolean inJoin) {
    if (!condition.is(Expression.Syntax.AND, Expression.Syntax.OR)) {
      List<Filter> filter = filter(condition, inJoin).stream().toList();
      filter.forEach(found -> found.slots().forEach(slots::add));
      return filter;
    }
    boolean any = condition.is(Expression.Syntax.OR);
    List<Expression> terms = condition.arguments();
    List<List<Filter>> parts = terms.stream().map(term -> read(term, inJoin)).toList();
    boolean pure = parts.stream().noneMatch(List::isEmpty);
    for (int i = 0; i < terms.size() - 1; i++) {
      // An OR beside a join would undo that join, and an AND would take it in.
      if (any ? pure : !parts.get(i).isEmpty() && !parts.get(i + 1).isEmpty()) {
        addConjunction(terms.get(i).tokens(), terms.get(i + 1).tokens(), any);
      }
    }
    if (!any) {
      pairBounds(parts.stream().filter(part -> part.size() == 1).map(part -> part.get(0)).toList());
    }
    return pure ? parts.stream().flatMap(List::stream).toList() : List.of();
  }

  private Optional<Filter> filter(Expression test, boolean inJoin) {
    return Optional.of(test)
        .filter(Filter::comparesWithConstants)
        .flatMap(any -> FilterSubject.of(test.left(), block, values, definitions))
        .map(
            subject ->
                new Filter(
                    test,
                    subject,
                    values,
                    constraint ->
                        block.references(constraint).stream()
                            .filter(other -> subject.mayBecome(other, inJoin))));
  }

  private static void pairBounds(List<Filter> filters) {
    for (int i = 0; i < filters.size(); i++) {
      filters.subList(i + 1, filters.size()).forEach(filters.get(i)::pairWith);
    }
  }

  private void addConjunction(Tokens left, Tokens right, boolean isOr) {
    TokenEdit other =
        isOr
            ? new TokenEdit("and", "AND", Edit.Category.OTHER)
            : new TokenEdit("or", "OR", Edit.Category.OR);
    slots.add(
        new Slot(
            Slot.Type.CONJUNCTION,
            isOr ? "or" : "and",
            List.of(left.gapTo(right)),
            left.through(right),
            any -> Stream.of(other)));
  }

  /** It takes four edits: the conjunction, a column, an operator and a value. */
  private void addNewFilter(String conjunction, Tokens place) {
    List<Tokens> places = List.of(place);
    List<Slot> parts = new ArrayList<>();
    Supplier<Stream<ColumnReference>> usable =
        () ->
            block.references(Constraint.SHARED_TABLE).stream()
                .filter(reference -> !values.of(reference).isEmpty());
    TokenEdit opening = new TokenEdit("and", conjunction, Edit.Category.OTHER).forcing(parts);
    Slot start =
        new Slot(
            Slot.Type.CONJUNCTION,
            "no filter",
            places,
            place,
            any -> usable.get().limit(1).map(reference -> opening));
    Slot column =
        new Slot(
            Slot.Type.COLUMN,
            "no column",
            places,
            place,
            walk ->
                walk.chosen(start).stream()
                    .flatMap(any -> usable.get())
                    .map(reference -> TokenEdit.to(reference, Edit.Category.OTHER)));
    Function<ReferenceTreeCursor, Stream<ColumnReference>> chosen =
        walk -> walk.chosen(column).flatMap(TokenEdit::reference).stream();
    parts.add(column);
    parts.add(
        new Slot(
            Slot.Type.OPERATOR,
            "no operator",
            places,
            place,
            walk ->
                chosen
                    .apply(walk)
                    .flatMap(any -> Filter.OPERATORS.stream())
                    .map(sign -> new TokenEdit(sign, sign, Edit.Category.OTHER))));
    parts.add(
        new Slot(
            Slot.Type.VALUE,
            "no value",
            places,
            place,
            walk ->
                chosen
                    .apply(walk)
                    .flatMap(reference -> values.of(reference).stream())
                    .map(value -> new TokenEdit(value.word(), value.sql(), Edit.Category.OTHER))));
    slots.add(start);
    slots.addAll(parts);
  }
}
