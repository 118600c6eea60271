package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import amaze.cli.connect.JdbcHost;
import amaze.cost.CostModel;
import amaze.cost.JoinSampler;
import amaze.cost.Operation;
import amaze.cost.QueryProfile;
import amaze.cost.Work;
import amaze.db.ExecutionRole;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.workload.DatabaseContext;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of the cost model that ask the server, and what a user reads of the model. */
class CostModelIT {
  @AutoClose
  private static final Client DBA =
      Client.withAmaze(
          "CREATE TABLE sellers AS SELECT g AS id, CASE WHEN g <= 20 THEN 'large' WHEN g > 1980 THEN 'closed' ELSE 'small' END AS size FROM generate_series(1, 2000) g",
          """
      CREATE TABLE sales AS
      SELECT g AS id, CASE WHEN g % 2 = 0 THEN 1 + g / 2 % 20 ELSE 1 + g / 2 % 1980 END AS seller, g % 199 AS a, g % 199 AS b,
             hashint4(g / 200) AS batch, hashint4(g % 200) AS scattered, g % 2 AS half, md5(g::text) AS note
      FROM generate_series(1, 40000) g
      """,
          "CREATE TABLE pairs AS SELECT g AS a, g AS b FROM generate_series(0, 198) g",
          "CREATE SEQUENCE calls",
          "CREATE FUNCTION counted(text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN RETURN nextval('public.calls') > 0; END $$",
          "CREATE FUNCTION slow(text) RETURNS boolean LANGUAGE plpgsql STABLE COST 10000 AS $$ BEGIN RETURN $1 < '5'; END $$",
          "CREATE INDEX ON sales (batch); CREATE INDEX ON sales (scattered)",
          "VACUUM ANALYZE");

  private static final String BY_SIZE =
      "SELECT sales.id FROM sales JOIN sellers ON sellers.id = seller WHERE size = ";

  @Test
  void aScanIsPricedAlikeWhateverThePlannersCostConstants() {
    BiFunction<CostModel, Today, Double> time =
        (model, today) -> model.time().milliseconds(model.work(today.plan(), today.query()));
    double usual = inModel("SELECT id FROM sales WHERE half = 1", time);
    DBA.run("ALTER DATABASE " + DBA.database() + " SET seq_page_cost = 0.1");
    try {
      assertThat(inModel("SELECT id FROM sales WHERE half = 1", time))
          .isCloseTo(usual, withinPercentage(1));
    } finally {
      DBA.run("ALTER DATABASE " + DBA.database() + " RESET seq_page_cost");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timestamp '2024-11-04', timestamp '2024-11-08', interval '1 day'",
        "date_trunc('day', now()) - interval '29 days', now(), '1 day'",
        "current_date - 6, current_date, interval '1 hour'"
      })
  void aSeriesOfTimesIsCounted(String bounds) {
    String days = "SELECT day FROM generate_series(" + bounds + ") AS day";

    assertThat(rows(days, "")).isEqualTo(count(days));
  }

  @Test
  void soIsItUnderANewIndex() {
    assertThat(
            saving(
                "(id)",
                "SELECT (SELECT max(a) FROM sales WHERE id = date_part(''day'', d)::int)"
                    + " FROM generate_series(now(), now() + ''3 days'', ''1 day'') AS d"))
        .isGreaterThan(95);
  }

  @Test
  void noFunctionOfASeriesIsRunAndNoLongOneIsCounted() {
    String series = "SELECT * FROM generate_series(now(), now() + interval '1 day' * %s, '1 s')";

    assertThat(rows(series.formatted("counted('')::int"), "")).isEqualTo(1000);
    assertThat(rows(series.formatted("9999"), ""))
        .isEqualTo(rows(series.formatted("9999"), "SeriesRows"));
    assertThat(DBA.value("SELECT is_called FROM calls")).isEqualTo("f");
  }

  @Test
  void conditionsThatDependOnEachOtherAreCountedTogether() {
    String both = "SELECT id FROM sales WHERE a < 20 AND b < 20";

    assertThat(rows(both, "")).isCloseTo(count(both), withinPercentage(25));
    assertThat(rows(both, "SampledScanRows")).isCloseTo(count(both) / 10, withinPercentage(15));
  }

  @Test
  void aScanUnderALimitRunsToTheFirstRowThatPasses() {
    DBA.run(
        "CREATE TABLE notes AS SELECT g AS id, g / 4000 AS author FROM generate_series(0, 39999) g; CREATE INDEX ON notes (id); ANALYZE notes");
    BiFunction<CostModel, Today, Double> entries =
        (model, today) ->
            model.work(today.plan(), today.query()).work().count(Operation.INDEX_ENTRY);

    assertThat(inModel("SELECT * FROM notes WHERE author = 0 ORDER BY id DESC LIMIT 5", entries))
        .isBetween(32_000.0, 40_000.0);
    assertThat(inModel("SELECT * FROM notes WHERE author = 0 ORDER BY id LIMIT 5", entries))
        .isLessThan(8_000);
  }

