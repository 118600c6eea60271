package amaze;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.advisor.Budget;
import amaze.apply.MaintenanceWindow;
import amaze.catalog.Bytes;
import amaze.catalog.ColumnStatistics;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ValueCandidates;
import amaze.index.CreateIndex;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicateReader;
import amaze.plan.TableAccess;
import amaze.sql.Tokens;
import amaze.text.Durations;
import amaze.workload.SqlTextSource;
import amaze.workload.repair.TextRepair;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The parsers of SQL, of plans' expressions and of arguments. None may fail by itself. */
class SqlFuzzTest {
  private static final ValueCandidates VALUES =
      new ValueCandidates(
          (table, column) ->
              Optional.of(
                  new ColumnStatistics(0, 100, 0, List.of(), List.of("1", "2", "3"), true)));

  @Property(seed = "1")
  void statements(@ForAll("queries") String sql, @ForAll long seed) {
    Mutants.readOrRefuse(() -> SqlTextSource.of(List.of(sql), "role"));
    Mutants.readOrRefuse(() -> TextRepair.applyAll(Tokens.of(sql)));
    ReferenceTree tree = new ReferenceTree(sql, List.of(Tables.T), VALUES);
    for (Constraint constraint : Constraint.values()) {
      assertThat(
              PerturbationPlan.none(tree, constraint, 5)
                  .drawn(new Random(seed))
                  .result()
                  .distance())
          .isLessThanOrEqualTo(5);
    }
  }

  @Property(seed = "1")
  void expressionsOfPlans(@ForAll("conditions") String condition) {
    String text = new TextNode(condition.replace("`", "")).toString();
    TableAccess access =
        Tables.access(
            "`Node Type`: `Sort`, `Sort Key`: [" + text + "], `Group Key`: [" + text + "]",
            "`Filter`: " + text);
    assertThat(access.uses()).allMatch(use -> Tables.T.columns().contains(use.column()));
    Mutants.readOrRefuse(() -> Tables.index("(a) WHERE " + condition).conditions());
    Plan plan =
        Plan.parse(
            "[{`Plan`: {`Node Type`: `Sort`, `Relation Name`: `t`, `Alias`: `t`, `Filter`: "
                    .replace('`', '"')
                + (text + ", \"Sort Key\": [" + text + "]}}]"));
    assertThat(
            ScanPredicateReader.read(
                plan, new PlanRelations(plan, (schema, name) -> Optional.of(Tables.T))))
        .allMatch(predicate -> predicate.alias().equals("t"));
  }

  @Property(seed = "1")
  void indexes(@ForAll("definitions") String ddl) {
    Mutants.readOrRefuse(
        () -> assertThat(CreateIndex.parse(ddl, any -> Tables.T).index().keys()).isNotEmpty());
  }

  @Property(seed = "1")
  void arguments(@ForAll("amounts") String text) {
    Mutants.readOrRefuse(
        () ->
            assertThat(Budget.parse(text).resolve(() -> new Bytes(1000)).value()).isNotNegative());
    Mutants.readOrRefuse(() -> assertThat(Durations.parse("time", text).isNegative()).isFalse());
    Mutants.readOrRefuse(() -> MaintenanceWindow.parse(text));
  }

  @Provide
  Arbitrary<String> queries() {
    return Mutants.of(
        "SELECT DISTINCT ON (a) a, sum(b) AS s FROM t x JOIN t y USING (a) WHERE x.c BETWEEN 1 AND 2 AND y.d IN (1, 2) GROUP BY a HAVING max(b) > 0 ORDER BY 1 DESC LIMIT $1",
        "WITH w (k) AS (SELECT a FROM t WHERE b = 1 OR c <> 2) SELECT * FROM w, t WHERE a > date $1 - interval $2 day AND extract($3 from d) = $4 + $5",
        "SET search_path = 'a', b; EXPLAIN (ANALYZE) UPDATE t SET a = 1 WHERE b = CAST('2' AS int) AND $1 IS NULL AND c IN ($2 /*, ... */) RETURNING a",
        "INSERT INTO t VALUES ($1) ON CONFLICT (lower(a || $2)) WHERE b = $3 DO NOTHING; COPY t FROM stdin;\n1\n\\.\nSELECT a + $1 FROM t GROUP BY a + $2");
  }

  @Provide
  Arbitrary<String> conditions() {
    return Mutants.of(
        "((t.a = 1) AND ((t.b)::text ~~ 'x%'::text) AND (NOT t.c) AND (t.d IS NOT NULL))",
        "((t.a = ANY ('{1,2}'::integer[])) OR (ROW(t.a, t.b) > ROW($1, 2)) OR (hashed SubPlan 1))",
        "(lower((t.a)::text) OPERATOR(public.=) (InitPlan 1).col1)",
        "t.a COLLATE \"C\" DESC NULLS LAST",
        "a = 1 AND b IS NULL AND NOT c AND d IN ('x', 'y')");
  }

  @Provide
  Arbitrary<String> definitions() {
    return Mutants.of(
        "CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS \"i\" ON ONLY s.t USING btree (a DESC NULLS LAST, lower(b) COLLATE \"C\" text_pattern_ops) INCLUDE (c) WITH (fillfactor = 90) TABLESPACE x WHERE d > 1;",
        "create index on t using gin ((a -> 'k') jsonb_path_ops (siglen = 32), b)");
  }

  @Provide
  Arbitrary<String> amounts() {
    return Mutants.of(
        "1.5 GiB",
        "10%",
        "99999999999999999999 PB",
        "1 h 30 min",
        "PT5M",
        "01:30:00",
        "99999999999999999999 days",
        "23:00-04:00 Europe/Berlin",
        "01:00-24:00 +02:00");
  }
}
