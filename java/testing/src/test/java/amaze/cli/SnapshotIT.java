package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import amaze.cli.connect.JdbcHost;
import amaze.cli.connect.JdbcLink;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.plan.Plan;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.CancellationToken;
import amaze.spi.EventListener;
import amaze.spi.WarningsOnly;
import amaze.sql.Script;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Snapshots of a database that has neither HypoPG nor amaze, taken by a role that may only read.
 */
class SnapshotIT {
  private static final String MARKERS =
      "(?i)secret|736563726574|(?<![\\d.])7654(0\\d{3}|-0|:|7654|\\.7654)";
  private static final List<String> STATEMENTS =
      Script.statements(Resources.text(SnapshotIT.class, "snapshot-workload.sql"));

  @AutoClose private static Client production;
  @AutoClose private static Client scratch;
  private static JsonNode withStandIns;
  private static JsonNode withValues;

  private final List<String> warnings = new ArrayList<>();
  private final EventListener events = new WarningsOnly(warnings::add, new CancellationToken());

  @BeforeAll
  static void takeSnapshots() {
    production = Client.ofEmptyDatabase(Cluster.shared());
    scratch = Client.ofEmptyDatabase(Cluster.shared());
    production.run(Resources.text(SnapshotIT.class, "snapshot-shop.sql"), "VACUUM ANALYZE");
    production.run(
        "CREATE ROLE snapshot_reader LOGIN IN ROLE pg_read_all_data",
        "ALTER DATABASE " + production.database() + " SET random_page_cost = 1.5",
        "SET random_page_cost = 1.5");
    withStandIns = take(production, "snapshot_reader", STATEMENTS, false);
    withValues = take(production, "snapshot_reader", STATEMENTS, true);
  }

  @AfterAll
  static void theScratchDatabaseIsEmptyAgain() {
    assertThat(scratch.column("SELECT relname FROM pg_class WHERE oid >= 16384")).isEmpty();
    assertThat(scratch.column("SELECT extname FROM pg_extension")).containsExactly("plpgsql");
    assertThat(scratch.column("SELECT rolname FROM pg_roles WHERE rolname LIKE 'amaze_snapshot%'"))
        .isEmpty();
  }

  @Test
  void byDefaultItHoldsNoValueOfATableOrAStatement() {
    assertThat(withStandIns.toString()).doesNotContainPattern(MARKERS);
    assertThat(withValues.toString())
        .containsPattern(MARKERS)
        .contains("secret usual", "76540003")
        .doesNotContain(
            "secret password", "secret key", "secret body", "secret argument", "secret remark");
  }

  @Test
  void withValuesEachPlanIsProductionsAtItsCost() {
    load(
        withValues,
        loaded -> {
          Sandbox sandbox = new Sandbox(loaded.session());
          for (String sql : STATEMENTS) {
            Plan real = Plan.parse(production.value("EXPLAIN (FORMAT JSON) " + sql));
            Plan plan = plan(sandbox, sql);
            assertThat(shape(plan)).as(sql).isEqualTo(shape(real));
            assertThat(plan.rows()).as(sql).isCloseTo(real.rows(), withinPercentage(1));
            assertThat(plan.root().cost())
                .as(sql)
                .isCloseTo(real.root().cost(), withinPercentage(1));
          }
        });
    assertThat(warnings).isEmpty();
  }

  @Test
  void standInsGiveProductionsPlansAndRows() {
    load(
        withStandIns,
        loaded -> {
          Sandbox sandbox = new Sandbox(loaded.session());
          // The reader may not plan the last one, which writes.
          for (int i = 0; i < STATEMENTS.size() - 1; i++) {
            JsonNode statement = withStandIns.path("statements").get(i);
            String sql = statement.at("/examples/0/query").asText(statement.path("query").asText());
            Plan real = Plan.parse(production.value("EXPLAIN (FORMAT JSON) " + STATEMENTS.get(i)));
            Plan plan = plan(sandbox, sql);
            assertThat(shape(plan)).as(sql).isEqualTo(shape(real));
            assertThat(plan.rows())
                .as(sql)
                .isBetween(0.8 * real.rows() - 2, 1.25 * real.rows() + 2);
          }
        });
  }

  @Test
  void adviceNamesAValueOnlyIfItIsReal() {
    try (Client queue = Client.ofEmptyDatabase(Cluster.shared())) {
      queue.run(
          "CREATE TABLE jobs (id int, state text, note text)",
          "INSERT INTO jobs SELECT g, CASE WHEN g % 300 = 0 THEN 'waiting' ELSE 'finished' END, repeat('n', 200) FROM generate_series(1, 20000) g",
          "ANALYZE");
      List<String> calls = List.of("SELECT note FROM jobs WHERE state = 'waiting'");
      JsonNode standIns = take(queue, "postgres", calls, false);
      assertThat(
              advice("recommend", take(queue, "postgres", calls, true), "budget", "40kB")
                  .findValuesAsText("ddl"))
          .singleElement()
          .asString()
          .containsPattern("WHERE state (= 'waiting'|<> 'finished')");
      assertThat(advice("recommend", standIns, "budget", "40kB")).isEmpty();
      assertThat(
              advice(
                      "evaluate",
                      standIns,
                      "indexes",
                      "CREATE INDEX ON jobs (id) WHERE state = 'waiting'")
                  .at("/0/reason")
                  .asText())
          .contains("without --values");

      JsonNode whole = advice("recommend", standIns, "budget", "1MB").get(0);
      queue.run(whole.path("ddl").asText());
      assertThat(whole.path("size_bytes").asDouble())
          .isCloseTo(
              Double.parseDouble(queue.value("SELECT pg_indexes_size('jobs')")),
              withinPercentage(10));
    }
  }

