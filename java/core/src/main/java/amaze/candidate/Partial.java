package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.Distribution;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.Search;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A B-tree on the few rows that a statement can find. Against a value that most rows have, the
 * predicate names that value and not the one searched for, so that it serves any of the others.
 *
 * <pre>
 * WHERE owner = ? AND deleted_at IS NULL  ->  (owner) WHERE deleted_at IS NULL
 * WHERE state = ?                         ->  (state) WHERE state &lt;&gt; 'done'
 * </pre>
 */
final class Partial implements IndexKind {
  private static final double FEW_ROWS = 0.25;
  private static final int LONGEST_VALUE = 100;

  @Override
  public String name() {
    return "partial";
  }

  @Override
  public Stream<Index> propose(Opening opening) {
    // A statement that is prepared with a generic plan cannot use a predicate with a value. So
    // where
    // a whole index is affordable and serves as well, it is the safer one.
    List<Condition> conditions =
        opening
            .searches()
            .filter(search -> search.place() == Search.Place.FILTER)
            .flatMap(
                search ->
                    condition(opening, search).stream()
                        .filter(
                            found ->
                                opening.shortOfRoom() || search.operator().matches("IS .*|<>")))
            .distinct()
            .toList();
    Stream<List<Condition>> predicates =
        Stream.concat(
            conditions.stream().map(List::of), Stream.of(conditions).filter(all -> all.size() > 1));
    return predicates.flatMap(
        predicate ->
            Stream.concat(
                    opening.btrees().stream(),
                    Stream.of(Index.on(opening.table(), predicate.get(0).column())))
                .flatMap(index -> where(index, predicate).stream()));
  }

  /** A key that the predicate fixes is of no use beside others. */
  private static Optional<Index> where(Index index, List<Condition> predicate) {
    List<Key> keys =
        index.keys().stream()
            .filter(
                key ->
                    predicate.stream()
                        .noneMatch(
                            each ->
                                !each.operator().matches("<>|IS NOT NULL")
                                    && key.column().equals(Optional.of(each.column()))))
            .toList();
    Index narrowed = keys.isEmpty() ? index : Index.btree(index.table(), keys);
    return Optional.of(narrowed.where(predicate))
        .filter(any -> narrowed.columns().stream().allMatch(Column::sortable));
  }

  private static Optional<Condition> condition(Opening opening, Search search) {
    Optional<Column> column = search.key().column();
    Optional<Distribution> found = column.flatMap(opening::distribution);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    double nulls = found.get().nullShare();
    Optional<String> dominant =
        found.get().common().stream()
            .limit(1)
            .filter(value -> value.share() + nulls >= 1 - FEW_ROWS)
            .map(Distribution.Frequency::value)
            .findFirst();
    Condition same = new Condition(column.get(), search.operator(), Optional.empty());
    Optional<Condition> notNull =
        Optional.of(new Condition(column.get(), "IS NOT NULL", Optional.empty()))
            .filter(any -> nulls >= 1 - FEW_ROWS);
    return switch (search.operator()) {
      case "IS NULL" -> Optional.of(same).filter(any -> nulls <= FEW_ROWS);
      case "IS NOT NULL", "<", "<=", ">", ">=" -> notNull;
      case "", "IS TRUE", "IS NOT FALSE" -> dominant.filter("f"::equals).map(any -> same);
      case "NOT", "IS FALSE", "IS NOT TRUE" -> dominant.filter("t"::equals).map(any -> same);
      case "=", "<>" ->
          notNull.or(
              () ->
                  dominant
                      .filter(
                          value ->
                              value.length() <= LONGEST_VALUE
                                  && value.chars().noneMatch(Character::isISOControl))
                      .map(value -> new Condition(column.get(), "<>", Optional.of(value))));
      default -> Optional.empty();
    };
  }
}
