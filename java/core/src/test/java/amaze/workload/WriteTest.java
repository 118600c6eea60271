package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.catalog.Column;
import amaze.sql.Tokens;
import org.junit.jupiter.api.Test;

class WriteTest {
  @Test
  void findsTheAssignedColumnsAndNoOthers() {
    Tokens update =
        Tokens.of(
            "UPDATE t SET A = b + 1, (c, \"Odd name\") = (SELECT d, e) FROM u, t v WHERE d = 1");

    assertThat(Write.assigned(update, Tables.T))
        .extracting(Column::name)
        .containsExactly("a", "c", "Odd name");
  }
}
