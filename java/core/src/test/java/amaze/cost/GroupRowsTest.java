package amaze.cost;

import static amaze.cost.Plans.hashJoin;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.rows;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GroupRowsTest {
  private static final String LARGE_JOIN = hashJoin("Inner", "(x.a = y.a)", whole("x"), whole("y"));

  @Test
  void groupsAreAtMostTheirKeysValuesAndNull() {
    assertThat(
            rows(node(
                    "Aggregate", 1, 9000, "`Strategy`: `Hashed`, `Group Key`: [`x.e`]", LARGE_JOIN))
                .output())
        .isEqualTo(6);
  }

  @Test
  void aPlainAggregateGivesOneRow() {
    assertThat(rows(node("Aggregate", 1, 9000, "`Strategy`: `Plain`", LARGE_JOIN)))
        .isEqualTo(new RowCounts(1, 2_000_000));
  }
}
