package amaze.cost;

import static amaze.cost.Plans.filtered;
import static amaze.cost.Plans.hashJoin;
import static amaze.cost.Plans.joinOfTwoRows;
import static amaze.cost.Plans.lookup;
import static amaze.cost.Plans.loop;
import static amaze.cost.Plans.rows;
import static amaze.cost.Plans.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinRowsTest {
  @Test
  void aCountIsNotRoundedUpToOneRow() {
    assertThat(
            rows(hashJoin(
                    "Inner",
                    "(x.a = y.a)",
                    filtered("x", 10, "(x.e = 1)"),
                    filtered("y", 10, "(y.e = 1)")))
                .output())
        .isCloseTo(0.02, within(1e-9));
  }

  @Test
  void aLoopAndAHashJoinOfTheSameRelationsAgree() {
    String outer = filtered("x", 1000, "(x.e = 1)");
    assertThat(rows(loop("Inner", outer, lookup("y", "x"))).output())
        .isCloseTo(20_000, within(1e-6));
    assertThat(rows(hashJoin("Inner", "(x.a = y.a)", outer, whole("y"))).output())
        .isCloseTo(20_000, within(1e-6));
  }

  @Test
  void andSoTheyDoWhereTheLoopPassesAComparisonDown() {
    String outer = filtered("x", 1000, "(x.e = 1)");
    String inner =
        lookup("y", "x").replace("`Index Cond`", "`Filter`: `(y.b > x.b)`, `Index Cond`");
    String hashed =
        hashJoin("Inner", "(x.a = y.a)", outer, whole("y"))
            .replace("`Hash Cond`", "`Join Filter`: `(y.b > x.b)`, `Hash Cond`");

    assertThat(rows(loop("Inner", outer, inner)).output()).isCloseTo(20_000.0 / 3, within(1e-6));
    assertThat(rows(hashed).output()).isCloseTo(20_000.0 / 3, within(1e-6));
  }

  @Test
  void eachWorkerOfAParallelHashJoinMeetsAllInnerRows() {
    String aware = "`Parallel Aware`: true";
    String join =
        Plans.node(
            "Hash Join",
            1,
            9000,
            aware + ", `Join Type`: `Inner`, `Hash Cond`: `(x.a = y.a)`",
            Plans.scan("Seq Scan", "x", 25_000, 1250, aware),
            Plans.scan("Seq Scan", "y", 25_000, 1250, aware));

    assertThat(
            Plans.execution(Plans.node("Gather", 4, 9000, "`Workers Planned`: 4", join), 1)
                .inputs()
                .get(0)
                .rows()
                .output())
        .isCloseTo(25_000.0 * 20, within(1e-6));
  }

  @ParameterizedTest
  @CsvSource({
    "Inner,2",
    "Left,1000",
    "Right,10",
    "Full,1010",
    "Semi,2",
    "Anti,998",
    "Right Anti,8"
  })
  void eachTypeOfJoinKeepsItsOwnRows(String type, double rows) {
    assertThat(rows(joinOfTwoRows().replace("`Inner`", "`" + type + "`")).output())
        .isCloseTo(rows, within(1e-6));
  }
}
