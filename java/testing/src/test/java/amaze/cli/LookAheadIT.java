package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** In a large workload the second session prepares the statements that come next. */
class LookAheadIT {
  private static final String EVENTS =
      """
      CREATE TABLE events (day int, device int, trace int, pad text) PARTITION BY LIST (day);
      CREATE TABLE events_a PARTITION OF events FOR VALUES IN (0);
      CREATE TABLE events_b PARTITION OF events FOR VALUES IN (1);
      INSERT INTO events SELECT g % 2, g % 5003, g, repeat('x', 80) FROM generate_series(1, 30000) g;
      ANALYZE events;
      CREATE FUNCTION witness() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
      BEGIN
        RAISE LOG '% has a % in %', current_database(), current_setting('plan_cache_mode'), pg_backend_pid();
        RETURN 1;
      END $$
      """;

  /** Each needs something more than one attempt, or has no plan. */
  private static final List<String> AWKWARD =
      List.of(
          "SELECT * FROM orders WHERE shop_id = current_setting('app.shop')::int AND placed = $1",
          "SELECT note FROM orders WHERE shop_id = current_setting('app.shop')::int AND status = $1",
          "SELECT * FROM orders WHERE customer_id = $1 + $2",
          "SELECT * FROM nowhere WHERE id = $1",
          "SELECT * FROM orders WHERE id = $1 AND AND",
          "SELECT * FROM events a JOIN events b USING (day) WHERE a.device = $1 AND b.trace = $2");

  @Test
  void theRunIsThatOfOneSession() {
    String statements =
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    i >= 20 && i < 20 + AWKWARD.size()
                        ? AWKWARD.get(i - 20)
                        : "SELECT note AS n" + i + ", witness() FROM orders WHERE customer_id = $1")
            .collect(joining(";"));
    String arguments =
        "'1GB', ARRAY[$q$"
            + statements
            + "$q$], options => '{\"min_saving_pct\": 0, \"connections\": ";
    try (Client dba = Client.withAmaze(Client.ORDERS, EVENTS)) {
      List<String> alone = dba.advice(arguments + "1}'");
      assertThat(sessionsWithGenericPlans(dba)).isOne();

      assertThat(dba.advice(arguments + "2}'")).isEqualTo(alone);

      assertThat(sessionsWithGenericPlans(dba)).isEqualTo(1 + 2);
      assertThat(alone)
          .anyMatch(index -> index.startsWith("public.events (device"))
          .anyMatch(index -> index.startsWith("public.events (trace"));
      assertThat(dba.messages()).last().asString().contains("Planned 58 of 60");
      assertThat(recorded(dba, 2)).isEqualTo(recorded(dba, 1)).hasSizeGreaterThan(50);
    }
  }

  private static long sessionsWithGenericPlans(Client dba) {
    String mark = dba.database() + " has a force_generic_plan in ";
    return Cluster.shared()
        .log()
        .lines()
        .filter(line -> line.contains(mark))
        .map(line -> line.substring(line.indexOf(mark)))
        .distinct()
        .count();
  }

  private static List<String> recorded(Client dba, int run) {
    return dba.column(
        "SELECT (to_jsonb(s) - 'run_id')::text FROM amaze.run_statements s WHERE run_id = "
            + run
            + " ORDER BY 1");
  }
}