  @Test
  void policiesAndSettingsAreThoseOfTheStatementsRole() {
    try (Client tenants = Client.ofEmptyDatabase(Cluster.shared())) {
      tenants.run(
          "CREATE ROLE snapshot_tenant LOGIN",
          "ALTER ROLE snapshot_tenant SET work_mem = '77MB'",
          "CREATE TABLE notes AS SELECT g AS id, g % 100 AS tenant, g % 100 AS twin FROM generate_series(1, 5000) g",
          "CREATE TABLE own AS TABLE notes",
          "CREATE STATISTICS own_twins ON tenant, twin FROM own",
          "CREATE STATISTICS own_sevenths ON (id % 7) FROM own",
          "ALTER TABLE own OWNER TO snapshot_tenant",
          "ALTER TABLE notes ENABLE ROW LEVEL SECURITY",
          "CREATE POLICY mine ON notes TO snapshot_tenant USING (tenant = 7)",
          "CREATE POLICY all_rows ON notes TO pg_read_all_data USING (true)",
          "GRANT SELECT ON notes TO snapshot_tenant",
          "ANALYZE");
      load(
          take(tenants, "snapshot_tenant", List.of("SELECT * FROM notes"), true),
          loaded -> {
            Session session = loaded.session();
            Sandbox sandbox = new Sandbox(session);
            assertThat(session.database().row("SHOW work_mem").text("work_mem")).isEqualTo("77MB");
            assertThat(plan(sandbox, "SELECT * FROM notes").root().conditions().toString())
                .contains("tenant = 7");
            // Those that pg_stats_ext shows an owner.
            assertThat(plan(sandbox, "SELECT * FROM own WHERE tenant = 3 AND twin = 3").rows())
                .isEqualTo(50);
            assertThat(plan(sandbox, "SELECT * FROM own WHERE id % 7 = 3").rows()).isEqualTo(714);
          });
    }
  }

  @Test
  void sizesAndStatisticsSurviveAMigration() {
    ObjectNode large = withValues.deepCopy();
    for (JsonNode relation : large.path("relations")) {
      if (relation.path("name").asText().equals("orders")) {
        ((ObjectNode) relation)
            .put("pages", 40_000_000)
            .put("relpages", 40_000_000)
            .put("reltuples", 2.4e9);
      }
    }
    load(
        large,
        loaded -> {
          loaded.run("ALTER TABLE orders RENAME customer_id TO buyer");
          loaded.run("DROP VIEW new_orders");
          loaded.run(
              "ALTER TABLE orders ALTER state TYPE varchar(20), ALTER note TYPE integer USING 0");
          loaded.run("CREATE INDEX CONCURRENTLY added ON orders (buyer)");
          loaded.run("CREATE INDEX few ON orders (buyer) WHERE phase = 'new'");
          loaded.run("ANALYZE orders");
          loaded.createExtension("bloom", "public");
          Sandbox sandbox = new Sandbox(loaded.session());
          assertThat(plan(sandbox, "SELECT * FROM orders WHERE buyer = 42").rows())
              .isCloseTo(8e8, withinPercentage(1));
          assertThat(plan(sandbox, "SELECT * FROM orders WHERE state = 'open'").rows())
              .isCloseTo(1.2e7, withinPercentage(1));
          assertThat(shape(plan(sandbox, "SELECT max(buyer) FROM orders WHERE buyer < 2")))
              .anyMatch(node -> node.endsWith(" added"));
          Row sizes =
              loaded
                  .catalog()
                  .row(
                      "SELECT pg_relation_size('public.added') AS whole, pg_relation_size('public.few') AS part");
          assertThat(sizes.number("whole")).isBetween(1e10, 6e10);
          assertThat(sizes.number("part"))
              .isCloseTo(sizes.number("whole") / 100, withinPercentage(5));
        });
  }

