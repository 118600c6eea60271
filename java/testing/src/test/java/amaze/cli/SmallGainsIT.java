package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many alike tables, on each of which an index saves less than 0.1% of workload time. */
class SmallGainsIT {
  private static final int TABLES = 60;

  /** It takes the place of some thousand further tables. No index helps it. */
  private static final String THE_REST = "array_fill('SELECT * FROM t0'::text, ARRAY[2000])";

  @Test
  void eachIndexIsJudgedAgainstItsOwnCost() {
    try (Client dba = Client.withAmaze()) {
      List<String> workload = new ArrayList<>();
      for (int i = 1; i < TABLES; i++) {
        dba.run(table("t" + i, 4000));
        workload.add("SELECT * FROM t" + i + " WHERE account = 7");
      }
      dba.run(table("t0", 4000), table("tiny", 100), "ANALYZE");
      workload.add("SELECT * FROM tiny WHERE account = 7");
      workload.add("INSERT INTO t1 SELECT g, g, 'n' FROM generate_series(1, 300) AS g");

      assertThat(dba.advice(arguments(workload)))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(2, TABLES).mapToObj(i -> "public.t" + i + " (account)").toList());
      assertThat(dba.column("SELECT saving_pct FROM amaze.run_indexes"))
          .allSatisfy(saving -> assertThat(Double.parseDouble(saving)).isStrictlyBetween(0.0, 0.1));

      assertThat(dba.advice(arguments(workload) + ", options => '{\"min_saving_pct\": 0.1}'"))
          .isEmpty();
      // A few small gains add up to nothing.
      assertThat(dba.advice(arguments(workload.subList(0, 4)))).isEmpty();
    }
  }

  private static String table(String name, int rows) {
    return "CREATE TABLE %s AS SELECT g AS id, g %% 997 AS account, md5(g::text) AS note FROM generate_series(1, %d) AS g"
        .formatted(name, rows);
  }

  private static String arguments(List<String> workload) {
    return "'1GB', ARRAY[$$" + String.join("$$, $$", workload) + "$$] || " + THE_REST;
  }
}
