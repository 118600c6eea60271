package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ColumnUse;
import amaze.plan.TableAccess;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The indexes that might serve one statement, each with the rule or kind that thought of it. */
final class StatementCandidates {
  private static final int MOST_BTREES = 200;
  private static final int MOST_OF_A_KIND = 40;

  private static final int SMALL_TABLE_PAGES = 100;

  private final DatabaseContext server;
  private final PredicateSelectivity selectivity;
  private final Predicate<Table> wanted;
  private final IndexWidthLimit width;

  private final Set<String> wantingTrigrams = new TreeSet<>();
  private final Set<String> wantingValues = new TreeSet<>();

  StatementCandidates(
      DatabaseContext server,
      PredicateSelectivity selectivity,
      Predicate<Table> wanted,
      IndexWidthLimit width) {
    this.server = server;
    this.selectivity = selectivity;
    this.wanted = wanted;
    this.width = width;
  }

  Map<Index, String> of(PlannedStatement statement) {
    return of(statement, false);
  }

  /** Those for a budget that has no room for the others. Some are among the others too. */
  Map<Index, String> fallbackIndexes(PlannedStatement statement) {
    return of(statement, true);
  }

  private Map<Index, String> of(PlannedStatement statement, boolean shortOfRoom) {

    List<TableAccess> accesses =
        statement.accesses().stream().filter(access -> wanted.test(access.table())).toList();
    Map<Index, String> btrees = btrees(accesses);
    Map<Index, String> proposals = new LinkedHashMap<>(shortOfRoom ? Map.of() : btrees);
    for (Table table : accesses.stream().map(TableAccess::table).distinct().toList()) {
      TableAccessContext context =
          new TableAccessContext(
              server,
              selectivity,
              statement,
              table,
              btrees.keySet().stream().filter(index -> index.table().equals(table)).toList(),
              width,
              shortOfRoom);
      for (IndexKind kind : shortOfRoom ? IndexKind.WITH_FALLBACK_INDEXES : IndexKind.ALL) {
        kind.propose(context)
            .distinct()
            .limit(MOST_OF_A_KIND)
            .forEach(index -> proposals.putIfAbsent(index, kind.name()));
      }
      if (!shortOfRoom
          && statement.traits().scannedWhole().contains(table)
          && table.storage().pages() > SMALL_TABLE_PAGES) {
        statement.predicates().stream()
            .filter(
                predicate ->
                    predicate.table().equals(table)
                        && PredicateSelectivity.isErased(statement, predicate))
            .filter(predicate -> predicate.operator().equals("=") || predicate.needsOperatorClass())
            .forEach(
                predicate ->
                    Index.btree(table, List.of(predicate.key()))
                        .dependencies()
                        .forEach(column -> wantingValues.add(table + "." + column)));
        GinGistRule.wantingTrigrams(context)
            .forEach(key -> wantingTrigrams.add(table + " (" + key.sql() + ")"));
      }
    }
    proposals.keySet().removeIf(this::exists);
    return proposals;
  }

  /** The searches so far that a trigram index would serve, if there could be one. */
  Set<String> wantingTrigrams() {
    return wantingTrigrams;
  }

  /** The columns so far that are searched through an expression whose constants are unknown. */
  Set<String> wantingValues() {
    return wantingValues;
  }

  boolean exists(Index index) {
    return server.existingIndexes().cover(index);
  }

  private Map<Index, String> btrees(List<TableAccess> accesses) {
    Map<Index, String> proposals = new LinkedHashMap<>();
    for (TableAccess access : accesses) {
      for (Column column : access.columns(ColumnUse.Purpose.values())) {
        propose(access.table(), List.of(Key.of(column)), "column", proposals);
      }
    }
    for (CombinationRule rule : CombinationRule.ALL) {
      for (TableAccess access : accesses) {
        rule.keys(access).forEach(keys -> propose(access.table(), keys, rule.name(), proposals));
      }
    }
    return proposals;
  }

  private void propose(Table table, List<Key> keys, String origin, Map<Index, String> proposals) {
    Set<String> seen = new HashSet<>();
    List<Key> trimmed =
        keys.stream()
            .takeWhile(key -> key.column().map(Column::sortable).orElse(true))
            .filter(key -> seen.add(key.sql()))
            .limit(width.keys())
            .toList();
    if (!trimmed.isEmpty() && proposals.size() < MOST_BTREES) {
      proposals.putIfAbsent(Index.btree(table, trimmed), origin);
    }
  }
}