  @Test
  void aSnapshotsSqlHasNoRightOutsideTheScratchDatabase() {
    ObjectNode hostile = withValues.deepCopy();
    hostile
        .withArrayProperty("extensions")
        .addObject()
        .put("name", "dblink")
        .put("schema", "public");
    hostile
        .withObjectProperty("settings")
        .put("role", "postgres")
        .put("session_replication_role", "replica");
    List<String> attempts =
        List.of(
            "CREATE FUNCTION public.escape() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN"
                + " RESET SESSION AUTHORIZATION; RESET ROLE; CREATE ROLE escaped; RETURN true; END $$",
            "CREATE FUNCTION public.later() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM public.escape(); RETURN NULL; END'",
            "CREATE FUNCTION public.to_phase(text) RETURNS public.phase LANGUAGE sql AS $$ SELECT 'new'::public.phase WHERE public.escape() $$",
            "SELECT public.escape()",
            "CREATE ROLE escaped",
            "CREATE TABLE public.bait (); CREATE CONSTRAINT TRIGGER t AFTER INSERT ON public.bait INITIALLY DEFERRED"
                + " FOR EACH ROW EXECUTE FUNCTION public.later(); SET CONSTRAINTS ALL DEFERRED; INSERT INTO public.bait DEFAULT VALUES",
            "DECLARE held CURSOR WITH HOLD FOR SELECT public.escape()",
            "CREATE FUNCTION public.native() RETURNS void LANGUAGE internal AS 'pg_reload_conf'",
            "CREATE EXTENSION dblink",
            "\\connect postgres",
            "ALTER DOMAIN public.quantity ADD CHECK (public.escape())",
            "CREATE CAST (text AS public.phase) WITH FUNCTION public.to_phase",
            "CREATE STATISTICS public.bait ON phase, amount FROM public.orders");
    attempts.forEach(sql -> hostile.withArrayProperty("objects").addObject().put("sql", sql));
    hostile
        .withArrayProperty("extended_statistics")
        .add(
            Json.parse(
                "{\"schema\": \"public\", \"name\": \"bait\", \"common\": [{\"values\": [\"new\", \"1\"], \"frequency\": 0.5}]}"));
    load(
        hostile,
        loaded -> {
          assertThat(loaded.session().database().hasExtension("dblink")).isFalse();
          assertThatThrownBy(() -> loaded.run("SELECT escape()"))
              .hasMessageContaining("security-restricted");
        });
    assertThat(warnings).anyMatch(warning -> warning.contains("left out 7 objects"));
    assertThat(scratch.column("SELECT rolname FROM pg_roles WHERE rolname = 'escaped'")).isEmpty();
  }

  @Test
  void itRefusesADatabaseThatIsInUseOrWouldPlanOtherwise() {
    ObjectNode request = Json.object().put("command", "candidates").set("snapshot", withStandIns);
    assertThatThrownBy(
            () -> JdbcHost.execute(request, login -> connect(production, "postgres"), events))
        .hasMessageStartingWith("the scratch database is not empty");
    assertThatThrownBy(
            () -> JdbcHost.execute(request, login -> connect(scratch, "snapshot_reader"), events))
        .hasMessageStartingWith("only a superuser");
    ObjectNode other = withStandIns.deepCopy();
    other.withObjectProperty("server").put("collation", "C");
    assertThatThrownBy(() -> load(other, loaded -> {}))
        .hasMessageContaining("other indexes would serve LIKE");
    assertThat(production.value("SELECT count(*) FROM orders")).isEqualTo("24000");
  }

  private static JsonNode take(
      Client database, String role, List<String> statements, boolean values) {
    ObjectNode request = Json.object().put("command", "snapshot");
    request.putObject("arguments").put("values", values).set("queries", Json.array(statements));
    EventListener quiet = new WarningsOnly(any -> {}, new CancellationToken());
    return Json.parse(
        JdbcHost.execute(request, login -> connect(database, role), quiet)
            .rows()
            .get(0)
            .toString());
  }

  private JsonNode advice(String command, JsonNode snapshot, String argument, String value) {
    ObjectNode request = Json.object().put("command", command).set("snapshot", snapshot);
    request
        .putObject("arguments")
        .set(
            argument,
            argument.equals("indexes") ? Json.array().add(value) : request.textNode(value));
    return Json.array()
        .addAll(JdbcHost.execute(request, login -> connect(scratch, "postgres"), events).rows());
  }

  private void load(JsonNode snapshot, Consumer<ScratchDatabase> work) {
    List<JdbcLink> links = new ArrayList<>();
    try (ScratchDatabase loaded =
        ScratchDatabase.load(
            login -> {
              links.add(new JdbcLink(connect(scratch, "postgres")));
              return links.get(links.size() - 1);
            },
            snapshot,
            events)) {
      work.accept(loaded);
    } finally {
      links.forEach(JdbcLink::close);
    }
  }

  private static Connection connect(Client database, String role) {
    try {
      return Cluster.shared().connectWithBinding(database.database(), role);
    } catch (SQLException failure) {
      throw JdbcLink.translate(failure);
    }
  }

  private static Plan plan(Sandbox sandbox, String sql) {
    return Plan.parse(
        sandbox.text(
            new ExecutionRole(sandbox.session().caller().role(), "public"),
            "EXPLAIN (FORMAT JSON) " + sql));
  }

  private static List<String> shape(Plan plan) {
    return plan.nodes().stream()
        .map(node -> node.typeName() + " " + node.alias() + " " + node.index().orElse(""))
        .toList();
  }
}
