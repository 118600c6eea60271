package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Whatever the limits, the indexes keep to them once they are really built. */
@OnEveryHost
class BudgetIT {
  private static Client dba;

  @BeforeContainer
  static void runWorkload() {
    dba = Client.withAmaze(Client.ORDERS, "ALTER TABLE orders DROP CONSTRAINT orders_pkey");
    dba.repeat(3, "SELECT * FROM orders WHERE id = %d");
    dba.repeat(5, "SELECT * FROM orders WHERE customer_id = %d");
    dba.repeat(4, "SELECT * FROM orders WHERE shop_id = %d ORDER BY placed LIMIT 3");
    dba.repeat(2, "SELECT count(*) FROM orders WHERE status = 'held' AND customer_id > %d");
  }

  @AfterContainer
  static void disconnect() {
    dba.close();
  }

  @Property(seed = "1", tries = 12, shrinking = ShrinkingMode.OFF)
  void builtIndexesFit(
      @ForAll @IntRange(min = 8, max = 70) int units,
      @ForAll @IntRange(min = 1, max = 5) int most) {
    int kilobytes = 50 * units;
    List<String> advice =
        dba.column(
            "SELECT ddl FROM amaze_recommend('" + kilobytes + "kB', max_indexes => " + most + ")");

    dba.run("BEGIN");
    advice.forEach(ddl -> dba.run(ddl.replace("CONCURRENTLY", "")));
    long built = Long.parseLong(dba.value("SELECT pg_indexes_size('orders')"));
    dba.run("ROLLBACK");
    assertThat(advice).hasSizeBetween(1, most);
    assertThat(built).isLessThanOrEqualTo(kilobytes * 1024L);
  }
}
