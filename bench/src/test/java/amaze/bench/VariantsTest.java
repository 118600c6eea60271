package amaze.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VariantsTest {
  @Test
  void changesDatesAndComparedNumbersAndNothingElse() {
    assertThat(
            Variants.variant(
                "SELECT 1 FROM t WHERE d < date '1995-02-27' AND n = 5 ORDER BY 1 LIMIT 10", 4))
        .isEqualTo("SELECT 1 FROM t WHERE d < date '1995-03-03' AND n = 6 ORDER BY 1 LIMIT 10");
  }
}
