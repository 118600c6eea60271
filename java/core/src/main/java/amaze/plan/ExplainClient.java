package amaze.plan;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.index.Index;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Asks PostgreSQL for plans, with hypothetical indexes in place. Nothing is run. */
public final class ExplainClient {
  /** A plan, and the hypothetical indexes by the names that they have in it. */
  public record HypotheticalPlan(Plan plan, Map<String, Index> names) {
    public Set<Index> used() {
      return plan.nodes().stream()
          .flatMap(node -> node.index().map(names::get).stream())
          .collect(Collectors.toSet());
    }
  }

  private static final String CREATE_ALL = Resources.sql(ExplainClient.class, "create-indexes.sql");

  private static final String UNHIDE = ".hypopg_unhide_all_indexes()";

  private final Session session;
  private final Sandbox sandbox;
  private final String hypopg;
  private final PartitionColumns partitions;
  private final Optional<CitusPlanner> citus;
  private final AtomicInteger calls;
  private final AtomicReference<KeptPlans> kept;
  private int earlierCalls;

  public ExplainClient(Sandbox sandbox) {
    this(sandbox, new AtomicInteger(), new AtomicReference<>());
  }

  private ExplainClient(Sandbox sandbox, AtomicInteger calls, AtomicReference<KeptPlans> kept) {
    this.kept = kept;
    this.calls = calls;
    this.session = sandbox.session();
    this.sandbox = sandbox;
    this.hypopg = session.schemaOf("hypopg");
    this.partitions = new PartitionColumns(session.database());
    this.citus =
        session.database().hasExtension("citus")
            ? Optional.of(new CitusPlanner(session, sandbox))
            : Optional.empty();
    if (!hypopg.isEmpty()) {
      session.beforeLeaving("SELECT " + hypopg + ".hypopg_reset()");
    }
  }

  /** A planner in another session, whose calls count as this one's. */
  public ExplainClient copyIn(Sandbox its) {
    return new ExplainClient(its, calls, kept);
  }

  /** From now on it asks the planner only for what these plans lack. */
  public void use(KeptPlans plans) {
    kept.set(plans);
  }

  /** The planner calls of the current search. A kept plan counts, so that it changes no advice. */
  public int calls() {
    return calls.get() - earlierCalls;
  }

  /** Those that have reached the planner. */
  public int allCalls() {
    return calls.get() - Optional.ofNullable(kept.get()).map(KeptPlans::reuses).orElse(0);
  }

  /** Each search has its own budget of planner calls. */
  public void countAnew() {
    earlierCalls = calls.get();
  }

  /** The verbose plan with the existing indexes alone. */
  public Plan plan(ExecutionRole runAs, String sql) {
    if (citus.isPresent()) {
      return tryWith(runAs, sql, List.of()).plan();
    }
    begin(List.of());
    String json = sandbox.text(runAs, "EXPLAIN (VERBOSE, FORMAT JSON) " + sql);
    Optional.ofNullable(kept.get()).ifPresent(plans -> plans.noteCurrent(runAs, sql, json));
    return Plan.parse(json);
  }

  /** The same for a statement with parameters, whose conditions then show them. */
  public Plan genericPlan(ExecutionRole runAs, String sql, List<String> parameterTypes) {
    begin(List.of());
    // With NULL for every value, pruning would remove each partition from the plan.
    ExecutionRole generic =
        runAs.with("plan_cache_mode", "force_generic_plan").with("enable_partition_pruning", "off");
    if (session.database().hasExtension("timescaledb")) {
      generic =
          generic
              .with("timescaledb.enable_chunk_append", "off")
              .with("timescaledb.enable_constraint_aware_append", "off");
    }
    Optional<StandInTables> standIns = citus.map(CitusPlanner::standIns);
    String json =
        sandbox.text(
            generic,
            prepare(
                standIns.map(tables -> tables.replaceIn(runAs, sql)).orElse(sql), parameterTypes),
            "EXPLAIN (VERBOSE, FORMAT JSON) " + execute(parameterTypes));
    return standIns.map(tables -> tables.restore(json)).orElseGet(() -> Plan.parse(json));
  }

  /**
   * The query identifier that the server computes for a statement, if it computes any. The types
   * are those of its parameters. It does not count as a planner call.
   */
  public OptionalLong queryId(ExecutionRole runAs, String sql, List<String> parameterTypes) {
    String explain = "EXPLAIN (VERBOSE, COSTS OFF, FORMAT JSON) ";

    String json =
        parameterTypes.isEmpty()
            ? sandbox.text(runAs, explain + sql)
            : sandbox.text(runAs, prepare(sql, parameterTypes), explain + execute(parameterTypes));
    JsonNode id = Json.parse(json).path(0).path("Query Identifier");
    return id.isNumber() ? OptionalLong.of(id.asLong()) : OptionalLong.empty();
  }

  /** With the indexes that this value of amaze.what_if shows to the extension's hook, or hides. */
  public Plan planThroughHook(ExecutionRole runAs, String sql, String whatIf) {
    calls.incrementAndGet();
    Supplier<String> planner =
        () ->
            sandbox.whatIf(
                runAs.with("hypopg.enabled", "off"), whatIf, "EXPLAIN (FORMAT JSON) " + sql);
    KeptPlans plans = kept.get();
    return Plan.parse(
        plans == null
            ? planner.get()
            : plans.plan(session.database(), runAs, sql, whatIf, planner));
  }

