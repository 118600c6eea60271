package amaze.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class MigrationTransactionsTest {
  @Test
  void whatIsRolledBackIsLeftOut() {
    assertThat(
            steps(
                "a;BEGIN;b;SAVEPOINT s;c;ROLLBACK TO SAVEPOINT s;d;RELEASE s;COMMIT;START TRANSACTION;e;ABORT;ROLLBACK;f"))
        .containsExactly("a", "b", "d", "f");
    assertThat(steps("BEGIN;a;COMMIT AND CHAIN;b;ROLLBACK")).containsExactly("a");
  }

  @Test
  void failsAsItWouldOnProduction() {
    assertThatThrownBy(() -> steps("BEGIN;CREATE INDEX CONCURRENTLY ON t (a);COMMIT"))
        .hasMessageContaining("m:2: it cannot run inside the transaction that begins at m:1");
    assertThatThrownBy(() -> steps("BEGIN;COMMIT;BEGIN;a"))
        .hasMessageContaining("m:3: this transaction is never committed");
    assertThat(steps("BEGIN;REFRESH MATERIALIZED VIEW CONCURRENTLY v;END")).hasSize(1);
  }

  private static List<String> steps(String script) {
    ArrayNode statements = Json.array();
    for (String sql : script.split(";", -1)) {
      statements.addObject().put("file", "m").put("line", statements.size()).put("sql", sql);
    }
    return Migration.of(statements).steps().stream().map(MigrationStep::sql).toList();
  }
}
