package amaze.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class TopStatementsTest {
  private final Read events = new Read();

  @Test
  void keepsTheSlowAndTheFrequentAmongEndlessOthers() {
    TopStatements top = new TopStatements(100, 1_000_000);
    for (int i = 0; i < 100; i++) {
      add(top, "TABLE slow" + i, 500 - i);
    }
    for (int i = 0; i < 20_000; i++) {
      add(top, "TABLE t" + i, 1);
      if (i > 1000 && i % 2 == 0) {
        add(top, "TABLE frequent", 0.2);
      }
    }

    List<JsonNode> kept = top.finish(events).valueStream().toList();

    assertThat(kept).hasSize(100);
    assertThat(kept.subList(0, 2))
        .extracting(each -> each.path("query").asText())
        .containsExactly("TABLE frequent", "TABLE slow0");
    assertThat(events.messages()).singleElement().asString().contains("keeps the 100 with most");
  }

  @Test
  void boundsTheCharactersToo() {
    TopStatements top = new TopStatements(100, 10_000);
    for (int i = 100; i < 1000; i++) {
      add(top, "TABLE " + "t".repeat(991) + i, i);
    }

    assertThat(top.finish(events))
        .extracting(each -> each.path("total_ms").asInt())
        .containsExactly(999, 998, 997, 996, 995, 994, 993, 992, 991, 990);
  }

  @Test
  void dropsExamplesBeforeStatements() {
    TopStatements top = new TopStatements(100, 10_000);
    for (int i = 0; i < 900; i++) {
      add(top, "TABLE " + "t".repeat(1000) + i % 9, 1);
    }

    assertThat(top.finish(events)).hasSize(9).allMatch(each -> each.path("calls").asInt() == 100);
    assertThat(events.messages()).isEmpty();
  }

  private static void add(TopStatements top, String sql, double milliseconds) {
    Tokens query = Tokens.of(sql);
    top.add(
        new ImportedTotals.Key(ImportedTotals.fingerprint(query), "", "", "", false),
        totals -> totals.addCall(query, OptionalDouble.of(milliseconds)));
  }
}
