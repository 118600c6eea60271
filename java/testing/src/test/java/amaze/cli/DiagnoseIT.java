package amaze.cli;

import static java.util.stream.Collectors.joining;

import amaze.sql.NormalisedText;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** amaze_diagnose: each cause with a statement that shows it, a near miss, and a fix that helps. */
@OnEveryHost
class DiagnoseIT {
  private static final String ALL = "options => '{\"min_time_pct\": 0, \"max_statements\": 100}'";

  /**
   * The start of its fix, or "-" for none. Only a case with "recorded" needs pg_stat_statements.
   */
  private record Case(String cause, String fix, boolean needsRecord, String sql) {}

  /** Each cause is followed by its near misses. */
  private static final List<Case> CASES =
      """
      stale statistics        | ANALYZE           |          | SELECT * FROM "Parcels" WHERE "Stage" = 'unsent'
      stale statistics        | ANALYZE           |          | SELECT sum(credit) FROM imports JOIN accounts ON id = account_id WHERE batch = 5000
      stale statistics        | ANALYZE           |          | SELECT * FROM unindexed WHERE "Stage" = 'unsent'
      reads most of the table | -                 |          | SELECT * FROM rewritten WHERE "Stage" = 'unsent'
      correlated columns      | CREATE STATISTICS |          | SELECT sum(credit) FROM addresses JOIN accounts ON id = account_id WHERE city = 7 AND zip = 7 AND region = 7
      missing index           | CREATE INDEX      |          | SELECT max(credit) FROM addresses JOIN accounts ON id = account_id WHERE color = 7 AND size = 7 AND shape = 7
      unusable index          | CREATE INDEX      |          | SELECT * FROM members WHERE lower(email) = 'ann77@example.com'
      unusable index          | CREATE INDEX      |          | SELECT note FROM members WHERE id::text = '7777'
      unusable index          | CREATE INDEX      |          | SELECT phone FROM members WHERE id = 7777.0
      unusable index          | CREATE INDEX      |          | SELECT note FROM members WHERE handle = 'h7777' COLLATE "POSIX"
      unusable index          | -                 |          | SELECT note FROM members WHERE joined::date = '2021-03-03'
      missing index           | CREATE INDEX      |          | SELECT * FROM members WHERE lower(phone) = 'p7777'
      missing index           | -- One CREATE     |          | SELECT * FROM readings WHERE sensor = 7777
      reads most of the table | -                 |          | SELECT * FROM members WHERE lower(kind) = 'plain'
      bloated table           | -                 |          | SELECT max(note) FROM holes
      bloated table           | VACUUM            |          | SELECT max(note) FROM emptied
      reads most of the table | -                 |          | SELECT * FROM roomy
      bloated index           | REINDEX           |          | SELECT token FROM tokens ORDER BY token LIMIT 1000
      bloated index           | REINDEX           |          | SELECT count(token) FROM letters
      bloated index           | REINDEX           |          | SELECT token FROM outbox ORDER BY token LIMIT 900
      no known cause          | -                 |          | SELECT * FROM tokens WHERE token = repeat(md5('7'), 2)
      visibility map          | VACUUM            |          | SELECT sum(at) FROM visits WHERE page = 7
      visibility map          | VACUUM            | recorded | SELECT sum(at) FROM touched WHERE page = 7
      no known cause          | -                 |          | SELECT sum(at) FROM vacuumed WHERE page = 7
      spill to disk           | SET work_mem      | recorded | SELECT max(wide) FROM (SELECT repeat(note, 12) AS wide FROM visits ORDER BY random()) AS sorted
      spill to disk           | ALTER ROLE        | recorded | SELECT max(twice) FROM (SELECT note || note AS twice FROM vacuumed ORDER BY random()) AS sorted
      reads most of the table | -                 |          | SELECT max(credit) FROM (SELECT credit FROM accounts ORDER BY random()) AS sorted
      deep offset             | -                 |          | SELECT * FROM members ORDER BY id LIMIT 10 OFFSET 17777
      deep offset             | -                 |          | SELECT * FROM members ORDER BY email LIMIT 10 OFFSET 17777
      no known cause          | -                 |          | SELECT email FROM members ORDER BY id LIMIT 10 OFFSET 20
      many cheap calls        | -                 | recorded | SELECT credit FROM accounts WHERE id = 7777
      no known cause          | -                 |          | SELECT note FROM members WHERE id = 7777
      writes many rows        | -                 | recorded | UPDATE ledger SET amount = amount + 1
      foreign key check       | CREATE INDEX      | recorded | DELETE FROM shops WHERE id = %d
      no known cause          | -                 | recorded | DELETE FROM brands WHERE id = %d
      """
          .lines()
          .map(line -> line.split(" *\\| *", 4))
          .map(cells -> new Case(cells[0], cells[1], !cells[2].isEmpty(), cells[3]))
          .toList();

