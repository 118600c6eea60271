package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.workload.Resolution.Way;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Lists the tables that a statement's names can mean. */
final class Resolutions {
  private final SearchPaths paths;
  private final TableScans tables;

  Resolutions(SearchPaths paths, TableScans tables) {
    this.paths = paths;
    this.tables = tables;
  }

  /** Under the first of its known paths that resolves most names. */
  Resolution known(Statement statement, List<RelationName> names) {
    return paths.known(statement).stream()
        .map(runAs -> new Resolution(Way.KNOWN, "", Optional.empty(), resolve(names, runAs)))
        .min(Comparator.comparingInt(each -> -each.schemas().size()))
        .orElseThrow();
  }

  /** Those under other search paths too, as far as they resolve most names. The known is first. */
  List<Resolution> underAnyPath(Statement statement, List<RelationName> names) {
    List<Resolution> all = new ArrayList<>(List.of(known(statement, names)));
    List<String> path = paths.schemasOf(paths.known(statement).get(0));
    Set<String> holders = new TreeSet<>();
    names.stream()
        .filter(name -> name.schema().isEmpty())
        .forEach(name -> holders.addAll(tables.schemasWith(name.name())));
    // Most statements end here, with no question about their role's rights.
    if (holders.size() <= 1 && path.containsAll(holders)) {
      return all;
    }
    holders.removeIf(schema -> !paths.mayUse(statement.role(), schema));
    for (Way way : List.of(Way.FIRST_ON_PATH, Way.LAST_ON_PATH)) {
      for (String schema : holders) {
        List<String> longer = new ArrayList<>(path);
        longer.add(way == Way.FIRST_ON_PATH ? 0 : longer.size(), schema);
        all.add(new Resolution(way, schema, Optional.empty(), resolve(names, longer)));
      }
    }
    int most = all.stream().mapToInt(each -> each.schemas().size()).max().orElseThrow();
    Map<Map<RelationName, String>, Resolution> distinct = new LinkedHashMap<>();
    all.stream()
        .filter(each -> each.schemas().size() == most)
        .forEach(each -> distinct.putIfAbsent(each.schemas(), each));
    return List.copyOf(distinct.values());
  }

  /** The known one, and those with one of its written schemas replaced by another. */
  List<Resolution> withAnySchemaWritten(Statement statement, List<RelationName> names) {
    Resolution known = known(statement, names);
    List<Resolution> all = new ArrayList<>(List.of(known));
    for (String written :
        names.stream().flatMap(name -> name.schema().stream()).distinct().toList()) {
      List<RelationName> moving =
          names.stream().filter(name -> name.schema().equals(Optional.of(written))).toList();
      for (String other : tables.schemasWith(moving.get(0).name())) {
        if (!other.equals(written)
            && moving.stream().allMatch(name -> tables.schemasWith(name.name()).contains(other))
            && paths.mayUse(statement.role(), other)) {
          Map<RelationName, String> schemas = new HashMap<>(known.schemas());
          moving.forEach(name -> schemas.put(name, other));
          all.add(new Resolution(Way.WRITTEN, other, Optional.of(written), schemas));
        }
      }
    }
    return all;
  }

  /**
   * How often each can have been run: as often as its least used table was. A table that the
   * statement never reaches in any schema, such as one in an unused subquery, says nothing.
   */
  Map<Resolution, Double> uses(List<Resolution> resolutions) {
    Function<RelationName, Double> most =
        name ->
            resolutions.stream()
                .mapToDouble(each -> tables.uses(name, each.schemas().getOrDefault(name, "")))
                .max()
                .orElse(0);
    List<RelationName> doubtful = inDoubt(resolutions);
    List<RelationName> used =
        doubtful.stream().filter(name -> most.apply(name) > ScanShares.MAINTENANCE_SCANS).toList();
    Map<Resolution, Double> uses = new LinkedHashMap<>();
    for (Resolution each : resolutions) {
      uses.put(
          each,
          (used.isEmpty() ? doubtful : used)
              .stream()
                  .mapToDouble(name -> tables.uses(name, each.schemas().getOrDefault(name, "")))
                  .min()
                  .orElse(0));
    }
    return uses;
  }

  /** The names that they resolve differently or, for a single one, those that it has found. */
  static List<RelationName> inDoubt(List<Resolution> resolutions) {
    Resolution first = resolutions.get(0);
    return first.schemas().keySet().stream()
        .filter(
            name ->
                resolutions.size() == 1
                    ? first.schema().equals(first.schemas().get(name))
                    : resolutions.stream().map(each -> each.schemas().get(name)).distinct().count()
                        > 1)
        .toList();
  }

  private Map<RelationName, String> resolve(List<RelationName> names, ExecutionRole runAs) {
    return resolve(names, paths.schemasOf(runAs));
  }

  private Map<RelationName, String> resolve(List<RelationName> names, List<String> path) {
    Map<RelationName, String> schemas = new LinkedHashMap<>();
    for (RelationName name : names) {
      name.schema().map(List::of).orElse(path).stream()
          .filter(tables.schemasWith(name.name())::contains)
          .findFirst()
          .ifPresent(schema -> schemas.put(name, schema));
    }
    return schemas;
  }
}
