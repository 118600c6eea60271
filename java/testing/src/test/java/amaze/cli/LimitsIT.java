package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Statements at the stated limits are advised on. One past them is skipped, and the run goes on.
 */
@OnEveryHost
class LimitsIT {
  @Test
  void eachLimitHoldsFromBothSides() {
    try (Client dba = Client.withAmaze(Client.ORDERS).useSidecarProcess()) {
      String nested =
          "'SELECT * FROM orders WHERE ' || repeat('(', %1$d) || 'customer_id = $1' || repeat(' OR customer_id = 7)', %1$d)";
      String padded =
          "rpad('SELECT * FROM orders WHERE shop_id = 1 AND note <> ''', %d - 1, 'x') || ''''";
      String summed = "'SELECT * FROM orders WHERE id = shop_id' || repeat(' + id', 20000)";
      String listed =
          "'SELECT * FROM orders WHERE id IN (' || (SELECT string_agg('$' || g, ', ') FROM generate_series(1, 5000) g) || ')'";
      String statements =
          String.join(
              ", ",
              nested.formatted(1_000),
              nested.formatted(1_001),
              padded.formatted(1_000_000),
              padded.formatted(1_000_001),
              summed,
              listed);

      assertThat(dba.advice("'1GB', ARRAY[" + statements + "]"))
          .contains("public.orders (customer_id)");
      assertThat(dba.column("SELECT coalesce(skipped_because, 'planned') FROM amaze_explain()"))
          .containsExactlyInAnyOrder(
              "planned",
              "it has more than 1000 brackets inside one another",
              "planned",
              "it is longer than 1000000 characters",
              "stack depth limit exceeded",
              "planned");
      // A JVM in the backend has shortened its stack for good.
      dba.run("RESET ALL");
      assertThat(dba.error("SELECT id" + " + id".repeat(20_000) + " FROM orders").getMessage())
          .isEqualTo("stack depth limit exceeded");
    }
  }

  /**
   * So many tables are read in batches, which must neither mix them up nor fail with one of them.
   */
  @Test
  void eachOfManyTablesKeepsItsOwnColumnsAndOneThatIsLockedIsSkipped() {
    List<Integer> numbers = IntStream.rangeClosed(1, 60).boxed().toList();
    try (Client dba = Client.withAmaze().useSidecarProcess();
        Client migration = dba.as("postgres")) {
      numbers.forEach(
          n ->
              dba.run(
                  "CREATE TABLE t%1$d AS SELECT g AS c%1$d, md5(g::text) FROM generate_series(1, 3000) g; ANALYZE t%1$d"
                      .formatted(n)));
      String arguments =
          "'1GB', ARRAY(SELECT format('SELECT * FROM t%1$s WHERE c%1$s = 7', g) FROM generate_series(1, 60) g)";
      List<String> all = numbers.stream().map("public.t%1$d (c%1$d)"::formatted).toList();

      assertThat(dba.advice(arguments)).containsExactlyInAnyOrderElementsOf(all);
      migration.run("BEGIN", "LOCK t1");
      assertThat(dba.advice(arguments))
          .containsExactlyInAnyOrderElementsOf(all.subList(1, all.size()));
    }
  }
}
