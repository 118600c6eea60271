package amaze.plan;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.index.Index;
import amaze.sql.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@link ExplainClient} does differently on the coordinator of a Citus cluster. */
final class CitusPlanner {
  private static final String EXPLAIN = "EXPLAIN (VERBOSE, FORMAT JSON) ";

  private final Session session;
  private final Sandbox sandbox;
  private final ShardPlanner shards;
  private final StandInTables standIns;

  CitusPlanner(Session session, Sandbox sandbox) {
    this.session = session;
    this.sandbox = sandbox;
    this.shards = new ShardPlanner(session.database(), sandbox);
    this.standIns = new StandInTables(session, sandbox);
  }

  StandInTables standIns() {
    return standIns;
  }

  /**
   * @param local the hypothetical indexes that are in place on the coordinator, by name
   * @param distributed those that the shards are to get
   */
  ExplainClient.HypotheticalPlan plan(
      ExecutionRole runAs, String sql, Map<String, Index> local, List<Index> distributed) {
    Tokens tokens = Tokens.of(sql);
    // Even to explain it, Citus would draw the next values of its sequences.
    if (tokens.get(0).is("insert") && tokens.list().stream().noneMatch(each -> each.is("select"))) {
      String json = sandbox.text(runAs, EXPLAIN + standIns.replaceIn(runAs, sql));
      return new ExplainClient.HypotheticalPlan(standIns.restore(json), local);
    }
    Map<String, Index> names = new LinkedHashMap<>();
    distributed.forEach(index -> names.put("<shards " + names.size() + ">", index));
    String json = sandbox.text(runAs, EXPLAIN + sql);
    // The sandbox cannot see into a task, so the statement decides whose rights its tasks get.
    String role = sandbox.canBecome(runAs.role()) ? runAs.role() : session.role();
    ExecutionRole remote =
        new ExecutionRole(sandbox.roleFor(role, sql), runAs.searchPath(), runAs.settings());
    Plan plan = DistributedPlan.of(json, (task, count) -> shards.plan(remote, task, count, names));
    names.putAll(local);
    return new ExplainClient.HypotheticalPlan(plan, names);
  }
}
