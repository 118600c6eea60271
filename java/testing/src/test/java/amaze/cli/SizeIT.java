package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Predicted sizes against built ones, on a table that is too large to be read whole. */
@OnEveryHost
class SizeIT {
  private static final List<String> KEYS =
      List.of(
          "(id)",
          "(clustered)",
          "(scattered)",
          "(few)",
          "(skewed)",
          "(half_unique)",
          "(mostly_null)",
          "(word)",
          "(price)",
          "(scattered, follower)",
          "(few, scattered)",
          "(word, id)",
          "(mostly_null, few)",
          "(few) INCLUDE (scattered)",
          "(scattered) WHERE few = 1",
          "(scattered) WHERE id < 40000",
          "(code, few)",
          "(uneven)",
          "(day)",
          "(lower(word))",
          "((mostly_null * 1.5))");

  @Test
  void aPartialIndexWhoseRowsTheSampleMissesIsNotTakenForEmpty() {
    try (Client dba =
        Client.withAmaze(
            "CREATE UNLOGGED TABLE jobs AS SELECT g AS id, CASE WHEN g BETWEEN 200001 AND 200100 THEN g END AS failed"
                + " FROM generate_series(1, 600000) g",
            "ALTER TABLE jobs ALTER failed SET STATISTICS 2000",
            "ANALYZE jobs")) {
      String queries = ", ARRAY['SELECT * FROM jobs WHERE failed IS NOT NULL']";

      assertThat(dba.advice("'1MB'" + queries)).singleElement().asString().contains("WHERE");
      // Built, it has a page of entries after its first page.
      assertThat(dba.advice("'12kB'" + queries)).isEmpty();
    }
  }

  @Test
  void everyKindOfKeyIsWithinATenthWithDefaultAndFullPages() {
    try (Client dba =
        Client.withAmaze(
            """
            SELECT setseed(0.5);
            CREATE UNLOGGED TABLE t AS
            SELECT g::bigint AS id, g / 4 AS clustered, r % 50000 AS scattered, r % 50000 / 3 AS follower,
                   (g % 7)::smallint AS few, (1 / (random() + 1e-6))::int AS skewed,
                   CASE WHEN g % 2 = 0 THEN g ELSE -(r % 20000) END AS half_unique,
                   CASE WHEN g % 20 = 0 THEN g END AS mostly_null,
                   left(md5((r % 9000)::text), 5 + r % 9000 % 20) AS word, (r % 100)::numeric AS price,
                   (r % 25)::char(10) AS code, r % 40000 / (1 + r % 40000 / 20000) * 2 + r % 40000 / 20000 AS uneven,
                   date '2000-01-01' + r % 2000 AS day
            FROM (SELECT g, (random() * 1e9)::int AS r FROM generate_series(1, 800000) g) s;
            ANALYZE t
            """)) {
      assertSizes(dba, KEYS);
      assertSizes(
          dba,
          KEYS.stream()
              .map(keys -> keys.replaceFirst("( WHERE|$)", " WITH (fillfactor = 100)$1"))
              .toList());
      assertSizes(
          dba, List.of("(id) WITH (fillfactor = '50')", "(id)", "(day) WITH (FILLFACTOR=30)"));
      dba.run("DROP TABLE t");
    }
  }

  @Test
  void aPartialHashIndexHasBucketsForAllRowsAndAFullGistIndexIsNotUndersized() {
    try (Client dba =
        Client.withAmaze(
            """
            SELECT setseed(0.5);
            CREATE TABLE t AS
            SELECT md5(g::text) AS reference, g % 20 AS state, point(random(), random()) AS spot,
                   int4range(g, g + 9) AS ordered, int4range(r, r + 9) AS scattered
            FROM (SELECT g, (random() * 1e6)::int AS r FROM generate_series(1, 18000) g) s;
            ANALYZE t
            """)) {
      assertSizes(
          dba,
          List.of(
              "USING hash (reference) WHERE state = 1", "USING hash (reference) WHERE state < 8"));
      // How full a GiST build leaves its pages depends on the version, and on the rows' order.
      assertSizes(
          dba,
          List.of(
              "USING gist (spot) WITH (fillfactor = 100)",
              "USING gist (ordered) WITH (fillfactor = 100)",
              "USING gist (scattered) WITH (fillfactor = 100)"),
          1.6);
    }
  }

  private static void assertSizes(Client dba, List<String> keys) {
    assertSizes(dba, keys, 1.1);
  }

  private static void assertSizes(Client dba, List<String> keys, double mostRatio) {
    String indexes =
        keys.stream().map(each -> "$$CREATE INDEX ON t " + each + "$$").collect(joining(", "));

    List<Map<String, String>> rows =
        dba.rows("SELECT * FROM amaze_evaluate(ARRAY[" + indexes + "])");

    assertThat(rows).hasSameSizeAs(keys);
    assertThat(rows)
        .allSatisfy(
            row -> {
              dba.run(row.get("ddl").replace("CONCURRENTLY", ""));
              long built =
                  Long.parseLong(
                      dba.value("SELECT pg_relation_size('" + row.get("index_name") + "')"));
              dba.run("DROP INDEX " + row.get("index_name"));
              assertThat(Long.parseLong(row.get("size_bytes")))
                  .as(row.get("ddl"))
                  .isBetween((long) (0.9 * (double) built), (long) (mostRatio * (double) built));
            });
  }
}