  /** Half of the sales are those of the 20 large sellers, and one in 199 of those has their b. */
  @Test
  void aGapInTheKeysMakesALookupReadAllEntriesOfItsHeavyLeadingKey() {
    String join = "SELECT count(*) FROM large JOIN gaps USING (seller, b)";
    BiFunction<CostModel, Today, Double> entries =
        (model, today) ->
            model.work(today.plan(), today.query()).work().count(Operation.INDEX_ENTRY);
    DBA.run(
        "CREATE TABLE large AS SELECT g AS seller, 7 * g AS b FROM generate_series(1, 20) g",
        "CREATE TABLE gaps AS SELECT seller, id, b FROM sales; CREATE INDEX gap ON gaps (seller, id, b)",
        "VACUUM ANALYZE gaps, large");
    double withGap = inModel(join, entries);
    DBA.run("DROP INDEX gap; CREATE INDEX ON gaps (seller, b, id)");

    assertThat(withGap).isBetween(4_000.0, 6_000.0);
    assertThat(inModel(join, entries)).isBetween(50.0, 300.0);
  }

  @Test
  void callsWhoseRowsLieFarAlongTheSortOrderAreToldApart() {
    DBA.run(
        "CREATE TABLE feed AS SELECT g AS at, CASE WHEN g < 10000 THEN 0 ELSE 1 + g % 3 END AS owner FROM generate_series(0, 39999) g; ANALYZE feed");
    List<Double> passed =
        JdbcHost.inSession(
            () -> PlannedTexts.connect(Cluster.shared(), DBA.database(), "postgres"),
            session -> {
              DatabaseContext database = DatabaseContext.of(session);
              List<Plan> plans =
                  Stream.of(
                          "0 ORDER BY at DESC LIMIT 5",
                          "1 ORDER BY at DESC LIMIT 5",
                          "0 ORDER BY at LIMIT 5",
                          "0 ORDER BY at DESC")
                      .map(
                          rest ->
                              database
                                  .planner()
                                  .plan(
                                      new ExecutionRole("postgres", "public"),
                                      "SELECT * FROM feed WHERE owner = " + rest))
                      .toList();
              return database.costModel().rowsBeforeFirstMatch(plans, database.catalog()::table);
            });

    assertThat(passed.get(0)).isBetween(24_000.0, 36_000.0);
    assertThat(passed.subList(1, 4)).allMatch(rows -> rows < 100);
  }

  @Test
  void aFilterOnKeysThatAreReferredToOftenKeepsMoreOfAJoin() {
    assertThat(rows(BY_SIZE + "'large'", ""))
        .isCloseTo(count(BY_SIZE + "'large'"), withinPercentage(10));
    assertThat(rows(BY_SIZE + "'large'", "SampledJoin")).isCloseTo(400, withinPercentage(10));
  }

  @Test
  void andOneOnKeysThatNothingRefersToKeepsNearlyNothing() {
    assertThat(rows(BY_SIZE + "'closed'", "")).isLessThan(5);
  }

  /** All three tables are too large to be taken whole, and a few authors have most rows. */
  @Test
  void largeTablesThatShareHeavyKeysAreCountedOnSamples() {
    String author = "floor(power(150000, (hashint4(g + %d) & 65535) / 65536.0))::int";
    DBA.run(
        "CREATE TABLE authors AS SELECT g AS id, (g <= 50 OR g % 3 = 0) AS active FROM generate_series(1, 150000) g",
        "CREATE TABLE posts AS SELECT g AS id, %s AS author, g %% 50 AS topic FROM generate_series(1, 200000) g"
            .formatted(author.formatted(0)),
        "CREATE TABLE likes AS SELECT %s AS author, g %% 1000 AS day FROM generate_series(1, 200000) g"
            .formatted(author.formatted(1_000_000)),
        "ANALYZE authors, posts, likes");

    for (String join :
        List.of(
            "SELECT 1 FROM authors a JOIN posts p ON p.author = a.id WHERE active",
            "SELECT 1 FROM authors a JOIN posts p ON p.author = a.id JOIN likes l ON l.author = a.id WHERE active AND topic = 1 AND day = 1",
            "SELECT 1 FROM posts p JOIN posts q ON q.id = p.id")) {
      assertThat(rows(join, "")).as(join).isCloseTo(count(join), withinPercentage(15));
    }
  }

