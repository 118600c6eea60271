package amaze.perturb;

import amaze.sql.Token;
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
final class Outputs {
  static final List<String> AGGREGATES = List.of("count", "sum", "avg", "min", "max");

  /** The only calls that are known not to group rows. Any other may be a user's aggregate. */
  private static final String[] PLAIN_CALLS =
      "cast coalesce nullif extract substr substring lower upper round date_trunc in and or"
          .split(" ");

  private final Block block;
  private final Span list;
  private final List<Span> items;
  private final List<Span> groups;
  private final List<Span> orders;
  private final Set<Field> filtered;
  private final List<Slot> slots = new ArrayList<>();

  private Outputs(Block block, Span list) {
    this.block = block;
    this.list = list;
    items = list.split(",").stream().map(Outputs::withoutAlias).toList();
    groups = keys("group");
    orders = keys("order");
    filtered = block.clause("where").map(block::named).orElse(Set.of());
  }

  static List<Slot> slotsOf(Block block) {
    return block
        .clause("select")
        .filter(
            list -> block.isOutermost() && list.size() > 0 && !list.get(0).is("distinct", "all"))
        .map(list -> new Outputs(block, list).find())
        .orElse(List.of());
  }

  private List<Slot> find() {
    boolean aggregates = items.stream().anyMatch(Outputs::isAggregate);
    boolean grouped = aggregates || !groups.isEmpty() || block.clause("having").isPresent();
    items.stream().filter(Outputs::isAggregate).forEach(this::addAggregate);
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

  private void addColumn(List<Span> places, boolean isKey) {
    Span first = places.get(0);
    // ORDER BY may call an output by a name that is ambiguous among the tables.
    block
        .field(first)
        .filter(
            field ->
                orders.stream()
                    .noneMatch(
                        key ->
                            key.get(0).name().equals(field.column().name())
                                && block.field(key).isEmpty()))
        .ifPresent(
            field ->
                slots.add(
                    new Slot(
                        Slot.Type.COLUMN,
                        field.word(),
                        places,
                        first,
                        walk ->
                            others(walk, field)
                                .map(
                                    other ->
                                        Change.to(
                                            other,
                                            isKey ? Edit.Kind.ORDER : kindOfOutput(other))))));
  }

  /** A grouped column changes wherever it stands, and so only if it is in no expression. */
  private void addGroupedColumns() {
    List<Span> all = Stream.of(items, groups, orders).flatMap(List::stream).toList();
    Map<Field, List<Span>> places = new LinkedHashMap<>();
    Set<Field> fixed = new HashSet<>(block.clause("having").map(block::named).orElse(Set.of()));
    for (Span span : all) {
      Optional<Field> field = block.field(span);
      field.ifPresent(its -> places.computeIfAbsent(its, any -> new ArrayList<>()).add(span));
      if (field.isEmpty() && !isAggregate(span)) {
        fixed.addAll(block.named(span));
      }
    }
    // Other columns can rest on a grouped key, without being grouped themselves.
    boolean explicit =
        groups.stream().anyMatch(key -> key.get(0).isLiteral())
            || places.values().stream()
                .allMatch(spans -> spans.stream().anyMatch(groups::contains));
    places.forEach(
        (field, spans) -> {
          if (explicit && !fixed.contains(field)) {
            addColumn(spans, true);
          }
        });
  }

  private void addAggregate(Span call) {
    Span argument = call.rest(1).inside();
    Optional<Field> found = block.field(argument);
    if (found.isEmpty()) {
      return;
    }
    Field field = found.get();
    String name = call.get(0).name();
    Slot aggregate =
        new Slot(
            Slot.Type.AGGREGATOR,
            name,
            List.of(call.slice(0, 1)),
            call,
            any ->
                AGGREGATES.stream()
                    .filter(other -> !other.equals(name) && field.suits(other))
                    .map(other -> new Change(other, other, Edit.Kind.OTHER)));
    slots.add(aggregate);
    slots.add(
        new Slot(
            Slot.Type.COLUMN,
            field.word(),
            List.of(argument),
            call,
            walk ->
                others(walk, field)
                    .filter(
                        other -> other.suits(walk.chosen(aggregate).map(Change::word).orElse(name)))
                    .map(other -> Change.to(other, kindOfOutput(other)))));
  }

  /** Among groups the new column needs an aggregate, which is a second edit. */
  private void addPayload(boolean grouped) {
    Set<Field> shown = block.named(list);
    Set<String> taken = new HashSet<>();
    orders.forEach(key -> taken.add(key.get(0).name()));
    slots.add(
        new Slot(
            Slot.Type.COLUMN,
            "no output",
            Collections.nCopies(grouped ? 2 : 1, list.end()),
            list.end(),
            walk ->
                block.fields(walk.constraint()).stream()
                    .filter(
                        field ->
                            walk.constraint() == Constraint.SHARED_TABLE && !shown.contains(field))
                    .filter(field -> !taken.contains(grouped ? "count" : field.column().name()))
                    .map(
                        field ->
                            Change.to(
                                field,
                                grouped ? ", count(" + field.sql() + ")" : ", " + field.sql(),
                                kindOfOutput(field)))));
  }

  private Stream<Field> others(Walk walk, Field field) {
    return block.fields(walk.constraint()).stream()
        .filter(other -> !other.equals(field) && other.column().sortable());
  }

  private Edit.Kind kindOfOutput(Field field) {
    return filtered.contains(field) ? Edit.Kind.OTHER : Edit.Kind.UNCOVERED;
  }

  private List<Span> keys(String clause) {
    return block.clause(clause).stream()
        .flatMap(keys -> keys.split(",").stream())
        .map(key -> key.split("asc", "desc", "nulls").get(0))
        .toList();
  }

  private static Span withoutAlias(Span item) {
    int end = item.tokens().afterName(0);
    end = item.get(end).is("(") ? item.tokens().after(end) : end;
    Span rest = item.rest(item.get(end).is("as") ? end + 1 : end);
    return rest.size() == 1 && rest.get(0).isName() ? item.slice(0, end) : item;
  }

  private static boolean isAggregate(Span item) {
    return item.get(0).kind() == Token.Kind.WORD
        && AGGREGATES.contains(item.get(0).name())
        && item.rest(1).isBracketed();
  }

  private static boolean mayGroup(Span list) {
    return IntStream.range(0, list.size())
        .anyMatch(
            i -> list.get(i).isName() && list.get(i + 1).is("(") && !list.get(i).is(PLAIN_CALLS));
  }
}
