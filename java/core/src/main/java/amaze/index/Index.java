package amaze.index;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.sql.Tokens;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an index holds, whether it exists or not. It has no name. The search hashes and compares
 * indexes millions of times, so each keeps its definition, which is its identity.
 */
public final class Index {
  public static final String BTREE = "btree";

  private final Table table;
  private final String method;
  private final List<Key> keys;
  private final List<Column> included;
  private final Optional<String> predicate;
  private final Optional<List<Condition>> conditions;
  private @Nullable Set<Column> dependencies;
  private final String definition;

  public Index(
      Table table,
      String method,
      List<Key> keys,
      List<Column> included,
      Optional<String> predicate) {
    this.table = table;
    this.method = method;
    this.keys = List.copyOf(keys);
    this.included = List.copyOf(included);
    this.predicate = predicate;
    this.conditions =
        predicate.isEmpty() ? Optional.of(List.of()) : Condition.allOf(table, predicate.get());
    this.definition = definitionOn(table.sql(), "");
  }

  /** A B-tree reads both ways, so of two mirror images this is the one that starts ascending. */
  public static Index btree(Table table, List<Key> keys) {
    List<Key> upright = keys.get(0).descending() ? reversed(keys) : List.copyOf(keys);
    return new Index(table, BTREE, upright, List.of(), Optional.empty());
  }

  public static Index on(Table table, Column... columns) {
    return btree(table, Arrays.stream(columns).map(Key::of).toList());
  }

  public static Index using(String method, Table table, Key key) {
    return new Index(table, method, List.of(key), List.of(), Optional.empty());
  }

  public Index where(List<Condition> conditions) {
    return new Index(table, method, keys, included, Optional.of(Condition.join(conditions)));
  }

  /** The same index on a partition, or on another tenant's table with that tenant's types. */
  public Index copyOn(Table other) {
    boolean moves = other.name().equals(table.name()) && hasOwnSql();
    UnaryOperator<String> sql =
        text -> moves ? Tokens.of(text).moved(table.schema(), other.schema()) : text;
    UnaryOperator<Column> column = own -> other.column(own.name()).orElse(own);
    return new Index(
        other,
        method,
        keys.stream()
            .map(
                key ->
                    new Key(
                        sql.apply(key.sql()),
                        key.column().map(column),
                        sql.apply(key.options()),
                        key.descending(),
                        key.nullsFirst()))
            .toList(),
        included.stream().map(column).toList(),
        predicate.map(sql));
  }

  public Index withoutPredicate() {
    return new Index(table, method, keys, included, Optional.empty());
  }

  public String method() {
    return method;
  }

  /** Whether it is GIN or GiST, which HypoPG cannot simulate. */
  public boolean isInverted() {
    return method.equals("gin") || method.equals("gist");
  }

  public Table table() {
    return table;
  }

  public List<Key> keys() {
    return keys;
  }

  public List<Column> included() {
    return included;
  }

  public Optional<String> predicate() {
    return predicate;
  }

  /** The terms of its predicate, unless one of them is no simple predicate on a column. */
  public Optional<List<Condition>> conditions() {
    return conditions;
  }

  public boolean isBtree() {
    return method.equals(BTREE);
  }

  /** Whether it has neither an expression nor a predicate, and so runs nobody's functions. */
  public boolean isPlain() {
    return predicate.isEmpty() && keys.stream().allMatch(key -> key.column().isPresent());
  }

  /** Whether a B-tree stores equal keys once, as far as its columns tell. */
  public boolean deduplicates() {
    return included.isEmpty() && columns().stream().allMatch(Column::deduplicable);
  }

  /** Whether its definition holds any SQL but the names of its table and columns. */
  public boolean hasOwnSql() {
    return !isPlain() || keys.stream().anyMatch(key -> !key.options().isEmpty());
  }

  /** The columns whose values it stores: its keys, then the included ones. */
  public List<Column> columns() {
    return Stream.concat(keys.stream().flatMap(key -> key.column().stream()), included.stream())
        .toList();
  }

  /** Everything in one of its entries: its keys, then the included columns. */
  public Stream<Key> stored() {
    return Stream.concat(keys.stream(), included.stream().map(Key::of));
  }

  public List<Column> predicateColumns() {
    return predicate.map(sql -> Key.of(sql, Optional.empty()).columns(table)).orElse(List.of());
  }

  /** The columns whose change means a new entry, those in expressions and the predicate too. */
  public Set<Column> dependencies() {
    Set<Column> known = dependencies;
    if (known == null) {
      Set<Column> columns = new LinkedHashSet<>(columns());
      keys.forEach(key -> columns.addAll(key.columns(table)));
      columns.addAll(predicateColumns());
      known = Collections.unmodifiableSet(columns);
      dependencies = known;
    }
    return known;
  }

  /**
   * Whether this index serves every index condition, order and index-only scan that another serves.
   * To stand in for a partial index, it must hold the columns of that one's predicate.
   */
  public boolean covers(Index other) {
    if (!table.equals(other.table)
        || !method.equals(other.method)
        || (predicate.isPresent() && !predicate.equals(other.predicate))
        || keys.size() < other.keys.size()
        || !keys.get(0).searchesLike(other.keys.get(0))) {
      return false;
    }
    List<Key> prefix = keys.subList(0, other.keys.size());
    return (prefix.equals(other.keys) || reversed(prefix).equals(other.keys))
        && columns().containsAll(other.included)
        && (predicate.equals(other.predicate) || dependencies().containsAll(other.dependencies()));
  }

  /** Whether one of two different indexes covers the other, so that no table should have both. */
  public boolean overlaps(Index other) {
    return !equals(other) && (covers(other) || other.covers(this));
  }

  /** What follows ON in CREATE INDEX. */
  public String definition() {
    return definition;
  }

  /**
   * On its table or one of that table's partitions, with clauses that change how it is stored,
   * which go before the predicate.
   */
  public String definitionOn(String relation, String storage) {
    return relation
        + (isBtree() ? "" : " USING " + method)
        + bracketed(keys)
        + (included.isEmpty() ? "" : " INCLUDE" + bracketed(included))
        + (storage.isEmpty() ? "" : " " + storage)
        + predicate.map(condition -> " WHERE " + condition).orElse("");
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Index index && index.definition.equals(definition);
  }

  @Override
  public int hashCode() {
    return definition.hashCode();
  }

  @Override
  public String toString() {
    return definition();
  }

  private static List<Key> reversed(List<Key> keys) {
    return keys.stream().map(Key::reversed).toList();
  }

  private static String bracketed(List<?> items) {
    return items.stream().map(Object::toString).collect(joining(", ", " (", ")"));
  }
}
