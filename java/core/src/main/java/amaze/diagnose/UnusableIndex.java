package amaze.diagnose;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.BuiltInConditions;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A column has an index, but the statement compares a cast or a function of that column, or
 * compares it under another collation.
 */
record UnusableIndex(IndexScripts scripts) implements Cause {
  static final String NAME = "unusable index";

  /** A condition that lets more rows through would not take the index anyway. */
  private static final double SELECTIVE_SHARE = 0.05;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    return statement.inMainScan(
        scan ->
            statement.planned().predicates().stream()
                .filter(test -> test.table().equals(scan.table()) && !scan.hasIndexCondition())
                .filter(
                    test ->
                        test.place() == ScanPredicate.Place.FILTER
                            || test.place() == ScanPredicate.Place.JOIN)
                .filter(test -> test.isEquality() || test.isRange() || test.isLike())
                .flatMap(test -> finding(statement, scan, test).stream())
                .findFirst());
  }

  /** The B-trees on the whole table that start with this column, by name. */
  private static Map<String, Key> startingWith(
      ExpensiveStatement statement, Table table, Column column) {
    Map<String, Key> found = new TreeMap<>();
    statement
        .server()
        .existingIndexes()
        .of(table)
        .forEach(
            (name, index) -> {
              if (index.isBtree()
                  && index.predicate().isEmpty()
                  && index.keys().get(0).column().equals(Optional.of(column))) {
                found.put(name, index.keys().get(0));
              }
            });
    return found;
  }

  private Optional<Finding> finding(
      ExpensiveStatement statement, TableScan scan, ScanPredicate test) {
    List<Column> columns = test.key().columns(scan.table());
    if (columns.size() != 1) {
      return Optional.empty();
    }
    Column column = columns.get(0);
    Map<String, Key> built = startingWith(statement, scan.table(), column);
    Optional<IndexGain> gain =
        statement
            .gain()
            .filter(
                its ->
                    its.indexes().stream()
                        .anyMatch(
                            index ->
                                index.table().equals(scan.table())
                                    && index.dependencies().contains(column)));
    List<String> obstacles =
        built.values().stream().flatMap(key -> obstacle(test, key).stream()).toList();
    // No B-tree serves a pattern that starts with a wildcard.
    boolean needsPatternIndex =
        gain.stream()
            .flatMap(its -> its.indexes().stream())
            .flatMap(index -> index.keys().stream())
            .anyMatch(Key::servesPatterns);
    if (built.isEmpty()
        || obstacles.size() < built.size()
        || (test.isLike() && !needsPatternIndex)) {
      return Optional.empty();
    }
    String evidence =
        "The index %s on %s cannot serve it, because %s. It reads all of %s. %s"
            .formatted(
                Phrases.quoted(built.keySet().iterator().next()),
                column.sql(),
                obstacles.get(0),
                scan.heap().sql(),
                statement.blocksSentence());
    if (gain.isPresent()) {
      return Optional.of(gain.get().finding(NAME, evidence));
    }
    if (statement.indexesLeave(0.5)
        || test.place() == ScanPredicate.Place.JOIN
        || !isSelective(statement, scan, test)) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            NAME,
            evidence
                + " Compare the bare column with a value or a range of its own type and collation.",
            underCollation(test, column)));
  }

  private static Optional<String> obstacle(ScanPredicate test, Key built) {
    Optional<String> wanted = collation(test.key().sql() + " " + test.value());
    Expression key = Tokens.of(test.key().sql()).expression();
    Expression bare = key.is(Syntax.COLLATE) ? key.left() : key;
    if (Key.plainColumn(bare, test.table()).isEmpty() && test.key().column().isEmpty()) {
      return Optional.of(
          bare.uncast().is(Syntax.COLUMN)
              ? "the statement casts the column to " + bare.name()
              : "the statement applies "
                  + (bare.uncast().is(Syntax.CALL)
                      ? "the function " + bare.uncast().name() + "()"
                      : "an expression")
                  + " to the column");
    }
    if (test.isLike()) {
      return Optional.of("its collation does not sort byte by byte, which LIKE needs")
          .filter(any -> !built.servesPatterns());
    }
    return Optional.of("the statement compares under another collation than the index has")
        .filter(any -> !wanted.equals(collation(built.options())));
  }

  /** The name that follows COLLATE, with any schema. */
  private static Optional<String> collation(String sql) {
    Tokens tokens = Tokens.of(sql);
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).is("collate"))
        .mapToObj(i -> tokens.slice(i + 1, tokens.afterName(i + 1)).text().strip())
        .findFirst();
  }

  /** An index under the statement's collation, which the search does not try. */
  private List<String> underCollation(ScanPredicate test, Column column) {
    return collation(test.key().sql() + " " + test.value())
        .filter(
            name ->
                name.matches("\"[\\w.@-]+\"|\\w+")
                    && Tokens.of(test.key().sql()).expression().uncast().is(Syntax.COLUMN)
                    && column.type().matches("text|character varying"))
        .map(name -> Index.btree(test.table(), List.of(Key.of(column).with("COLLATE " + name))))
        .map(scripts::of)
        .orElse(List.of());
  }

  /**
   * By the recorded rows, or a count on a sample, or else by how often the compared values repeat.
   */
  private static boolean isSelective(
      ExpensiveStatement statement, TableScan scan, ScanPredicate test) {
    return statement.touches(scan.heap().pages())
        && statement
                .planned()
                .rowsFound()
                .map(rows -> rows / Math.max(1, scan.table().storage().rows()))
                .or(
                    () ->
                        scan.condition()
                            .filter(any -> !statement.hasDrawnValues())
                            .flatMap(scan.heap()::count)
                            .map(Heap.Count::share))
                .or(
                    () ->
                        Optional.of(test.key().sql())
                            .filter(any -> test.isEquality())
                            .flatMap(
                                sql ->
                                    BuiltInConditions.sql(
                                        Tokens.of(sql).expression(), "", scan.table()))
                            .flatMap(scan.heap()::agreement))
                .orElse(1.0)
            <= SELECTIVE_SHARE;
  }
}
