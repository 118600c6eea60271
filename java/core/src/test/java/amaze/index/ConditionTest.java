package amaze.index;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ((a IS NULL) AND (NOT b))      | a IS NULL AND NOT b
          (a) <> 'it''s'::text           | a <> 'it''s'
          a != 5 and "Odd name" is true  | a <> '5' AND "Odd name" IS TRUE
          a > 5                          | a > '5'
          a IN (5, 6)                    |
          a = b                          |
          a IS NULL OR b IS NULL         |
          a IS DISTINCT FROM 5           |
          lower(a) = 'x'                 |
          """)
  void readsOnlyTheSimpleKinds(String predicate, String conditions) {
    assertThat(
            Condition.allOf(Tables.T, predicate)
                .map(all -> Tables.index("(a)").where(all).predicate().orElseThrow()))
        .isEqualTo(Optional.ofNullable(conditions));
  }

  @Test
  void onlyACastThatRelabelsLeavesATestOfTheColumn() {
    assertThat(
            Condition.allOf(Tables.TYPED, "((code)::text <> 'it''s'::text)").map(Condition::join))
        .contains("code <> 'it''s'");
    assertThat(Condition.allOf(Tables.TYPED, "((amount)::integer = 8)")).isEmpty();
  }

  @Property(seed = "11")
  void anyValueComesBackAsItWas(@ForAll String value) {
    Condition condition = new Condition(Tables.T.columns().get(0), "<>", Optional.of(value));

    assertThat(Condition.allOf(Tables.T, condition.toString())).contains(List.of(condition));
  }
}
