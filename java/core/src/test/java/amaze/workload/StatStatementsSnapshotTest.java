package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatStatementsSnapshotTest {
  /**
   * An entry is its key, calls, total time, fastest and slowest call, and perhaps its beginning.
   */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nothing new              | a 3 9 2 4            | a 3 9 2 4             | []
          more calls               | a 3 9 2 4            | a 5 15 2 4; b 1 1 1 1 | [2, 1]
          new extremes             | a 3 9 2 4            | a 5 15 1 5            | [2]
          fewer calls              | a 3 9 2 4            | a 2 10 1 9            | [2]
          as many, in another time | a 3 9 2 4            | a 3 10 1 5            | [3]
          its slowest call is gone | a 3 9 2 4            | a 9 20 1 3            | [9]
          its neighbour was reset  | a 3 9 2 4; b 1 1 1 1 | a 5 15 1 5            | [5]
          one alone was evicted    | a 3 9 2 4; b 1 1 1 1; c 1 2 2 2 | a 5 15 1 5; c 1 2 2 2 | [2]
          it began again           | a 3 9 2 4 t1         | a 5 15 2 4 t2         | [5]
          only its extremes reset  | a 3 9 2 4 t1         | a 5 15 3 3 t1         | [2]
          """)
  void addsOnlyTheNewCalls(String what, String earlier, String later, String calls) {
    assertThat(calls(reading(later), reading(earlier))).as(what).hasToString(calls);
  }

  @Test
  void remembersAnEntryWhileItIsHidden() {
    StatStatementsSnapshot blind = reading("");
    blind.json().putArray("hidden").add("app");

    assertThat(calls(reading("a 5 15 2 4"), blind.withoutTexts(reading("a 3 9 2 4"))))
        .containsExactly(2L);
  }

  private static List<Long> calls(StatStatementsSnapshot later, StatStatementsSnapshot earlier) {
    return later.since(earlier).stream().map(each -> each.path("calls").asLong()).toList();
  }

  private static StatStatementsSnapshot reading(String entries) {
    ObjectNode json = Json.object();
    for (String entry : entries.split("; ", -1)) {
      String[] words = entry.split(" ", -1);
      if (!entry.isEmpty()) {
        json.withObjectProperty("entries")
            .putObject(words[0])
            .put("role", "app")
            .put("calls", Long.parseLong(words[1]))
            .put("total_ms", Double.parseDouble(words[2]))
            .put("fastest", Double.parseDouble(words[3]))
            .put("slowest", Double.parseDouble(words[4]))
            .put("since", words.length > 5 ? words[5] : null);
      }
    }
    return new StatStatementsSnapshot(json);
  }
}
