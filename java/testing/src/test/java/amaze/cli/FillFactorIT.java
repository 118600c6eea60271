package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which tables get their indexes with full pages. */
class FillFactorIT {
  private static final String FULL = "WITH (fillfactor = 100)";
  private static final String ROWS = " SELECT g AS id, g AS n FROM generate_series(1, 40000) g";

  @Test
  void onlyATableThatHoldsNothingButItsLoadHasFullPages() {
    try (Client dba = Client.withAmaze()) {
      List<String> tables =
          List.of(
              "loaded", "updated", "appended", "reloaded", "to_write", "reset", "reset_written");
      tables.forEach(table -> dba.run("CREATE TABLE " + table + " AS" + ROWS));
      for (String table : List.of("parted", "parted_open")) {
        dba.run("CREATE TABLE " + table + " (id int, n int) PARTITION BY RANGE (id)");
        String part = "CREATE TABLE %1$s_%2$s PARTITION OF %1$s FOR VALUES FROM (%2$s) TO (%3$s)";
        dba.run(part.formatted(table, 0, 20000));
        dba.run(part.formatted(table, 20000, 50000));
        dba.run("INSERT INTO " + table + ROWS);
      }
      dba.run("CREATE TABLE next PARTITION OF parted_open FOR VALUES FROM (50000) TO (90000)");
      dba.run("UPDATE updated SET n = 0 WHERE id = 500");
      dba.run("UPDATE reset_written SET n = n + 1");
      dba.run("INSERT INTO appended VALUES (0, 0)");
      dba.run("TRUNCATE reloaded; INSERT INTO reloaded" + ROWS);
      dba.run("INSERT INTO reloaded" + ROWS);
      dba.run("TRUNCATE reloaded");
      dba.run("INSERT INTO reloaded" + ROWS);
      dba.run("ANALYZE");
      dba.flushCounters();
      dba.run("SELECT pg_stat_reset_single_table_counters('reset'::regclass)");
      dba.run("SELECT pg_stat_reset_single_table_counters('reset_written'::regclass)");
      String queries =
          Stream.concat(tables.stream(), Stream.of("parted", "parted_open"))
              .map(table -> "'SELECT * FROM " + table + " WHERE n = 7', ")
              .collect(Collectors.joining());

      List<Map<String, String>> rows =
          dba.rows(
              "SELECT * FROM amaze_recommend('1GB', ARRAY["
                  + queries
                  + "'INSERT INTO to_write VALUES (1, 1)'])");

      assertThat(rows).hasSize(tables.size() + 2);
      assertThat(rows)
          .filteredOn(row -> row.get("ddl").contains(FULL))
          .allMatch(row -> row.get("reason").contains("Nothing has written to the table"))
          .extracting(row -> row.get("table_name"))
          .containsExactlyInAnyOrder("public.loaded", "public.reset", "public.parted");
    }
  }

  @Test
  void fullPagesFitASmallerBudgetAndMakeNoOtherIndex() {
    try (Client dba = Client.withAmaze("CREATE TABLE t AS" + ROWS, "ANALYZE t")) {
      String query = "ARRAY['SELECT * FROM t WHERE n = 7']";
      String recommend = "SELECT ddl FROM amaze_recommend('%s', " + query + "%s)";
      String extend = ", advisor => 'extend', options => '{\"sizes\": \"amaze\"}'";

      // With the default fillfactor it takes 896 kB.
      assertThat(dba.rows(recommend.formatted("850kB", extend))).isEmpty();
      assertThat(dba.value(recommend.formatted("1MB", extend))).doesNotContain("fillfactor");
      assertThat(dba.value(recommend.formatted("850kB", ""))).contains(FULL);
      dba.run("CALL amaze_apply(" + dba.value("SELECT max(run_id) FROM amaze.runs") + ")");

      assertThat(dba.value("SELECT reloptions FROM pg_class WHERE relname = 'amaze_t_n'"))
          .isEqualTo("{fillfactor=100}");
      assertThat(Long.parseLong(dba.value("SELECT pg_relation_size('amaze_t_n')")))
          .isLessThanOrEqualTo(850 << 10);
      assertThat(dba.rows(recommend.formatted("1GB", ""))).isEmpty();
      String evaluate =
          "SELECT reason FROM amaze_evaluate(ARRAY['CREATE INDEX ON t %s'], " + query + ")";
      assertThat(dba.value(evaluate.formatted("(n)"))).contains("amaze_t_n does this already");
      assertThat(dba.value(evaluate.formatted("(id) WITH (fillfactor = 5)")))
          .contains("invalid fillfactor");
    }
  }
}
