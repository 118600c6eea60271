package amaze.plan;

import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.RelationPlaces;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Empty temporary tables in the place of distributed ones. Citus makes no plan for a statement
 * whose parameters are unknown, and amaze needs one to see what they are compared with.
 */
final class StandInTables {
  private static final String DESCRIBE = Resources.sql(StandInTables.class, "stand-in.sql");
  private static final String PREFIX = "amaze_stand_in_";
  private static final int DEEPEST_VIEW = 20;

  /** What can follow a relation that has no alias. */
  private static final String[] NO_ALIAS =
      ("where group having window order limit offset fetch for set values default overriding returning"
              + " select with using on join inner left right full cross natural union intersect except tablesample")
          .split(" ");

  private final Session session;
  private final Sandbox sandbox;
  private final Map<List<Object>, String> oids = new HashMap<>();
  private final Map<String, Optional<Row>> relations = new HashMap<>();

  StandInTables(Session session, Sandbox sandbox) {
    this.session = session;
    this.sandbox = sandbox;
  }

  /** The statement on stand-ins. A view of a distributed table is replaced by its query. */
  String replaceIn(ExecutionRole runAs, String sql) {
    return replaceIn(runAs, sql, 0).orElse(sql);
  }

  /** The plan of such a statement, with the names of the real tables. */
  Plan restore(String json) {
    JsonNode plan = Json.parse(json);
    restore(plan);
    return Plan.parse(plan.toString());
  }

  private void restore(JsonNode node) {
    String name = node.path("Relation Name").asText();
    if (name.startsWith(PREFIX) && node instanceof ObjectNode scan) {
      relations
          .getOrDefault(name.substring(PREFIX.length()), Optional.empty())
          .ifPresent(
              real ->
                  scan.put("Schema", real.text("schema")).put("Relation Name", real.text("name")));
    }
    node.forEach(this::restore);
  }

  /** None if it names no distributed table. */
  private Optional<String> replaceIn(ExecutionRole runAs, String sql, int depth) {
    Tokens query = Tokens.of(sql);
    List<Token> tokens = new ArrayList<>(query.list());
    List<Integer> starts = new ArrayList<>(RelationPlaces.in(query));
    Collections.reverse(starts);
    boolean replaced = false;
    for (int start : starts) {
      int end = query.afterName(start);
      Optional<String> standIn = standIn(runAs, query.slice(start, end).text(), depth);
      if (standIn.isPresent()) {
        Token next = query.get(end);
        String alias =
            next.isName() && !next.is(NO_ALIAS) ? "" : " AS " + query.get(end - 1).text();
        tokens.subList(start, end).clear();
        tokens.add(start, new Token(Token.Kind.QUOTED_NAME, standIn.get() + alias + " ", true));
        replaced = true;
      }
    }
    return replaced ? Optional.of(Tokens.of(tokens).text()) : Optional.empty();
  }

  private Optional<String> standIn(ExecutionRole runAs, String name, int depth) {
    String find =
        "SELECT COALESCE(pg_catalog.to_regclass(%s)::pg_catalog.oid, 0)"
            .formatted(Quoting.literal(Quoting.forRegclass(name)));
    String oid = oids.computeIfAbsent(List.of(runAs, name), any -> sandbox.text(runAs, find));
    return relations
        .computeIfAbsent(oid, this::create)
        .flatMap(
            relation ->
                relation.optional("columns").isPresent()
                    ? Optional.of("pg_temp." + PREFIX + oid)
                    : relation
                        .optional("query")
                        .filter(any -> depth < DEEPEST_VIEW)
                        .flatMap(view -> replaceIn(runAs, view.replaceFirst(";$", ""), depth + 1))
                        .map(view -> "(" + view + ")"));
  }

  private Optional<Row> create(String oid) {
    Database database = session.database();
    Optional<Row> relation = database.first(DESCRIBE, oid);
    Optional<String> columns = relation.flatMap(row -> row.optional("columns"));
    if (columns.isPresent()) {
      if (session.isStandby()) {
        throw new AmazeException(
            SqlState.NOT_SUPPORTED,
            "on a distributed table, only the primary coordinator can plan it",
            null);
      }
      String table = "pg_temp." + PREFIX + oid;
      // A column's name may hold anything, so the statement is a parameter.
      session.set(
          Map.of(
              "amaze_sandbox.stand_in",
              "CREATE TABLE IF NOT EXISTS %1$s (%2$s); GRANT ALL ON %1$s TO PUBLIC"
                  .formatted(table, columns.get())));
      database.change("DO $$ BEGIN EXECUTE current_setting('amaze_sandbox.stand_in'); END $$");
      session.beforeLeaving("DROP TABLE IF EXISTS " + table);
    }
    return relation;
  }
}
