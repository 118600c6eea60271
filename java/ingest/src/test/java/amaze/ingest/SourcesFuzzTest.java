package amaze.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Logs and exports in which pieces of one another have taken the place of some bytes. */
class SourcesFuzzTest {
  private static final List<String> SOUND =
      List.of(
          """
          2026-03-01 10:00:00.123 UTC [71] app@shop LOG:  duration: 2.5 ms  execute S_1/C_2: SELECT *
          \tFROM t WHERE a = $1 AND b IN (1, 2) ORDER BY 1
          2026-03-01 10:00:00.123 UTC [71] app@shop DETAIL:  parameters: $1 = 'it''s', $2 = NULL
          2026-03-01 10:00:01 UTC [71] user=app,db=shop LOG:  statement: SET search_path = s; EXECUTE p (1, 'x')
          2026-03-01 10:00:01 UTC [71] app@shop DETAIL:  prepare: PREPARE p (int) AS SELECT set_config('search_path', $2, false)
          2026-03-01 10:00:02 UTC [71] app@shop LOG:  duration: 99999999999999999999.9 ms  plan:
          \t{"Query Text": "TABLE t", "Plan": {}}
          """,
          """
          Mar  1 10:00:00 db postgres[71]: [5-1] app@shop LOG:  statement: DECLARE c CURSOR FOR#012#011TABLE t
          Mar  1 10:00:00 db postgres[71]: [5-2] #011WHERE a = -1e9
          Mar  1 10:00:00 db postgres[71]: [6-1] app@shop ERROR:  canceling statement
          """,
          """
          2026-03-01 10:00:00.123 UTC,"app","shop",71,"[local]",6b2e85b2.47,5,"SELECT",,0/6,0,LOG,00000,"execute <unnamed>: SELECT ""a"" FROM t WHERE a = $1","parameters: $1 = '1'",,,,,,,,"psql"
          2026-03-01 10:00:00.123 UTC,"app","shop",71,"[local]",6b2e85b2.47,6,"SELECT",,0/6,0,LOG,00000,"duration: 1.5 ms",,,,,,,,,"psql"
          """,
          """
          {"timestamp":"2026-03-01 10:00:00.123 UTC","user":"app","dbname":"shop","pid":71,"error_severity":"LOG","message":"duration: 1 ms  statement: TABLE t","detail":"parameters: $1 = '1'"}
          """,
          """
          db-1 | 2026-03-01T10:00:02Z stderr P 2026-03-01 10:00:00.123 UTC,"app","shop",71,"[local]",6b2e85b2.47,5,"SELECT",,0/6,0,LOG,00000,"statement: TABLE
          db-1 | 2026-03-01T10:00:01Z stderr F t",,,
          {"log":"[71] LOG:  statement: TABLE\\n","stream":"stderr","split":{"index":0,"totalSplits":2}}
          """,
          """
          {"events": [{"timestamp": 2, "MESSAGE": [9, 116]}, {"timestamp": 1, "message": "[71] LOG:  statement: TABLE"}], "rows": [[1, {"field": "x"}]]}
          """,
          """
          query;calls;total_exec_time;mean_time;rows;queryid;toplevel;dbid
          "SELECT * FROM t WHERE a = $1";1.234;"1 234,5";1e308;NaN;-9223372036854775808;t;5
          """);

  @Property(seed = "1")
  void aFileIsReadOrRefusedWithAHint(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder(SOUND.get(random.nextInt(SOUND.size())));
    for (int edits = random.nextInt(6); edits > 0; edits--) {
      String source = SOUND.get(random.nextInt(SOUND.size()));
      int from = random.nextInt(source.length());
      int place = random.nextInt(text.length() + 1);
      text.replace(
          place,
          place + random.nextInt(1 << random.nextInt(6)),
          random.nextInt(8) == 0
              ? Character.toString(random.nextInt(256))
              : source.substring(
                  from, Math.min(source.length(), from + random.nextInt(1 << random.nextInt(7)))));
    }
    try {
      for (JsonNode statement :
          Read.bytes(text.toString().getBytes(StandardCharsets.ISO_8859_1), "").statements()) {
        assertThat(statement.path("calls").asLong()).as("%s", text).isPositive();
        assertThat(statement.path("total_ms").asDouble()).as("%s", text).isFinite().isNotNegative();
      }
    } catch (AmazeException refusal) {
      assertThat(refusal.hint()).as("%s", text).isPresent();
    }
  }
}
