package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.cli.connect.JdbcHost;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.spi.Deadline;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The extension's hook shows the planner each kind of index as it would see the built one. */
class PlannerHookIT {
  private static final int DRAWS = 60;

  @AutoClose
  private static final Client DBA =
      Client.withAmaze(
          "CREATE EXTENSION pg_trgm",
          "SELECT setseed(0.3)",
          """
          CREATE TABLE items AS
          SELECT g AS id, floor(1000 * random() ^ 3)::int AS owner, floor(random() * 5000)::int AS n,
                 'Name' || floor(3000 * random() ^ 2) AS name, md5(g::text) AS code,
                 CASE WHEN random() < 0.05 THEN 'open' ELSE 'done' END::varchar(9) AS state,
                 ARRAY[floor(2000 * random() ^ 4)::int, floor(random() * 2000)::int] AS tags, repeat('x', 150) AS filler
          FROM generate_series(1, 28000) g
          """,
          "CREATE TABLE owners AS SELECT g AS id, g % 50 AS region FROM generate_series(0, 999) g",
          "CREATE VIEW behind AS SELECT i.*, o.region FROM owners o JOIN items i ON i.owner = o.id",
          "CREATE TABLE parts (gone int, LIKE items) PARTITION BY RANGE (id)",
          "CREATE TABLE parts_1 PARTITION OF parts FOR VALUES FROM (0) TO (9000)",
          "ALTER TABLE parts DROP gone",
          "CREATE TABLE parts_2 PARTITION OF parts DEFAULT",
          "INSERT INTO parts TABLE items",
          "VACUUM ANALYZE");

  private static final List<String> FORMS =
      List.of(
          "SELECT * FROM items i WHERE %s",
          "SELECT count(*) FROM items i WHERE %s",
          "SELECT * FROM items i WHERE %s ORDER BY n LIMIT 10",
          "SELECT i.id FROM behind i WHERE %s AND region < 40",
          "SELECT i.id FROM parts i WHERE %s");

  /** In a condition, # is a number below 1,000, and small more often than not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "(owner, n)                             | owner = #",
        "(n) INCLUDE (id)                       | n < # * 5",
        "(owner, n) WHERE state < 'p' AND state > 'e' | state = 'open' AND owner = #",
        "(lower(name))                          | lower(name) = 'name#'",
        "((n / 10) DESC NULLS LAST)             | n / 10 > 490 - #",
        "USING hash (name)                      | name = 'Name#'",
        "USING brin (id)                        | i.id BETWEEN 5000 AND 5000 + # * 20",
        "USING gin (tags)                       | tags @> ARRAY[#]",
        "USING gin (code gin_trgm_ops)          | code LIKE '%a#b%'",
        "USING gist (int4range(n, n + 10))      | int4range(n, n + 10) && int4range(100, 101 + # * 4)"
      })
  void aHypotheticalPlanIsThatOfTheBuiltIndex(String index, String condition) {
    Random random = new Random(index.hashCode());
    List<String> statements =
        IntStream.range(0, DRAWS)
            .mapToObj(
                i ->
                    FORMS
                            .get(i % FORMS.size())
                            .formatted(
                                condition.replace(
                                    "#",
                                    Integer.toString(
                                        (int) (1000 * Math.pow(random.nextDouble(), 3)))))
                        + " /* "
                        + i
                        + " */")
            .toList();
    List<String> ddl =
        List.of("CREATE INDEX tried_1 ON items " + index, "CREATE INDEX tried_2 ON parts " + index);
    List<String> hypothetical = plans(statements, ddl);
    ddl.forEach(DBA::run);
    DBA.run("ANALYZE");
    List<String> built = plans(statements, List.of());
    DBA.run("DROP INDEX tried_1, tried_2");

