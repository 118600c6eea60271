package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.plan.TableAccess;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One table in one statement, with all that a {@link CandidateRule} goes by.
 *
 * @param btrees the B-trees without a predicate that have been proposed for it
 */
record TableAccessContext(
    DatabaseContext server,
    PredicateSelectivity evidence,
    PlannedStatement statement,
    Table table,
    List<Index> btrees,
    IndexWidthLimit width) {

  /** With those of these B-trees that are on its table. */
  TableAccessContext with(List<Index> proposed) {
    List<Index> own = proposed.stream().filter(index -> index.table().equals(table)).toList();
    return new TableAccessContext(server, evidence, statement, table, own, width);
  }

  Stream<ScanPredicate> predicates() {
    return evidence.of(statement).stream().filter(predicate -> predicate.table().equals(table));
  }

  Stream<TableAccess> accesses() {
    return statement.accesses().stream().filter(access -> access.table().equals(table));
  }

  Optional<ColumnStatistics> distribution(Column column) {
    return server.distribution(table, column);
  }

  /** A B-tree on this key alone, and one behind the plain columns that its scan fixes. */
  Stream<Index> aloneAndAfterEqualities(ScanPredicate predicate, Key key) {
    return aloneAndAfterEqualities(predicate, List.of(key));
  }

  Stream<Index> aloneAndAfterEqualities(ScanPredicate predicate, List<Key> own) {
    List<Key> fixed =
        predicates()
            .filter(
                other ->
                    other.alias().equals(predicate.alias())
                        && other.place() == ScanPredicate.Place.FILTER
                        && other.operator().matches("=||NOT"))
            .flatMap(other -> other.key().column().filter(Column::sortable).stream())
            .filter(column -> own.stream().noneMatch(key -> key.sql().equals(column.sql())))
            .distinct()
            .map(Key::of)
            .limit(width.keys() - 1)
            .toList();
    return Stream.of(own, KeyBuilders.concat(fixed, own))
        .map(keys -> CombinationRule.trimmed(keys, width))
        .map(keys -> Index.btree(table, keys));
  }
}
