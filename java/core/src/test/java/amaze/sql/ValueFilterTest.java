package amaze.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ValueFilterTest {
  private final ValueFilter filter = new ValueFilter(List.of("SELECT 1 FROM t WHERE a = 'mine'"));

  @Test
  void keepsWhatTheCallerWroteAndWhatIsNoValue() {
    assertThat(
            filter.sql(
                "CREATE INDEX ON t ((b::varchar(20))) WITH (fillfactor = 100) WHERE a IN ('mine', 'x') AND c > 77"))
        .isEqualTo(
            "CREATE INDEX ON t ((b::varchar(20))) WITH (fillfactor = 100) WHERE a IN ('mine', ?) AND c > ?");
    assertThat(
            filter.sentence(
                "Scans 200k rows (4.3 MB, 12 scans) for coalesce(a, 77) = 78 and d ->> 'k'. The table's writes take 2 ms."))
        .isEqualTo(
            "Scans 200k rows (4.3 MB, 12 scans) for coalesce(a, ?) = ? and d ->> ?. The table's writes take 2 ms.");
  }

  @Test
  void allowsOnlyAServerMessageWithoutForeignWords() {
    assertThat(filter.allows("relation \"gone\" does not exist", "EXPLAIN TABLE gone")).isTrue();
    assertThat(filter.allows("relation \"ada\" does not exist", "EXPLAIN SELECT 'ada'::regclass"))
        .isFalse();
  }

  @Property(tries = 500, seed = "1")
  void noPartOfALiteralPasses(
      @ForAll @StringLength(max = 8) @Chars({'\'', '"', ' ', 's', '(', '.', 'Z'}) String value,
      @ForAll @StringLength(max = 4) @Chars({'\'', ' ', 'a'}) String name) {
    String condition = Quoting.name("c" + name) + " = " + Quoting.literal(value + "Z");
    assertThat(filter.sql("SELECT FROM t WHERE " + condition)).doesNotContain("Z");
    assertThat(filter.sentence("It helps (" + condition + "). The table's size stays."))
        .doesNotContain("Z");
  }
}