    List<String> different =
        IntStream.range(0, DRAWS)
            .filter(i -> !hypothetical.get(i).equals(built.get(i)))
            .mapToObj(i -> statements.get(i) + "\n" + hypothetical.get(i) + "\n" + built.get(i))
            .toList();
    System.out.println(
        index + ": " + (DRAWS - different.size()) + " of " + DRAWS + " plans are equal");
    assertThat(built).filteredOn(plan -> plan.contains("Index")).hasSizeGreaterThan(DRAWS / 4);
    assertThat(different).hasSizeLessThanOrEqualTo(DRAWS / 20);
  }

  @Test
  void aFunctionThatThePlannerRunsSeesOnlyBuiltIndexes() {
    DBA.run(
        "CREATE FUNCTION top_n() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT max(n) FROM public.items); END $$");

    assertThat(
            DBA.rows(
                "SELECT * FROM amaze_evaluate(ARRAY['CREATE INDEX ON items (n)'], ARRAY['SELECT * FROM items WHERE n = top_n()'])"))
        .singleElement()
        .satisfies(row -> assertThat(Double.parseDouble(row.get("saving_pct"))).isGreaterThan(80));
  }

  @Test
  void noStatementThatRunsGetsAHypotheticalIndex() {
    try (Client session = DBA.as("postgres")) {
      session.run(
          "LOAD 'amaze'",
          "SELECT set_config('amaze.what_if', json_build_object('run', '', 'indexes', json_build_array(json_build_object("
              + "'name', 'unbuilt', 'table', 'items'::regclass::oid::text, 'ddl', 'CREATE INDEX ON items (id)', 'bytes_per_row', '20', 'share', '1')))::text, false)",
          "PREPARE lookup AS SELECT id FROM items WHERE id = 7");

      assertThat(session.value("EXPLAIN SELECT * FROM items WHERE id = 7")).contains("unbuilt");
      assertThat(session.value("EXPLAIN ANALYZE SELECT * FROM items WHERE id = 7"))
          .contains("Seq Scan");
      assertThat(session.value("EXPLAIN EXECUTE lookup")).contains("Seq Scan");
      assertThat(session.value("EXECUTE lookup")).isEqualTo("7");
    }
  }

  @Test
  void onlyASuperuserCanShowOrReadThem() {
    DBA.run("CREATE ROLE hook_user LOGIN");
    try (Client user = DBA.as("hook_user")) {
      DBA.run("ALTER ROLE hook_user SET session_preload_libraries = amaze");
      try (Client loaded = user.as("hook_user")) {
        assertThat(loaded.error("SET amaze.what_if = '{}'").getSQLState()).isEqualTo("42501");
        assertThat(loaded.error("SHOW amaze.what_if").getSQLState()).isEqualTo("42501");
      }
    }
  }

  @Test
  void aBuiltIndexCanBeHidden() {
    DBA.run("CREATE INDEX hidden ON owners (id)");
    long oid = Long.parseLong(DBA.value("SELECT 'hidden'::regclass::oid"));
    List<String> statements = List.of("SELECT * FROM owners WHERE id = 7");
    try {
      assertThat(planned(statements, plans -> plans.workload().planned().get(0).today()).existing())
          .containsExactly("hidden");
      assertThat(
              planned(
                      statements,
                      plans ->
                          plans
                              .whatIf()
                              .estimateWithout(plans.workload().planned().get(0), List.of(oid))
                              .orElseThrow())
                  .existing())
          .isEmpty();
    } finally {
      DBA.run("DROP INDEX hidden");
    }
  }

  @Test
  void bothArmsOfAnOrBehindAJoinGetTheirIndexes() {
    assertThat(
            DBA.advice(
                "'1GB', ARRAY[$$SELECT id FROM behind WHERE n + 1 = 77 OR tags @> ARRAY[1990]$$]"))
        .contains("public.items (((n + 1)))", "public.items USING gin (tags)");
  }

  @Test
  void anExpressionAmongTheKeysOfASortKeepsItsOrder() {
    assertThat(
            DBA.advice(
                "'1GB', ARRAY[$$SELECT * FROM items ORDER BY id % 2, n DESC NULLS LAST LIMIT 5$$]"))
        .containsExactly("public.items (((id % 2)), n DESC NULLS LAST)");
  }

  /** The nodes of each statement's plan, with these hypothetical indexes. */
  private static List<String> plans(List<String> statements, List<String> ddl) {
    return planned(
        statements,
        plans -> {
          List<Index> indexes =
              ddl.stream()
                  .map(
                      each ->
                          CreateIndex.parse(
                                  each.replace(" ON ", " ON public."),
                                  plans.server().catalog()::named)
                              .index())
                  .toList();
          for (Index index : indexes) {
            plans.whatIf().takeFromCaller(index);
            plans.sizes().size(index);
          }
          Map<String, String> shapes = new HashMap<>();
          for (PlannedStatement each : plans.workload().planned()) {
            shapes.put(
                each.statement().text(),
                plans.whatIf().estimate(each, indexes).summary().lines().stream()
                    .map(line -> line.type() + " " + line.relation())
                    .toList()
                    .toString());
          }
          return statements.stream().map(shapes::get).toList();
        });
  }

  private static <T> T planned(List<String> texts, Function<PlannedWorkload, T> question) {
    List<Statement> statements =
        texts.stream()
            .map(
                text ->
                    new Statement(
                        text, "postgres", 1, Optional.empty(), Optional.of("public"), List.of()))
            .toList();
    return JdbcHost.inSession(
        () -> PlannedTexts.connect(Cluster.shared(), DBA.database(), "postgres"),
        session ->
            question.apply(
                new Pipeline(
                        DatabaseContext.of(session),
                        Deadline.after(Duration.ofMinutes(5)),
                        PlannedTexts.IGNORED)
                    .plan(InputWorkload.of(statements))));
  }
}
