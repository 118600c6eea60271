package amaze.diagnose;

import amaze.apply.BuildScript;
import amaze.db.Database;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.whatif.size.FillFactors;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes the statements that build indexes. Within one diagnosis each index has one name, which no
 * other has.
 */
final class IndexScripts {
  private static final int MOST_OF_FAMILY = 3;

  private final Database database;
  private final FillFactors fillFactors;
  private final IndexNames names;
  private final Map<Index, List<CreateIndex>> statements = new HashMap<>();

  /** The advised ones keep their names. */
  IndexScripts(
      DatabaseContext server, Map<Index, List<CreateIndex>> advised, FillFactors fillFactors) {
    this.database = server.session().database();
    this.fillFactors = fillFactors;
    Set<String> taken =
        advised.values().stream()
            .flatMap(List::stream)
            .flatMap(each -> each.name().stream())
            .collect(Collectors.toSet());
    this.names =
        new IndexNames(
            (table, name) -> taken.contains(name) || server.catalog().isTaken(table, name));
    statements.putAll(advised);
  }

  /** One statement or comment a line, which build it without blocking writes. */
  List<String> of(Index index) {
    List<CreateIndex> family =
        statements.computeIfAbsent(
            index, any -> List.of(fillFactors.statement(index).named(names.next(index))));
    List<String> lines = new ArrayList<>();
    family.stream()
        .limit(MOST_OF_FAMILY)
        .forEach(each -> lines.addAll(BuildScript.of(database, each)));
    if (family.size() > MOST_OF_FAMILY) {
      lines.add(
          "-- The run's rows have the same for " + (family.size() - MOST_OF_FAMILY) + " more.");
    }
    return lines;
  }
}
