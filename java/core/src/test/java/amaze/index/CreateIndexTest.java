package amaze.index;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.RandomSql;
import amaze.Tables;
import amaze.spi.AmazeException;
import amaze.sql.Script;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreateIndexTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          (A asc, "Odd name" desc nulls last)        => public.t (a, "Odd name" DESC NULLS LAST)
          using HASH (a)                             => public.t USING hash (a)
          (lower(a) text_pattern_ops, (b + 1), (c))  => public.t (lower(a) text_pattern_ops, (b + 1), c)
          (a) include (b) where (c > 0);             => public.t (a) INCLUDE (b) WHERE c > 0
          """)
  void readsAndWritesTheSameIndex(String keys, String definition) {
    assertThat(Tables.index(keys))
        .hasToString(definition)
        .isEqualTo(Tables.index(definition.substring("public.t".length())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (a, b)              | (a)             | true
          (a, b)              | (b)             | false
          (a DESC, b)         | (a, b DESC)     | true
          (a, b)              | (a, b DESC)     | false
          (a, b)              | (a) INCLUDE (b) | true
          (a) INCLUDE (b)     | (a, b)          | false
          (a) WHERE b > 0     | (a)             | false
          (a)                 | (a) WHERE b > 0 | false
          (a, b)              | (a) WHERE b > 0 | true
          (a)                 | (a) WHERE a > 0 | true
          (a text_pattern_ops)| (a)             | false
          USING hash (a)      | (a)             | false
          """)
  void knowsWhatAnIndexCovers(String one, String other, boolean covers) {
    assertThat(Tables.index(one).covers(Tables.index(other))).isEqualTo(covers);
  }

  @Property(seed = "1", tries = 3000)
  void anyTextIsOneStatementOrAClearError(@ForAll("sql") String keys, @ForAll("sql") String rest) {
    try {
      CreateIndex statement =
          CreateIndex.parse("CREATE INDEX ON t (a" + keys + ")" + rest, name -> Tables.T);
      assertThat(Script.statements(statement.ddl())).hasSize(1);
    } catch (AmazeException refusal) {
      assertThat(refusal.hint()).isPresent();
    }
  }

  @Property(seed = "1", tries = 50)
  void aFillFactorIsReadBackAndLeavesTheIndexTheSame(
      @ForAll @IntRange(min = 10, max = 100) int percent) {
    Index index = Tables.index("(a) INCLUDE (b) WHERE c > 0");

    CreateIndex read =
        CreateIndex.parse(CreateIndex.of(index).withFillFactor(percent).ddl(), name -> Tables.T);

    assertThat(read.fillFactor()).contains(percent);
    assertThat(read.index()).isEqualTo(index);
  }

  @Provide
  Arbitrary<String> sql() {
    return RandomSql.any();
  }
}
