package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JoinsThenSelectionsTest {
  @Test
  void putsOneConditionBehindTheJoinColumn() {
    assertThat(Rules.keys(new JoinsThenSelections(), Rules.EVERY_USE))
        .containsExactly("[a, b]", "[a, c]");
  }
}
