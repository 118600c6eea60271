package amaze.drift.perturb;

import amaze.sql.SortKey;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The slots of the outermost SELECT's output list, GROUP BY and ORDER BY. */
final class SelectListSlots {
  static final List<String> AGGREGATES = List.of("count", "sum", "avg", "min", "max");

  /** The only calls that are known not to group rows. Any other may be a user's aggregate. */
  private static final String[] PLAIN_CALLS =
      "cast coalesce nullif extract substr substring lower upper round date_trunc in and or"
          .split(" ");

  private final QueryBlock block;
  private final Tokens list;
  private final List<Tokens> items;
  private final List<Tokens> groups;
  private final List<Tokens> orders;
  private final Set<ColumnReference> filtered;
  private final List<Slot> slots = new ArrayList<>();

  private SelectListSlots(QueryBlock block, Tokens list) {
    this.block = block;
    this.list = list;
    items = list.split(",").stream().map(SelectListSlots::withoutAlias).toList();
    groups = keys("group");
    orders = keys("order");
    filtered = block.clause("where").map(block::named).orElse(Set.of());
  }

  static List<Slot> slotsOf(QueryBlock block) {
    return block
        .clause("select")
        .filter(
            list -> block.isOutermost() && list.size() > 0 && !list.get(0).is("distinct", "all"))
        .map(list -> new SelectListSlots(block, list).find())
        .orElse(List.of());
  }

  private List<Slot> find() {
    boolean aggregates = items.stream().anyMatch(SelectListSlots::isAggregate);
    boolean grouped = aggregates || !groups.isEmpty() || block.clause("having").isPresent();
    items.stream().filter(SelectListSlots::isAggregate).forEach(this::addAggregate);
    if (grouped) {
      addGroupedColumns();
    } else {
      items.forEach(item -> addColumn(List.of(item), false));
      orders.forEach(key -> addColumn(List.of(key), true));
    }
    if (grouped
        || (!mayGroup(list)
            && items.stream().noneMatch(item -> item.get(item.size() - 1).is("*")))) {
      addPayload(grouped);
    }
    return slots;
  }

  private void addColumn(List<Tokens> places, boolean isKey) {
    Tokens first = places.get(0);
    // ORDER BY may call an output by a name that is ambiguous among the tables.
    block
        .reference(first.expression())
        .filter(
            reference ->
                orders.stream()
                    .noneMatch(
                        key ->
                            key.get(0).name().equals(reference.name())
                                && block.reference(key.expression()).isEmpty()))
        .ifPresent(
            reference ->
                slots.add(
                    new Slot(
                        Slot.Type.COLUMN,
                        reference.word(),
                        places,
                        first,
                        walk ->
                            others(walk, reference)
                                .map(
                                    other ->
                                        TokenEdit.to(
                                            other,
                                            isKey ? Edit.Category.ORDER : kindOfOutput(other))))));
  }

  /** A grouped column changes wherever it stands, and so only if it is in no expression. */
  private void addGroupedColumns() {
    List<Tokens> all = Stream.of(items, groups, orders).flatMap(List::stream).toList();
    Map<ColumnReference, List<Tokens>> places = new LinkedHashMap<>();
    Set<ColumnReference> fixed =
        new HashSet<>(block.clause("having").map(block::named).orElse(Set.of()));
    for (Tokens range : all) {
      Optional<ColumnReference> reference = block.reference(range.expression());
      reference.ifPresent(its -> places.computeIfAbsent(its, any -> new ArrayList<>()).add(range));
      if (reference.isEmpty() && !isAggregate(range)) {
        fixed.addAll(block.named(range));
      }
    }
    // Other columns can rest on a grouped key, without being grouped themselves.
    boolean explicit =
        groups.stream().anyMatch(key -> key.get(0).isLiteral())
            || places.values().stream()
                .allMatch(ranges -> ranges.stream().anyMatch(groups::contains));
    places.forEach(
        (reference, ranges) -> {
          if (explicit && !fixed.contains(reference)) {
            addColumn(ranges, true);
          }
        });
  }

  private void addAggregate(Tokens call) {
    Tokens argument = call.inside(1);
    Optional<ColumnReference> found = block.reference(argument.expression());
    if (found.isEmpty()) {
      return;
    }
    ColumnReference reference = found.get();
    String name = call.get(0).name();
    Slot aggregate =
        new Slot(
            Slot.Type.AGGREGATOR,
            name,
            List.of(call.slice(0, 1)),
            call,
            any ->
                AGGREGATES.stream()
                    .filter(other -> !other.equals(name) && reference.suits(other))
                    .map(other -> new TokenEdit(other, other, Edit.Category.OTHER)));
    slots.add(aggregate);
    slots.add(
        new Slot(
            Slot.Type.COLUMN,
            reference.word(),
            List.of(argument),
            call,
            walk ->
                others(walk, reference)
                    .filter(
                        other ->
                            other.suits(walk.chosen(aggregate).map(TokenEdit::word).orElse(name)))
                    .map(other -> TokenEdit.to(other, kindOfOutput(other)))));
  }

  /** Among groups the new column needs an aggregate, which is a second edit. */
  private void addPayload(boolean grouped) {
    Set<ColumnReference> shown = block.named(list);
    Set<String> taken = new HashSet<>();
    orders.forEach(key -> taken.add(key.get(0).name()));
    slots.add(
        new Slot(
            Slot.Type.COLUMN,
            "no output",
            Collections.nCopies(grouped ? 2 : 1, list.from(list.size())),
            list.from(list.size()),
            walk ->
                block.references(walk.constraint()).stream()
                    .filter(
                        reference ->
                            walk.constraint() == Constraint.SHARED_TABLE
                                && !shown.contains(reference))
                    .filter(reference -> !taken.contains(grouped ? "count" : reference.name()))
                    .map(
                        reference ->
                            TokenEdit.to(
                                reference,
                                grouped
                                    ? ", count(" + reference.sql() + ")"
                                    : ", " + reference.sql(),
                                kindOfOutput(reference)))));
  }

  private Stream<ColumnReference> others(ReferenceTreeCursor walk, ColumnReference reference) {
    return block.references(walk.constraint()).stream()
        .filter(other -> !other.equals(reference) && other.column().sortable());
  }

  private Edit.Category kindOfOutput(ColumnReference reference) {
    return filtered.contains(reference) ? Edit.Category.OTHER : Edit.Category.UNCOVERED;
  }

  private List<Tokens> keys(String clause) {
    return block.clause(clause).stream()
        .flatMap(keys -> keys.split(",").stream())
        .map(key -> SortKey.of(key).value().tokens())
        .toList();
  }

  static Tokens withoutAlias(Tokens item) {
    int end = item.afterName(0);
    end = item.get(end).is("(") ? item.after(end) : end;
    Tokens rest = item.from(item.get(end).is("as") ? end + 1 : end);
    return rest.size() == 1 && rest.get(0).isName() ? item.slice(0, end) : item;
  }

  private static boolean isAggregate(Tokens item) {
    return item.from(1).isBracketed() && AGGREGATES.contains(item.expression().name());
  }

  private static boolean mayGroup(Tokens list) {
    return IntStream.range(0, list.size())
        .anyMatch(
            i -> list.get(i).isName() && list.get(i + 1).is("(") && !list.get(i).is(PLAIN_CALLS));
  }
}
