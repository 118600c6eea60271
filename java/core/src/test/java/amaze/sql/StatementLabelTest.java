package amaze.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StatementLabelTest {
  @Test
  void dropsTheColumnsBeforeTheConditions() {
    String sql = "SELECT a IS DISTINCT FROM b, extract(day FROM c), d, e\nFROM t WHERE f = $1";
    assertThat(StatementLabel.line(sql, 40)).isEqualTo("SELECT ... FROM t WHERE f = $1");
    assertThat(StatementLabel.line(sql, 100)).isEqualTo(sql.replace('\n', ' '));
  }

  @Test
  void namesAStatementWithoutItsValuesAndCanTakeTheNameBack() {
    String named = StatementLabel.named("SELECT \"a\" FROM t WHERE b = 'secret' -- user 7");
    assertThat(named).isEqualTo("the statement \"SELECT \"a\" FROM t WHERE b = $1\"");
    assertThat(StatementLabel.withoutText("kept: " + named + " takes 2 ms"))
        .isEqualTo("kept: a statement takes 2 ms");
  }
}