  @Test
  void findsEachCauseAndEachFixCutsTheBlocks() {
    try (Client dba =
            Client.withPromptCounters(
                Resources.sql(DiagnoseIT.class, "diagnose.sql").split("\n\n"));
        Client application = dba.as("postgres")) {
      dba.flushCounters();
      for (Case each : CASES) {
        application.repeat(each.cause().startsWith("many") ? 600 : 3, each.sql());
      }
      SoftAssertions softly = new SoftAssertions();
      List<Map<String, String>> recorded = dba.rows("SELECT * FROM amaze_diagnose(" + ALL + ")");
      List<Case> plain = CASES.stream().filter(each -> !each.needsRecord()).toList();
      String queries =
          plain.stream().map(each -> Quoting.literal(each.sql())).collect(joining(", "));
      List<Map<String, String>> given =
          dba.rows("SELECT * FROM amaze_diagnose(ARRAY[" + queries + "], " + ALL + ")");
      Map<Case, String> fixes = new LinkedHashMap<>();
      for (Case each : CASES) {
        String text = each.sql().replace("%d", "1");
        Map<String, String> row = row(recorded, text);
        check(softly, each, row);
        if (row.get("fix") != null) {
          fixes.put(each, row.get("fix"));
        }
      }
      plain.forEach(
          each ->
              check(
                  softly,
                  each,
                  given.stream()
                      .filter(row -> row.get("query").equals(each.sql()))
                      .findFirst()
                      .orElseThrow()));
      softly
          .assertThat(recorded.toString())
          .doesNotContain("unsent", "7777", "example.com", "VACUUM FULL public");
      softly
          .assertThat(
              given.stream().map(row -> row.get("evidence") + row.get("fix")).toList().toString())
          .doesNotContain("unsent", "7777", "example.com");

      Map<Case, Long> before = new HashMap<>();
      fixes
          .keySet()
          .forEach(each -> before.put(each, blocks(dba, "", each.sql().replace("%d", "300"))));
      fixes.forEach(
          (each, fix) -> {
            fix.lines().forEach(dba::run);
            softly
                .assertThat(blocks(dba, fix, each.sql().replace("%d", "301")))
                .as(fix)
                .isLessThan(before.get(each) / 2);
          });
      softly.assertAll();
    }
  }

  private static void check(SoftAssertions softly, Case expected, Map<String, String> row) {
    softly.assertThat(row.get("cause")).as(row.toString()).isEqualTo(expected.cause());
    softly
        .assertThat(Optional.ofNullable(row.get("fix")).orElse("-"))
        .as(row.toString())
        .startsWith(expected.fix());
  }

  private static Map<String, String> row(List<Map<String, String>> rows, String sql) {
    String text = NormalisedText.of(sql).text();
    return rows.stream()
        .filter(row -> row.get("query").equals(text))
        .findFirst()
        .orElseThrow(() -> new AssertionError(text));
  }

  /** Those of one call in a new session, with its temporary blocks and those of its triggers. */
  private static long blocks(Client dba, String fix, String sql) {
    try (Client session = dba.as("postgres")) {
      fix.lines().filter(line -> line.startsWith("SET ")).forEach(session::run);
      session.run("BEGIN", sql, "ROLLBACK");
      session.resetStatistics();
      session.run(sql);
      return Long.parseLong(
          session.value(
              "SELECT max("
                  + (sql.contains("random()")
                      ? "temp_blks_written"
                      : "shared_blks_hit + shared_blks_read")
                  + ") FROM pg_stat_statements s JOIN pg_database d ON d.oid = s.dbid"
                  + " WHERE datname = current_database() AND query NOT LIKE '%pg_stat_statements%'"));
    }
  }
}
