package amaze.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AmazeExceptionTest {
  private static final AmazeException BAD_VALUE =
      AmazeException.ofStatement("22P02", "invalid input syntax for type integer: \"secret\"", 7);

  @Test
  void aRewordedServerErrorStillLeavesOutItsValues() {
    AmazeException wrapped =
        BAD_VALUE
            .reworded(why -> "tables: " + why)
            .withHint("Try again.")
            .reworded(why -> why + "!");

    assertThat(wrapped.message()).isEqualTo("tables: " + BAD_VALUE.message() + "!");
    assertThat(wrapped.withoutValues())
        .isEqualTo("tables: invalid input syntax for a type (SQLSTATE 22P02)!");
    assertThat(wrapped.sqlState()).isEqualTo("22P02");
    assertThat(wrapped.hint()).contains("Try again.");
  }

  @Test
  void amazesOwnWordsAndTheNamesOfObjectsStay() {
    assertThat(AmazeException.invalid("invalid budget", "Use a size.").withoutValues())
        .isEqualTo("invalid budget");
    AmazeException denied =
        AmazeException.ofStatement("42501", "permission denied for table t", -1);
    assertThat(denied.withoutValues()).isEqualTo("permission denied for table t");
    assertThat(denied.withHint(null).withoutServerText())
        .isEqualTo("permission denied (SQLSTATE 42501)");
  }
}
