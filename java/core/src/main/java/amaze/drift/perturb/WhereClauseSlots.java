package amaze.drift.perturb;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The slots of a block's WHERE: its filters, the conjunctions between them, and one more filter.
 */
final class WhereClauseSlots {
  private static final int DEEPEST = 20;

  private final QueryBlock block;
  private final ValueCandidates values;
  private final List<Slot> slots = new ArrayList<>();

  private WhereClauseSlots(QueryBlock block, ValueCandidates values) {
    this.block = block;
    this.values = values;
  }

  static List<Slot> slotsOf(QueryBlock block, ValueCandidates values) {
    WhereClauseSlots conditions = new WhereClauseSlots(block, values);
    Optional<TokenRange> where = block.clause("where");
    if (where.isEmpty()) {
      block.beforeWhere().ifPresent(place -> conditions.addNewFilter("WHERE", place));
    } else if (!where.get().tokens().reads(0, "current", "of")) {
      conditions.read(where.get(), 0);
      if (where.get().split("or").size() == 1) {
        conditions.addNewFilter("AND", where.get().end());
      }
    }
    return conditions.slots;
  }

  /** Gives the filters of a condition that holds nothing else, and for any other none. */
  private List<Filter> read(TokenRange condition, int depth) {
    if (condition.isBracketed()) {
      boolean subquery = QueryBlock.startsQuery(condition.get(1));
      return subquery || depth > DEEPEST ? List.of() : read(condition.inside(), depth + 1);
    }
    List<TokenRange> alternatives = condition.split("or");
    List<TokenRange> terms = alternatives.size() > 1 ? alternatives : conjuncts(condition);
    if (terms.size() == 1) {
      List<Filter> filter = Filter.of(condition, block, values).stream().toList();
      filter.forEach(found -> found.slots().forEach(slots::add));
      return filter;
    }
    boolean any = alternatives.size() > 1;
    List<List<Filter>> parts = terms.stream().map(term -> read(term, depth + 1)).toList();
    boolean pure = parts.stream().noneMatch(List::isEmpty);
    for (int i = 0; i < terms.size() - 1; i++) {
      // An OR beside a join would undo that join, and an AND would take it in.
      if (any ? pure : !parts.get(i).isEmpty() && !parts.get(i + 1).isEmpty()) {
        addConjunction(terms.get(i), terms.get(i + 1), any);
      }
    }
    if (!any) {
      pairBounds(parts.stream().filter(part -> part.size() == 1).map(part -> part.get(0)).toList());
    }
    return pure ? parts.stream().flatMap(List::stream).toList() : List.of();
  }

  private static List<TokenRange> conjuncts(TokenRange condition) {
    List<Integer> words = condition.where(i -> condition.get(i).is("and", "between"));
    return condition.between(
        IntStream.range(0, words.size())
            .filter(i -> condition.get(words.get(i)).is("and"))
            .filter(i -> i == 0 || condition.get(words.get(i - 1)).is("and"))
            .mapToObj(words::get)
            .toList());
  }

  private static void pairBounds(List<Filter> filters) {
    for (int i = 0; i < filters.size(); i++) {
      filters.subList(i + 1, filters.size()).forEach(filters.get(i)::pairWith);
    }
  }

  private void addConjunction(TokenRange left, TokenRange right, boolean isOr) {
    TokenEdit other =
        isOr
            ? new TokenEdit("and", "AND", Edit.Kind.OTHER)
            : new TokenEdit("or", "OR", Edit.Kind.OR);
    slots.add(
        new Slot(
            Slot.Type.CONJUNCTION,
            isOr ? "or" : "and",
            List.of(new TokenRange(left.statement(), left.to(), right.from())),
            left.through(right),
            any -> Stream.of(other)));
  }

  /** It takes four edits: the conjunction, a column, an operator and a value. */
  private void addNewFilter(String conjunction, TokenRange place) {
    List<TokenRange> places = List.of(place);
    List<Slot> parts = new ArrayList<>();
    Supplier<Stream<ColumnReference>> usable =
        () ->
            block.fields(Constraint.SHARED_TABLE).stream()
                .filter(field -> !values.of(field).isEmpty());
    TokenEdit opening = new TokenEdit("and", conjunction, Edit.Kind.OTHER).forcing(parts);
    Slot start =
        new Slot(
            Slot.Type.CONJUNCTION,
            "no filter",
            places,
            place,
            any -> usable.get().limit(1).map(field -> opening));
    Slot column =
        new Slot(
            Slot.Type.COLUMN,
            "no column",
            places,
            place,
            walk ->
                walk.chosen(start).stream()
                    .flatMap(any -> usable.get())
                    .map(field -> TokenEdit.to(field, Edit.Kind.OTHER)));
    Function<ReferenceTreeCursor, Stream<ColumnReference>> chosen =
        walk -> walk.chosen(column).flatMap(TokenEdit::field).stream();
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
                    .map(sign -> new TokenEdit(sign, sign, Edit.Kind.OTHER))));
    parts.add(
        new Slot(
            Slot.Type.VALUE,
            "no value",
            places,
            place,
            walk ->
                chosen
                    .apply(walk)
                    .flatMap(field -> values.of(field).stream())
                    .map(value -> new TokenEdit(value.word(), value.sql(), Edit.Kind.OTHER))));
    slots.add(start);
    slots.addAll(parts);
  }
}
