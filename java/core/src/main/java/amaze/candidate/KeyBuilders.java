package amaze.candidate;

import amaze.catalog.Column;
import amaze.index.Key;
import amaze.plan.ColumnUse;
import amaze.plan.ColumnUse.Purpose;
import amaze.plan.TableAccess;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The pieces that the rules build keys from. */
final class KeyBuilders {
  /** Of each kind of use, only this many columns start keys of their own. */
  private static final int LEADERS = 4;

  private KeyBuilders() {}

  static List<Key> of(List<Column> columns) {
    return columns.stream().map(Key::of).toList();
  }

  static List<Key> concat(List<Key> first, List<Key> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static List<Key> equalities(TableAccess access) {
    return of(access.columns(Purpose.EQUALITY));
  }

  /** Each column with such a use, as a key of its own. */
  static Stream<List<Key>> each(TableAccess access, Purpose... kinds) {
    return access.columns(kinds).stream().limit(LEADERS).map(column -> List.of(Key.of(column)));
  }

  /** All equalities together and, because some may be lists or alternatives, each alone. */
  static Stream<List<Key>> equalityPrefixes(TableAccess access) {
    return Stream.concat(Stream.of(equalities(access)), each(access, Purpose.EQUALITY));
  }

  /**
   * The columns that have one value in a call, so that the keys behind them keep their order: all
   * of them, and the best two, which leave room for such a key.
   */
  static Stream<List<Key>> fixedPrefixes(TableAccess access) {
    List<Column> fixed =
        access.columns(Purpose.EQUALITY).stream()
            .filter(column -> access.uses().contains(ColumnUse.of(column, Purpose.EQUALITY, "=")))
            .toList();
    return Stream.of(of(fixed), of(fixed.subList(0, Math.min(2, fixed.size()))));
  }

  /**
   * Each join column alone, and together those that join to the same relation. Columns that join to
   * different relations are independent, and are not combined (K2).
   */
  static Stream<List<Key>> joins(TableAccess access) {
    Map<String, List<Key>> byPartner = new LinkedHashMap<>();
    for (Column column : access.columns(Purpose.JOIN)) {
      access.uses().stream()
          .filter(use -> use.kind() == Purpose.JOIN && use.column().equals(column))
          .forEach(
              use ->
                  byPartner
                      .computeIfAbsent(use.partner(), any -> new ArrayList<>())
                      .add(Key.of(column)));
    }
    return Stream.concat(each(access, Purpose.JOIN), byPartner.values().stream()).distinct();
  }
}
