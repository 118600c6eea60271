package amaze.workload;

import static java.util.stream.Collectors.toSet;

import amaze.db.ExecutionRole;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a statement's names mean in schemas that have the same tables. */
record TenantSchemas(
    SchemaResolver resolver, SearchPaths paths, TableScans tables, Resolutions resolutions) {
  /** Those of its names that are in more than one schema. */
  List<RelationName> copiedNames(Statement statement) {
    return resolver.names(statement).stream()
        .filter(name -> tables.schemasWith(name.name()).size() > 1)
        .toList();
  }

  /** In how many schemas one of its names is, at most. */
  int copies(Statement statement) {
    return copiedNames(statement).stream()
        .mapToInt(name -> tables.schemasWith(name.name()).size())
        .max()
        .orElse(0);
  }

  /**
   * The schemas that have got one of its tables since the last tuning runs, and have the others.
   */
  Set<String> newSchemas(Statement statement) {
    List<RelationName> names = copiedNames(statement);
    return names.stream()
        .flatMap(name -> tables.newSchemasWith(name.name()).stream())
        .filter(schema -> hasAll(schema, names) && paths.mayUse(statement.role(), schema))
        .collect(toSet());
  }

  /** The schema of its tenant's tables, if its known path is the one that it ran under. */
  Optional<String> knownSchema(Statement statement) {
    return schemaOf(resolutions.known(statement, copiedNames(statement)));
  }

  /** The same under a path that a call is known to have had. */
  Optional<String> schemaUnder(Statement statement, String path) {
    List<RelationName> names =
        copiedNames(statement).stream().filter(name -> name.schema().isEmpty()).toList();
    return Tokens.of(path).list().stream()
        .filter(Token::isName)
        .map(token -> token.name().equals("$user") ? statement.role() : token.name())
        .filter(schema -> names.stream().anyMatch(name -> hasAll(schema, List.of(name))))
        .findFirst();
  }

  /**
   * Each schema's share of the scans of its tables, in the place of the written one or on the path.
   */
  Map<String, Double> scanned(Statement statement, Optional<String> written) {
    List<RelationName> names = resolver.names(statement);
    List<Resolution> candidates =
        written.isPresent()
            ? resolutions.withAnySchemaWritten(statement, names).stream()
                .filter(each -> each.isKnown() || each.replaced().equals(written))
                .toList()
            : resolutions.underAnyPath(statement, names);
    Map<String, Double> scanned = new HashMap<>();
    resolver
        .shares(resolutions.uses(candidates))
        .forEach(
            (resolution, share) ->
                (resolution.isKnown()
                        ? written.or(() -> knownSchema(statement))
                        : Optional.of(resolution.schema()))
                    .ifPresent(schema -> scanned.merge(schema, share, Math::max)));
    return scanned;
  }

  /** Under a path that its role is known to have. */
  Placement asWritten(Statement statement) {
    return Placement.of(statement, paths.known(statement));
  }

  /** With this schema first on its path. */
  Placement in(String schema, Statement statement) {
    ExecutionRole known = paths.known(statement).get(0);
    boolean isFirst =
        paths.schemasOf(known).stream()
            .filter(each -> !each.startsWith("pg_"))
            .limit(1)
            .anyMatch(schema::equals);
    return isFirst || statement.searchPath().isPresent()
        ? asWritten(statement)
        : Placement.of(
            new Placement.Part(
                schema, statement.text(), paths.adding(known, schema, true).stream().toList(), 1));
  }

  private boolean hasAll(String schema, List<RelationName> names) {
    return names.stream().allMatch(name -> tables.schemasWith(name.name()).contains(schema));
  }

  private static Optional<String> schemaOf(Resolution resolution) {
    return resolution.schemas().entrySet().stream()
        .filter(each -> each.getKey().schema().isEmpty())
        .map(Map.Entry::getValue)
        .min(Comparator.comparing("public"::equals));
  }
}
