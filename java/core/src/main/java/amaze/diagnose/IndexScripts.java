package amaze.diagnose;

import amaze.apply.BuildScript;
import amaze.db.Database;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.whatif.size.FillFactors;
import amaze.workload.DatabaseContext;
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
  private final Database database;
  private final FillFactors fillFactors;
  private final IndexNames names;
  private final Map<Index, CreateIndex> statements = new HashMap<>();

  /** The advised ones keep their names. */
  IndexScripts(DatabaseContext server, List<CreateIndex> advised, FillFactors fillFactors) {
    this.database = server.session().database();
    this.fillFactors = fillFactors;
    Set<String> taken =
        advised.stream().flatMap(each -> each.name().stream()).collect(Collectors.toSet());
    this.names =
        new IndexNames(
            (table, name) -> taken.contains(name) || server.catalog().isTaken(table, name));
    advised.forEach(each -> statements.put(each.index(), each));
  }

  /** One statement or comment a line, which build it without blocking writes. */
  List<String> of(Index index) {
    return BuildScript.of(
        database,
        statements.computeIfAbsent(
            index, any -> fillFactors.statement(index).named(names.next(index))));
  }
}