  /** With HypoPG's hypothetical indexes. */
  public HypotheticalPlan tryWith(ExecutionRole runAs, String sql, List<Index> indexes) {
    if (citus.isPresent()) {
      Predicate<Index> distributed = index -> index.table().storage().layout().isDistributed();
      Map<String, Index> local = begin(indexes.stream().filter(distributed.negate()).toList());
      return citus.get().plan(runAs, sql, local, indexes.stream().filter(distributed).toList());
    }
    Map<String, Index> names = begin(indexes);
    return new HypotheticalPlan(
        Plan.parse(sandbox.text(runAs, "EXPLAIN (FORMAT JSON) " + sql)), names);
  }

  /** Whether HypoPG can hide built indexes, as it can from version 1.4 on, but not on shards. */
  public boolean canHide() {
    return citus.isEmpty()
        && session
            .database()
            .exists("SELECT WHERE to_regprocedure(?) IS NOT NULL", hypopg + UNHIDE);
  }

  /**
   * Also without the built indexes of these OIDs, if there are any. That needs {@link #canHide}.
   */
  public HypotheticalPlan tryWith(
      ExecutionRole runAs, String sql, List<Index> indexes, List<Long> hidden) {
    if (hidden.isEmpty()) {
      return tryWith(runAs, sql, indexes);
    }
    Database database = session.database();
    try {
      database.query(
          "SELECT "
              + hypopg
              + ".hypopg_hide_index(value::oid) FROM json_array_elements_text(?::json)",
          hidden);
      return tryWith(runAs, sql, indexes);
    } finally {
      database.query("SELECT " + hypopg + UNHIDE);
    }
  }

  /** A predicate on a table as the server prints it, with the type of each constant. */
  public String deparsed(ExecutionRole runAs, Table table, String test) {
    begin(List.of());
    return sandbox.text(
        runAs,
        ("SELECT " + hypopg + ".hypopg_get_indexdef(indexrelid) FROM ")
            + (hypopg + ".hypopg_create_index(")
            + Quoting.literal("CREATE INDEX ON " + table.sql() + " ((" + test + "))")
            + ")");
  }

  /** Gives HypoPG's error where it cannot simulate an index. */
  public void check(Index index) {
    begin(List.of());
    createAsOwner(index, ddl(index, index.table().sql()), false);
  }

  /** What HypoPG takes the size of an index on bare columns to be. It is no planner call. */
  public Bytes size(Index index) {
    if (index.hasOwnSql()) {
      throw new IllegalArgumentException(index + " would run its SQL outside the sandbox");
    }
    String query =
        ("SELECT (SELECT " + hypopg + ".hypopg_relation_size(indexrelid) FROM ")
            + (hypopg + ".hypopg_create_index(ddl)) AS size FROM (SELECT ?::text AS ddl, ")
            + (hypopg + ".hypopg_reset() OFFSET 0) AS reset");
    return new Bytes(
        session.database().row(query, ddl(index, index.table().sql())).integer("size"));
  }

  /**
   * Hypothetical indexes outlive a rollback, and a user's function can add its own. So every plan
   * starts from none, which also keeps HypoPG from running out of identifiers.
   */
  private Map<String, Index> begin(List<Index> indexes) {
    calls.incrementAndGet();
    if (hypopg.isEmpty() && indexes.isEmpty()) {
      // Taking a snapshot needs no HypoPG.
      return Map.of();
    }
    Map<String, Index> plain = new LinkedHashMap<>();
    Map<String, Index> withOwnSql = new LinkedHashMap<>();
    for (Index index : indexes) {
      for (String relation : partitions.relationsFor(index)) {
        (index.hasOwnSql() ? withOwnSql : plain).put(ddl(index, relation), index);
      }
    }
    boolean realOids = plain.size() + withOwnSql.size() > Session.HYPOPG_IDENTIFIERS;
    Iterator<Row> created =
        session
            .database()
            .query(CREATE_ALL.replace(":hypopg", hypopg), realOids, Json.array(plain.keySet()))
            .iterator();
    Map<String, Index> byName = new HashMap<>();
    plain.values().forEach(index -> byName.put(created.next().text("name"), index));
    withOwnSql.forEach((ddl, index) -> byName.put(createAsOwner(index, ddl, realOids), index));
    return byName;
  }

  private String createAsOwner(Index index, String ddl, boolean realOids) {
    return sandbox.text(
        session
            .forExpressionsOf(index.table().owner())
            .with("hypopg.use_real_oids", Boolean.toString(realOids)),
        "SELECT indexname FROM " + hypopg + ".hypopg_create_index(" + Quoting.literal(ddl) + ")");
  }

  private static String execute(List<String> parameterTypes) {
    String nulls = String.join(", ", Collections.nCopies(parameterTypes.size(), "NULL"));
    return "EXECUTE " + Sandbox.PREPARED + "(" + nulls + ")";
  }

  private static String prepare(String sql, List<String> parameterTypes) {
    return "PREPARE " + Sandbox.PREPARED + "(" + String.join(", ", parameterTypes) + ") AS " + sql;
  }

  /** On its table, or on one of that table's partitions. */
  private static String ddl(Index index, String relation) {
    return "CREATE INDEX ON " + index.definitionOn(relation, "");
  }
}
