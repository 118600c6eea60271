package amaze.lab.learned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import amaze.Tables;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.Plan;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the advisors read from plans and statements. */
class ReadingTest {
  private static final Table TABLE = Tables.ofIntegers("a", "b", "c", "d");

  @Test
  void wordsNameColumnsAndOperatorsButNoValue() {
    Plan plan =
        Plan.parse(
            """
            [{"Plan": {"Node Type": "Sort", "Sort Key": ["a.b DESC"], "Plans": [
              {"Node Type": "Seq Scan", "Relation Name": "t", "Plan Rows": 10, "Filter": "((c > 5) AND (d = 'a'::text))"}]}}]
            """);

    assertThat(BagOfOperators.of(plan, List.of(TABLE)))
        .containsExactly(
            "Seq Scan t",
            "Seq Scan t Filter c >",
            "Seq Scan t Filter d =",
            "Sort Key b",
            "selects t c 2",
            "selects t d 2");
  }

  @Test
  void topicsJoinWordsThatGoTogetherAndIgnoreUnknownOnes() {
    OperatorEmbeddings embeddings =
        LsiModel.of(
            List.of(
                List.of("a", "b"),
                List.of("a", "b"),
                List.of("a", "b"),
                List.of("c"),
                List.of("c")));

    assertThat(embeddings.vector(List.of("a", "new")))
        .containsExactly(embeddings.vector(List.of("b")), within(1e-5f));
    assertThat(embeddings.vector(List.of("c"))).isNotEqualTo(embeddings.vector(List.of("a")));
  }

  @Test
  void dqnsRulesPutAnExactMatchBeforeARange() {
    List<Column> columns = TABLE.columns();
    TableAccess access =
        new TableAccess(
            TABLE,
            List.of(
                ColumnUse.of(columns.get(0), ColumnUse.Purpose.EQUALITY, "="),
                ColumnUse.of(columns.get(1), ColumnUse.Purpose.RANGE, "<"),
                ColumnUse.of(columns.get(2), ColumnUse.Purpose.OTHER, "<>")),
            List.of(),
            List.of(),
            Set.copyOf(columns));

    assertThat(Dqn.candidates(access).map(Index::definition).distinct())
        .containsExactlyInAnyOrder("public.t (a)", "public.t (b)", "public.t (a, b)");
  }

  @Test
  void aSwitchChangesOneThing() {
    assertThat(
            Stream.of("swirl", "swirl+coarse", "dqn+unpruned", "drlindex", "drlindex+fine")
                .map(AdvisorVariant::named)
                .map(variant -> variant.seesPlans() + " " + variant.prunes()))
        .containsExactly("true true", "false true", "true false", "false false", "true false");
    assertThatThrownBy(() -> AdvisorVariant.named("drlindex+unpruned"))
        .hasMessageContaining("no advisor that learns");
  }
}
