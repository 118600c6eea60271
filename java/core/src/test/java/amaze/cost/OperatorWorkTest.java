package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.hashJoin;
import static amaze.cost.Plans.node;
import static amaze.cost.Plans.whole;
import static amaze.cost.Plans.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class OperatorWorkTest {
  @Test
  void aHashJoinHashesOneSideAndProbesWithTheOther() {
    Work work =
        work(hashJoin(
                "Inner",
                "(x.a = y.a)",
                whole("x"),
                node("Hash", 10, 2250, "", filtered("y", 10, "(y.e = 1)"))))
            .work();
    assertThat(work.count(Operation.HASHED_ROW)).isEqualTo(10);
    assertThat(work.count(Operation.HASH_PROBE)).isEqualTo(100_000);
    assertThat(work.count(Operation.JOINED_ROW)).isCloseTo(200, within(1e-6));
  }

  @Test
  void aSortUnderALimitComparesLess() {
    String sort = node("Sort", 100_000, 5001, "`Startup Cost`: 5000", whole("x"));
    assertThat(work(node("Limit", 14, 5000, "", sort)).work().count(Operation.SORT_COMPARISON))
        .isCloseTo(400_000, within(1e-3));
    assertThat(work(sort).work().count(Operation.SORT_COMPARISON)).isGreaterThan(1_600_000);
  }
}