  @Test
  void noFunctionOfAFilterIsRunOnASample() {
    assertThat(rows(BY_SIZE + "'large' AND counted(size)", "")).isGreaterThan(5000);
    assertThat(DBA.value("SELECT is_called::text FROM calls")).isEqualTo("false");
  }

  @Test
  void theColumnsOfOneKeyAreNotIndependent() {
    String join = "SELECT id FROM sales JOIN pairs USING (a, b)";
    assertThat(rows(join, "")).isCloseTo(count(join), withinPercentage(10));
    assertThat(rows(join, "SampledJoin")).isLessThan(300);
  }

  @Test
  void equalValuesThatWereWrittenTogetherAreNoRandomFetches() {
    ToDoubleFunction<String> fetches =
        column ->
            inModel(
                "SELECT * FROM sales WHERE " + column + " = hashint4(7)",
                (model, today) -> {
                  Work work = model.work(today.plan(), today.query()).work();
                  return work.count(Operation.RANDOM_FETCH)
                      + work.count(Operation.BITMAP_RANDOM_FETCH);
                });
    assertThat(fetches.applyAsDouble("batch")).isBetween(1.0, 20.0);
    assertThat(fetches.applyAsDouble("scattered")).isGreaterThan(150);
  }

  /** Either way the function runs on the same rows, and takes nearly all of the time. */
  @ParameterizedTest
  @ValueSource(strings = {"(half)", "(id) WHERE half = 1"})
  void anIndexDoesNotSaveAFilterThatTheSameRowsReach(String index) {

    assertThat(saving(index, "SELECT id FROM sales WHERE half = 1 AND slow(note)"))
        .isBetween(-10.0, 5.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"slow(note) = (SELECT true)", "slow(note || (SELECT chr(65)))"})
  void norOneWithAValueThatIsKnownOnlyWhenItRuns(String filter) {
    assertThat(saving("(half)", "SELECT id FROM sales WHERE half = 1 AND " + filter))
        .isBetween(-10.0, 5.0);
  }

  /**
   * The search halves the gain from a value that may not be the real one. A user's figure does not.
   */
  @Test
  void aPreferenceDoesNotBendTheSavingThatAUserReads() {
    DBA.run(
        "CREATE TABLE jobs AS SELECT g AS id, CASE WHEN g % 1000 = 0 THEN 'new' ELSE 'done' END AS state FROM generate_series(1, 100000) g",
        "VACUUM ANALYZE jobs");

    Map<String, String> row =
        DBA.rows(
                "SELECT * FROM amaze_evaluate(ARRAY['CREATE INDEX ON jobs (state)'], ARRAY['SELECT max(id) FROM jobs WHERE state = $1'])")
            .get(0);

    assertThat(row.get("reason")).contains("assumes a rare value");
    assertThat(Double.parseDouble(row.get("saving_pct"))).isGreaterThan(85);
  }

  private static double saving(String index, String query) {
    return Double.parseDouble(
        DBA.value(
            "SELECT saving_pct FROM amaze_evaluate(ARRAY['CREATE INDEX ON sales "
                + index
                + "'], ARRAY['"
                + query
                + "'])"));
  }

  private record Today(Plan plan, QueryProfile query) {}

  private static double count(String sql) {
    return Double.parseDouble(DBA.value("SELECT count(*) FROM (" + sql + ") AS q"));
  }

  private static double rows(String sql, String without) {
    return inModel(
        sql,
        (model, today) ->
            model
                .without(without)
                .expectedRows(today.plan(), today.query())
                .get(today.plan().root()));
  }

  private static double inModel(String sql, BiFunction<CostModel, Today, Double> question) {
    return JdbcHost.inSession(
        () -> PlannedTexts.connect(Cluster.shared(), DBA.database(), "postgres"),
        session -> {
          DatabaseContext database = DatabaseContext.of(session);
          ExecutionRole role = new ExecutionRole("postgres", "public");
          Plan plan = database.planner().plan(role, sql);
          QueryProfile query =
              new QueryProfile(
                  database.costModel().costs(),
                  plan,
                  new PlanRelations(plan, database.catalog()::table),
                  List.of(),
                  role,
                  false,
                  false);
          JoinSampler sampler = new JoinSampler(database::distribution);
          if (query.hasJoins()) {
            sampler.add(plan, query);
            sampler
                .samplers()
                .forEach(table -> sampler.keep(table, table.draw(database.sandbox(), "postgres")));
            query = sampler.sampled(query);
          }
          return question.apply(database.costModel(), new Today(plan, query));
        });
  }
}
