package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.db.Session;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The statements that an index is hidden from. amaze plans them with values in place of their
 * parameters, which changes the query identifier, so it names the recorded one in a setting.
 */
public final class HiddenStatements {
  public static final String SETTING = "amaze.plan_as_query_id";

  private static final String MAY_READ =
      """
      SELECT FROM pg_class c
      JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname = 'amaze'
      JOIN pg_depend d ON d.classid = c.tableoid AND d.objid = c.oid AND d.deptype = 'e'
      JOIN pg_extension e ON e.oid = d.refobjid AND e.extname = 'amaze'
      WHERE c.relname = ?::name AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')""";

  private final Set<Long> queryIds;

  HiddenStatements(Session session) {
    String sql = "SELECT queryid FROM amaze.hidings WHERE queryid IS NOT NULL";
    queryIds =
        Sampler.isPreloaded(session) && mayRead(session, "hidings")
            ? session.database().query(sql).stream()
                .map(row -> row.integer("queryid"))
                .collect(Collectors.toSet())
            : Set.of();
  }

  /** Whether the extension has this table or view, and the session may read it. */
  public static boolean mayRead(Session session, String relation) {
    return session.database().exists(MAY_READ, relation);
  }

  /** The role, with what makes the planner see the indexes that this statement sees. */
  ExecutionRole roleFor(Statement statement, ExecutionRole role) {
    return statement
        .queryId()
        .filter(queryIds::contains)
        .map(id -> role.with(SETTING, id.toString()))
        .orElse(role);
  }
}
