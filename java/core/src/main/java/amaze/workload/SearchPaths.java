package amaze.workload;

import amaze.db.Caller;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The search paths that a statement may have run under, which pg_stat_statements does not record. A
 * wrong path could put somebody's view in the place of a table, and run their functions with the
 * rights of the statement's role. So no inferred path may give anybody rights that they lack.
 */
final class SearchPaths {
  private static final String CONFIGURED = Resources.sql(SearchPaths.class, "configured-path.sql");
  private static final String OWNERS = Resources.sql(SearchPaths.class, "schema-owners.sql");
  private static final String ROLE = Resources.sql(SearchPaths.class, "role-facts.sql");

  private record Role(Set<String> schemas, String databaseOwner, boolean foreignCode) {}

  private final Session session;
  private final Sandbox sandbox;
  private final Map<String, String> configured = new HashMap<>();
  private final Map<ExecutionRole, List<String>> schemas = new HashMap<>();
  private final Map<String, Row> owners = new HashMap<>();
  private final Map<String, Role> roles = new HashMap<>();

  SearchPaths(Session session, Sandbox sandbox) {
    this.session = session;
    this.sandbox = sandbox;
  }

  /** The role's own path and, where the caller has that role's rights anyway, the caller's. */
  List<ExecutionRole> known(Statement statement) {
    Caller caller = session.caller();
    ExecutionRole callers =
        new ExecutionRole(statement.role(), statement.searchPath().orElse(caller.searchPath()));
    if (statement.measured().isEmpty() || statement.searchPath().isPresent()) {
      return List.of(callers);
    }
    ExecutionRole own =
        new ExecutionRole(
            statement.role(), configured.computeIfAbsent(statement.role(), this::configuredPath));
    if (own.equals(callers) || !session.hasRightsOf(caller.role(), statement.role())) {
      return List.of(own);
    }
    return List.of(own, callers);
  }

  /** Whether ALTER ROLE or ALTER DATABASE has set the path of this role. */
  boolean isConfigured(String role) {
    return !session.database().query(CONFIGURED, role).isEmpty();
  }

  /** The schemas that this role's names are looked up in, in their order. */
  List<String> schemasOf(ExecutionRole runAs) {
    return schemas.computeIfAbsent(
        runAs,
        any ->
            Json.texts(
                Json.parse(
                    sandbox.text(
                        runAs, "SELECT pg_catalog.to_json(pg_catalog.current_schemas(true))"))));
  }

  boolean mayUse(String role, String schema) {
    return role(role).schemas().contains(schema);
  }

  /**
   * A known path with one more schema, first or last. Of the statement's role and the owners of
   * what is in that schema, the weakest acts. Where none is the weakest, the statement's role acts
   * only if the owners can gain nothing by that.
   */
  Optional<ExecutionRole> adding(ExecutionRole known, String schema, boolean first) {
    if (owners.isEmpty()) {
      session.database().query(OWNERS).forEach(row -> owners.put(row.text("schema"), row));
    }
    Row row = owners.get(schema);
    if (row == null) {
      return Optional.empty();
    }
    Role facts = role(known.role());
    Set<String> all = new LinkedHashSet<>(List.of(known.role()));
    all.addAll(Json.texts(row.json("owners")));
    List<String> untrusted =
        all.stream()
            .filter(each -> each.equals(known.role()) || !each.equals(facts.databaseOwner()))
            .toList();
    List<String> parts = new ArrayList<>(List.of(known.searchPath()));
    parts.removeIf(String::isBlank);
    parts.add(first ? 0 : parts.size(), Quoting.name(schema));
    String path = String.join(", ", parts);
    return session
        .weakestOf(all)
        .or(() -> session.weakestOf(untrusted))
        .or(
            () ->
                Optional.of(known.role())
                    .filter(any -> row.isTrue("passive") && !facts.foreignCode()))
        .map(role -> new ExecutionRole(role, path));
  }

  private Role role(String name) {
    return roles.computeIfAbsent(
        name,
        any ->
            session.database().query(ROLE, name).stream()
                .map(
                    row ->
                        new Role(
                            Set.copyOf(Json.texts(row.json("schemas"))),
                            row.text("database_owner"),
                            row.isTrue("foreign_code")))
                .findFirst()
                .orElse(new Role(Set.of(), "", true)));
  }

  /** The search path that a new session of this role would get. */
  private String configuredPath(String role) {
    String serverDefault = session.isInsideBackend() ? "path-in-files.sql" : "path-at-login.sql";
    return session.database().query(CONFIGURED, role).stream()
        .findFirst()
        .orElseGet(() -> session.database().row(Resources.sql(SearchPaths.class, serverDefault)))
        .text("path");
  }
}
