package amaze.candidate;

import static java.util.Map.entry;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.TableAccess;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The indexes that might serve one statement, each with the name of the rule that proposed it. */
final class StatementCandidates {
  /** By the names that the agents' steps cite. A rule sees the B-trees of those above it. */
  static final List<Map.Entry<String, CandidateRule>> RULES =
      List.of(
          entry("column", new SingleColumnRule()),
          entry("R1 selection", new FilterColumnsRule()),
          entry("R2 selection, join", new SelectionsThenJoins()),
          entry("R3 group-by, selection, join", new GroupingThenSelections()),
          entry("K1 sort order", new SortOrder()),
          entry("join, selection", new JoinsThenSelections()),
          entry("two joins", new JoinPairs()),
          entry("index-only scan", new IndexOnlyScanRule()),
          entry("expression", new ExpressionIndexRule()),
          entry("expression in a sort", new ExpressionOrderRule()),
          entry("prefix pattern", new PatternOpsRule()),
          entry("operator class", new GinGistRule()),
          entry("partial", new PartialIndexRule()),
          entry("block ranges", new BrinRule()),
          entry("covering", new IncludeColumnsRule()));

  private static final int MOST_BTREES = 200;

  /** For each table, of each rule that is no {@link CombinationRule}. */
  private static final int MOST_OF_A_RULE = 100;

  private final Map<Index, String> ordinary = new LinkedHashMap<>();
  private final List<Index> btrees = new ArrayList<>();
  private final List<TableAccessContext> tables;

  StatementCandidates(
      DatabaseContext server,
      PredicateSelectivity selectivity,
      PlannedStatement statement,
      Predicate<Table> wanted,
      IndexWidthLimit width) {
    tables =
        statement.accesses().stream()
            .map(TableAccess::table)
            .distinct()
            .filter(wanted)
            .map(
                table ->
                    new TableAccessContext(server, selectivity, statement, table, List.of(), width))
            .toList();
    for (Map.Entry<String, CandidateRule> rule : RULES) {
      for (Index index : proposals(rule.getValue())) {
        boolean fits = btrees.size() < MOST_BTREES || !(rule.getValue() instanceof CombinationRule);
        if (fits
            && ordinary.putIfAbsent(index, rule.getKey()) == null
            && index.isBtree()
            && index.predicate().isEmpty()
            && index.included().isEmpty()) {
          btrees.add(index);
        }
      }
    }
  }

  Map<Index, String> ordinary() {
    return ordinary;
  }

  /** Not before they are asked for, because some need a sample. Some are ordinary ones too. */
  Map<Index, String> fallbackIndexes() {
    Map<Index, String> found = new LinkedHashMap<>();
    for (Map.Entry<String, CandidateRule> rule : RULES) {
      tables()
          .flatMap(table -> rule.getValue().fallbackIndexes(table).distinct().limit(MOST_OF_A_RULE))
          .forEach(index -> found.putIfAbsent(index, rule.getKey()));
    }
    return found;
  }

  Stream<TableAccessContext> tables() {
    return tables.stream().map(table -> table.with(btrees));
  }

  private List<Index> proposals(CandidateRule rule) {
    int most = rule instanceof CombinationRule ? MOST_BTREES : MOST_OF_A_RULE;
    return tables().flatMap(table -> rule.propose(table).distinct().limit(most)).toList();
  }
}
