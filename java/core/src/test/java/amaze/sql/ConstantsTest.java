package amaze.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ConstantsTest {
  @Test
  void eachIsTheLargestExpressionOfLiterals() {
    Constants constants =
        new Constants(
            "SELECT a * 2, b::numeric(9, 1) FROM t WHERE day < date '2024-01-01' + 30 AND data ->> 'kind' IN ('a', lower('B'))"
                + " /* 7 */ ORDER BY 1 LIMIT 10");
    assertThat(
            constants.all().stream()
                .map(
                    each ->
                        each.tokens().text()
                            + each.comparedWith().map(other -> " to " + other.text()).orElse("")))
        .containsExactly(
            "2",
            "date '2024-01-01' + 30 to day",
            "'a' to data ->> 'kind'",
            "lower('B') to data ->> 'kind'",
            "10");
    assertThat(constants.names()).containsExactly("9", "1", "kind", "1");
    assertThat(constants.replaced(any -> "?")).endsWith("IN ( ? , ? ) ORDER BY 1 LIMIT ?");
  }

  @Property(seed = "1", tries = 2000)
  void noValueSurvivesItsReplacement(@ForAll("words") List<String> words) {
    assertThat(new Constants(String.join(" ", words)).replaced(any -> "?"))
        .doesNotContain("secret", "987654321");
  }

  @Provide
  Arbitrary<List<String>> words() {
    return Arbitraries.of(
            ("select where and in between like case when then end ( ) ( ) [ ] , :: - + = || a f cast as date interval array"
                    + " uescape 'secret!' $$secret$$ E'secret!' 987654321 /*secret*/ $1")
                .split(" "))
        .list()
        .ofMaxSize(25);
  }
}
