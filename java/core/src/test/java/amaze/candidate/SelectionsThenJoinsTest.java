package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SelectionsThenJoinsTest {
  @Test
  void putsTheEqualitiesBeforeTheJoinColumn() {
    assertThat(Rules.keys(new SelectionsThenJoins(), Rules.EVERY_USE)).containsExactly("[b, a]");
  }
}
