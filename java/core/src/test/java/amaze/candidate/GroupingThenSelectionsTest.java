package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GroupingThenSelectionsTest {
  @Test
  void putsTheGroupingColumnFirst() {
    assertThat(Rules.keys(new GroupingThenSelections(), Rules.EVERY_USE))
        .containsExactly("[d, b, c, a]");
  }
}
