package amaze.workload.repair;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.RandomSql;
import amaze.sql.Tokens;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextRepairTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a like$1 and b = date$2                             => a like $1 and b = CAST($2 AS date)
          select interval $1 day to second(3), x              => select CAST($1 AS interval), x
          select timestamp(3) with time zone $1, my.type $2   => select CAST($1 AS timestamp(3) with time zone), CAST($2 AS my.type)
          select a at time zone $1 limit $2 offset $3         => select a at time zone $1 limit $2 offset $3
          select distinct on (a) $1                           => select distinct on (a) $1
          extract($1 from a) = $2                             => extract(epoch from a) = $1
          substring(a from $1 for $2)                         => substring(a from CAST($1 AS integer) for CAST($2 AS integer))
          a between $1 - $2 and ($3 + $4) * $5                => a between $1 and $2
          a > now() - interval $1 and b < $2::date + $3       => a > CAST($1 AS timestamptz) and b < CAST($2 AS date)
          a > $1 + b and c = $2 + $3 || d                     => a > $1 + b and c = $2 + $3 || d
          select case when a > $1 * $2 then 1 end, b          => select case when a > $1 then 1 end, b
          update t set a = 1 where b in (select 1 where c < $1 + $2 order by d) => update t set a = 1 where b in (select 1 where c < $1 order by d)
          a >= $1 and a < $1 + interval $2                    => a >= $1 and a < $2
          select left(a, $1) from t group by left(a, 3)       => select left(a, 3) from t group by left(a, 3)
          select a % $1 from t order by a % $2 desc limit $3  => select a % $1 from t order by a % $1 desc limit $2
          select a % $1 group by grouping sets ((a % 2, b))   => select a % 2 group by grouping sets ((a % 2, b))
          $1 is null or a = $1                                => $1 is null or a = $2
          on conflict (a) where b = $1 do update set c = $2   => ON CONFLICT DO NOTHING
          on conflict (a) do update set c = $2                => on conflict (a) do update set c = $1
          select f(a), (select b limit $1) from t limit $2    => select f(a), (select b limit 1) from t limit $1
          exists(select limit $1) or a = (select b limit $2)  => exists(select limit 1) or a = (select b limit 1)
          from f(a), (select b limit $1) u                    => from f(a), (select b limit $1) u
          where a in (select b limit $1)                      => where a in (select b limit $1)
          """)
  void repairs(String normalised, String repaired) {
    assertThat(TextRepair.applyAll(Tokens.of(normalised)).text()).isEqualTo(repaired);
  }

  @Property(seed = "1", tries = 3000)
  void parametersAlwaysCountFromOne(@ForAll("sql") String text) {
    List<Integer> parameters = TextRepair.applyAll(Tokens.of(text.replace("\\", ""))).parameters();

    assertThat(parameters).isEqualTo(IntStream.rangeClosed(1, parameters.size()).boxed().toList());
  }

  @Provide
  Arbitrary<String> sql() {
    return RandomSql.any();
  }
}
