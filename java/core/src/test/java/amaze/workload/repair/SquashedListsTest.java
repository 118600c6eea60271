package amaze.workload.repair;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SquashedListsTest {
  private static final String TWO_LISTS =
      "a IN ($1 /*, ... */) AND b = $2 AND c = ANY (ARRAY[$3 /*, ... */])";

  @Test
  void numbersTheNewMembersAfterTheLastParameter() {
    assertThat(SquashedLists.expand(TWO_LISTS, 3))
        .isEqualTo("a IN ($1, $4, $5) AND b = $2 AND c = ANY (ARRAY[$3, $6, $7])");
  }

  @Property(seed = "5")
  void aListHasTwoToAHundredMembersOfItsOwn(@ForAll long length) {
    int members = (int) Math.max(2, Math.min(100, length));

    assertThat(Tokens.of(SquashedLists.expand(TWO_LISTS, length)).parameters())
        .hasSize(1 + 2 * members);
  }
}
