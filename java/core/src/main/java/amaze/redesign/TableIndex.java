package amaze.redesign;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.unused.BuiltIndex;
import amaze.plan.ColumnUse;
import amaze.spi.AmazeException;
import amaze.whatif.size.SizeModel;
import amaze.workload.PlannedStatement;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * An index that exists, or one that the redesign may create. Two that exist can have the same
 * definition, so each is its own identity.
 */
final class TableIndex {
  private final Optional<BuiltIndex> built;
  private final Optional<Index> definition;
  private final Supplier<Bytes> size;

  private TableIndex(Optional<BuiltIndex> built, Optional<Index> definition, Supplier<Bytes> size) {
    this.built = built;
    this.definition = definition;
    this.size = size;
  }

  /** It has no definition unless some known statement uses its table. */
  static TableIndex of(BuiltIndex built, Optional<Table> table) {
    String sql = built.definition().replace(" varchar_pattern_ops", " text_pattern_ops");
    return new TableIndex(
        Optional.of(built),
        table.flatMap(
            its -> AmazeException.attempt(() -> CreateIndex.parse(sql, any -> its).index())),
        built::size);
  }

  static TableIndex of(Index index, SizeModel sizes) {
    return new TableIndex(Optional.empty(), Optional.of(index), () -> sizes.size(index).atMost());
  }

  boolean isNew() {
    return built.isEmpty();
  }

  BuiltIndex built() {
    return built.orElseThrow();
  }

  Optional<Index> definition() {
    return definition;
  }

  /** What it takes from the budget. A new index is sampled when this is first asked. */
  Bytes size() {
    return size.get();
  }

  /** The OID of the table that statements name: for a partition, that of the table at the top. */
  long rootTable() {
    return built
        .map(BuiltIndex::rootTableOid)
        .orElseGet(() -> definition.orElseThrow().table().oid());
  }

  long table() {
    return built.map(BuiltIndex::tableOid).orElseGet(this::rootTable);
  }

  boolean isSecondary() {
    return built.filter(BuiltIndex::isPrimaryKey).isEmpty();
  }

  boolean isValid() {
    return built.map(BuiltIndex::isValid).orElse(true);
  }

  /** Whether it can serve every scan of another. */
  boolean covers(TableIndex other) {
    if (table() != other.table() || !isValid()) {
      return false;
    }
    return (isNew() || other.isNew())
        ? other.definition.isPresent()
            && definition.filter(its -> its.covers(other.definition.get())).isPresent()
        : built().covers(other.built());
  }

  boolean sharesColumnWith(TableIndex other) {
    return rootTable() == other.rootTable() && !Collections.disjoint(columns(), other.columns());
  }

  /** How many of a foreign key's columns it can look up. */
  long columnsServed(List<String> foreignKey) {
    if (!isNew()) {
      return isValid() ? built().columnsServed(foreignKey) : 0;
    }
    Index index = definition.orElseThrow();
    return index.isBtree() && index.predicate().isEmpty()
        ? index.keys().stream()
            .takeWhile(key -> key.options().isEmpty() && foreignKey.contains(key.sql()))
            .count()
        : 0;
  }

  /** Whether a statement filters, joins or sorts by the first column of its first key. */
  boolean isOfUseTo(PlannedStatement statement, ColumnUse.Purpose... purposes) {
    List<Column> first =
        definition.map(index -> index.keys().get(0).columns(index.table())).orElse(List.of());
    return statement.accesses().stream()
        .filter(access -> access.table().oid() == rootTable())
        .flatMap(access -> access.uses().stream())
        .anyMatch(use -> first.contains(use.column()) && List.of(purposes).contains(use.kind()));
  }

  /** Whether it has a predicate on one of those columns, which may be inside an expression. */
  boolean maySearch(PlannedStatement statement) {
    return isOfUseTo(statement, ColumnUse.Purpose.values())
        || definition.stream()
            .anyMatch(
                index ->
                    statement.predicates().stream()
                        .filter(each -> each.table().equals(index.table()))
                        .anyMatch(
                            each ->
                                !Collections.disjoint(
                                    each.key().columns(index.table()),
                                    index.keys().get(0).columns(index.table()))));
  }

  /** Whether a statement needs a column of one of its keys, in whatever way. */
  boolean isNamedBy(PlannedStatement statement) {
    List<Column> keys =
        definition.stream()
            .flatMap(
                index -> index.keys().stream().flatMap(key -> key.columns(index.table()).stream()))
            .toList();
    return maySearch(statement)
        || statement.accesses().stream()
            .anyMatch(
                access ->
                    access.table().oid() == rootTable()
                        && !Collections.disjoint(access.read(), keys));
  }

  private Set<Column> columns() {
    return definition.map(Index::dependencies).orElse(Set.of());
  }
}
