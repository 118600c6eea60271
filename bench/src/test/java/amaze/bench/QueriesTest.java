package amaze.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class QueriesTest {
  @Property(tries = 50, seed = "1")
  void aHeadingNamesAndWeighsItsStatement(
      @ForAll @Size(max = 5) List<@IntRange(min = 1, max = 9_999_999) Integer> calls,
      @ForAll boolean windows) {
    Map<String, Queries.Query> expected = new LinkedHashMap<>();
    StringBuilder text = new StringBuilder("-- A comment.\n");
    for (int count : calls) {
      String name = "q" + expected.size();
      String sql = "SELECT ';'\nFROM t" + count;
      expected.put(name, new Queries.Query(sql, count));
      text.append("-- name: " + name + (count == 1 ? "" : ", calls: " + count));
      text.append("\n-- Why.\n" + sql + ";\n\n");
    }

    assertThat(read(text.toString().replace("\n", windows ? "\r\n" : "\n")))
        .containsExactlyEntriesOf(expected);
  }

  @Test
  void otherStatementsAreNamedForTheirFile() {
    assertThat(read("SELECT 1")).containsOnlyKeys("file");
    assertThat(read("SELECT 1; SELECT 2")).containsOnlyKeys("file#1", "file#2");
  }

  @Test
  void refusesWhatWouldLoseAStatementOrItsWeight() {
    assertThatThrownBy(() -> read("-- name: a\nSELECT 1;\n-- name: a\nSELECT 2;"))
        .hasMessageContaining("two statements");
    assertThatThrownBy(() -> read("-- name: a, calls: many\nSELECT 1;"))
        .hasMessageContaining("cannot read");
  }

  @Test
  void findsWritesAnywhereInAStatement() {
    assertThat(
            List.of(
                "WITH gone AS (DELETE FROM t RETURNING 1) SELECT * FROM gone",
                "SELECT * FROM t FOR UPDATE SKIP LOCKED",
                "SELECT * FROM t FOR KEY SHARE",
                "SELECT 'update', share FROM t"))
        .map(sql -> new Queries.Query(sql, 1).writes())
        .containsExactly(true, true, true, false);
  }

  private static Map<String, Queries.Query> read(String text) {
    Map<String, Queries.Query> byName = new LinkedHashMap<>();
    Queries.add(byName, "file", text);
    return byName;
  }
}
