package amaze.cli;

import amaze.apply.Build;
import amaze.apply.BuildStore;
import amaze.apply.HiddenIndexes;
import amaze.cli.connect.JdbcHost;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** One build in a test's database, whose steps the test takes itself, and the engine's hiding. */
record Hidings(Cluster cluster, Client dba) {
  static final String PRELOAD = "shared_preload_libraries=pg_stat_statements,amaze";
  static final String COMMENT = "'Built by amaze for run 1 (5e7).'";
  static final String WORK_NAME = "amaze_building_5e7";

  /** Records that the index "by_customer" is about to be built on this table. */
  void begin(String table) {
    dba.run(
        ("INSERT INTO amaze.builds (run_id, role_name, schema_name, table_name, index_name, ddl, work_name, comment,"
                + " state, started_at, table_oid, table_rows, gains) VALUES (1, 'postgres', 'public', 'public.%1$s',"
                + " 'by_customer', 'CREATE INDEX by_customer ON public.%1$s (customer_id);', '%2$s', %3$s, 'building', now(),"
                + " '%1$s'::regclass::oid::bigint, 1, '{}')")
            .formatted(table, WORK_NAME, COMMENT));
  }

  /** Makes the existing index "by_customer" that of the build. */
  void finish() {
    dba.run(
        "COMMENT ON INDEX by_customer IS " + COMMENT,
        "UPDATE amaze.builds SET state = 'live', built_at = now(), index_oid = 'by_customer'::regclass::oid::bigint");
  }

  /** A finished index on orders, which is not hidden. */
  void build() {
    begin("orders");
    dba.run("CREATE INDEX by_customer ON orders (customer_id)");
    finish();
  }

  void hide() {
    change((hidden, build) -> hidden.hide(build, "on trial"));
  }

  void show() {
    change(HiddenIndexes::show);
  }

  /** From the recorded statement whose text is like this pattern, by its query identifier alone. */
  void hideFrom(String pattern) {
    hideFrom(pattern, 0);
  }

  long fingerprint(String sql) {
    dba.run("SET amaze.plan_as_query_id = 0", "EXPLAIN " + sql, "RESET amaze.plan_as_query_id");
    return Long.parseLong(dba.value("SHOW amaze.explained_fingerprint"));
  }

  void hideFrom(String pattern, long fingerprint) {
    var entry =
        dba.rows(
                "SELECT queryid, query FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid"
                    + (" WHERE datname = current_database() AND query LIKE '" + pattern + "'"))
            .get(0);
    long id = Long.parseLong(entry.get("queryid"));
    change(
        (hidden, build) ->
            hidden.hideFrom(build, id, fingerprint, entry.get("query"), "it was slower"));
  }

  void change(BiConsumer<HiddenIndexes, Build> work) {
    ask(
        (hidden, build) -> {
          work.accept(hidden, build);
          return true;
        });
  }

  <T> T ask(BiFunction<HiddenIndexes, Build, T> question) {
    return JdbcHost.inSession(
        () -> PlannedTexts.connect(cluster, dba.database(), "postgres"),
        session ->
            question.apply(
                new HiddenIndexes(session), new BuildStore(session, false).all().get(0)));
  }

  /** Whether this session's plan of a statement reads any index. */
  static boolean usesIndex(Client client, String sql) {
    return client.column("EXPLAIN " + sql).toString().contains("Index");
  }
}
