package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SortOrderTest {
  @Test
  void putsTheOrderBehindWhatFixesTheRows() {
    assertThat(Rules.keys(new SortOrder(), Rules.EVERY_USE))
        .contains("[e]", "[b, e]", "[a, e]", "[b, d]");
  }
}
