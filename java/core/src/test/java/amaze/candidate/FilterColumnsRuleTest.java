package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FilterColumnsRuleTest {
  @Test
  void putsTheRangeLast() {
    assertThat(Rules.keys(new FilterColumnsRule(), Rules.EVERY_USE))
        .contains("[b, c]")
        .doesNotContain("[c, b]");
  }
}
