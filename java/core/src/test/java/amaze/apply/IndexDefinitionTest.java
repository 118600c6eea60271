package amaze.apply;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IndexDefinitionTest {
  @Test
  void putsTheTablespaceBeforeThePredicate() {
    String start =
        "CREATE INDEX \"where\" ON s.t USING btree (f(a, ' where ')) WITH (fillfactor='70')";

    assertThat(IndexDefinition.withTablespace(start + ";", "fast"))
        .isEqualTo(start + " TABLESPACE fast;");
    assertThat(IndexDefinition.withTablespace(start + " WHERE (b = 'x  y');", "fast"))
        .isEqualTo(start + " TABLESPACE fast WHERE (b = 'x  y');");
  }
}
