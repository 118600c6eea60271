package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SingleColumnRuleTest {
  @Test
  void proposesEachColumnThatIsUsed() {
    assertThat(Rules.keys(new SingleColumnRule(), Rules.EVERY_USE))
        .containsExactlyInAnyOrder("[a]", "[b]", "[c]", "[d]", "[e]");
  }
}
