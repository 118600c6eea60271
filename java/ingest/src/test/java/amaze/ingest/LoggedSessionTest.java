package amaze.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LoggedSessionTest {
  @Test
  void eachDurationAndErrorBelongsToItsOwnSession() {
    Read read =
        Read.text(
            """
            [11] LOG:  statement: TABLE a
            [22] LOG:  statement: TABLE b
            [33] LOG:  statement: TABLE failed
            [22] LOG:  duration: 2.0 ms
            [33] ERROR:  canceling statement due to statement timeout
            [33] STATEMENT:  TABLE failed
            [11] LOG:  duration: 9.0 ms
            [11] LOG:  duration: 70.0 ms
            [22] LOG:  statement: TABLE untimed
            [22] ERROR:  syntax error at or near "selec"
            [22] STATEMENT:  selec
            """);

    assertThat(read.show("query", "total_ms"))
        .containsExactly("TABLE a | 9.0", "TABLE b | 2.0", "TABLE untimed | ");
    assertThat(read.messages())
        .containsExactly(
            "left out 2 statements that failed",
            "part of the workload has no durations, so its time is guessed from planner costs");
  }

  @Test
  void onlyAnExecuteIsACallAndFetchesAddTheirTime() {
    String log =
        """
        LOG:  duration: 50.0 ms  parse S_1: TABLE a
        LOG:  duration: 50.0 ms  bind S_1/C_2: TABLE a
        LOG:  duration: 2.0 ms  execute S_1/C_2: TABLE a
        LOG:  duration: 3.0 ms  execute fetch from S_1/C_2: TABLE a
        LOG:  duration: 1.0 ms  statement: DECLARE c CURSOR FOR TABLE b
        LOG:  duration: 3.0 ms  statement: FETCH 100 FROM c
        LOG:  duration: 2.0 ms  statement: BEGIN; TABLE c; TABLE d; COMMIT
        LOG:  duration: 9.0 ms  statement: SELECT /* amaze */ 1 FROM pg_class
        """;

    assertThat(Read.text(log).show("query", "calls", "total_ms"))
        .containsExactly(
            "TABLE a | 1 | 5.0", "TABLE b | 1 | 4.0", "TABLE c | 1 | 1.0", "TABLE d | 1 | 1.0");
  }

  @Test
  void theExampleIsTheMedianCallOfThoseWithAllValues() {
    String call = "LOG:  duration: %s ms  execute a: SELECT %s + $2\nDETAIL:  Parameters: %s\n";
    String log =
        call.formatted(900, "$1", "$1 = 'slow', $2 = NULL")
            + call.formatted(5, "$1", "$1 = 'cut...', $2 = NULL").repeat(3)
            + call.formatted(4, "$1", "$1 = 'usual', $2 = NULL")
            + call.formatted(1, "$1", "$1 = 'quick', $2 = NULL")
            + call.formatted(1, "f($1)", "$1 = 'known', $2 = 'cut...'");

    assertThat(Read.text(log).show("calls", "example"))
        .containsExactly("6 | SELECT 'usual' + NULL", "1 | SELECT f('known') + $1");
  }

  @Test
  void untimedCallsCountAsAverageOnesUnlessOnlyTheSlowWereTimed() {
    String timed = "LOG:  statement: TABLE %s\nLOG:  duration: 100 ms\n";
    String untimed = "LOG:  statement: TABLE %s\n";
    String log =
        timed.formatted("a").repeat(4)
            + untimed.formatted("a")
            + timed.formatted("b")
            + untimed.formatted("b").repeat(50);

    assertThat(Read.text(log).show("query", "calls", "total_ms"))
        .containsExactly("TABLE a | 5 | 500.0", "TABLE b | 1 | 100.0", "TABLE b | 50 | ");
  }

  @Test
  void aPlanIsACallUnlessTheServerHasLoggedThatToo() {
    String log =
        """
        LOG:  duration: 8.0 ms  plan:
        \tQuery Text: TABLE a
        \tSeq Scan on a  (cost=0.00..25.88 rows=6 width=36)
        LOG:  duration: 9.0 ms  statement: TABLE a
        LOG:  duration: 5.0 ms  plan:
        \tQuery Text: SELECT * FROM b
        \t  WHERE x = $1
        \tQuery Parameters: $1 = '3'
        \tSeq Scan on b  (cost=0.00..25.88 rows=6 width=36)
        \t  Filter: (x = 3)
        LOG:  duration: 2.0 ms  plan:
        \t{"Query Text": "SELECT 1 FROM c", "Plan": {}}
        CONTEXT:  SQL function "f" statement 1
        """;

    assertThat(Read.text(log).show("calls", "total_ms", "toplevel", "example"))
        .containsExactly(
            "1 | 9.0 | true | ",
            "1 | 5.0 | true | SELECT * FROM b WHERE x = '3'",
            "1 | 2.0 | false | SELECT 1 FROM c");
  }

  /** Whichever threshold is lower, and whether a plan comes before its call's line or after it. */
  @Property(seed = "1")
  void aCallCountsOnceWithItsOwnTime(
      @ForAll @Size(min = 1, max = 20) List<@IntRange(min = 1, max = 9) Integer> times,
      @ForAll @IntRange(max = 9) int threshold,
      @ForAll boolean explainsAll,
      @ForAll boolean extended) {
    StringBuilder log = new StringBuilder();
    for (int time : times) {
      String start = "[7] LOG:  duration: " + time + " ms  ";
      String plan =
          explainsAll || time >= threshold
              ? start + "plan:\n\tQuery Text: TABLE a\n\tSeq Scan on a  (cost=0.00..1.00)\n"
              : "";
      String call =
          !explainsAll || time >= threshold
              ? start + (extended ? "execute <unnamed>" : "statement") + ": TABLE a\n"
              : "";
      log.append(extended ? call + plan : plan + call);
    }

    assertThat(Read.text(log.toString()).show("calls", "total_ms"))
        .containsExactly(times.size() + " | " + times.stream().mapToDouble(each -> each).sum());
  }

  @Test
  void eachSessionHasItsSearchPath() {
    String log =
        """
        [11] LOG:  statement: SET search_path TO 'One', public
        [22] LOG:  statement: TABLE a
        [11] LOG:  statement: TABLE b; SET LOCAL search_path = two; TABLE c; COMMIT; TABLE d
        [22] LOG:  execute a: SELECT pg_catalog.set_config('search_path', $1, false)
        [22] DETAIL:  parameters: $1 = 'three'
        [22] LOG:  statement: TABLE e; DISCARD ALL; TABLE f
        [11] LOG:  disconnection: session time: 0:00:01.000
        [11] LOG:  statement: TABLE g
        """;

    assertThat(Read.text(log).show("query", "search_path"))
        .contains(
            "TABLE a | ",
            "TABLE b | \"One\", public",
            "TABLE c | two",
            "TABLE d | \"One\", public",
            "TABLE e | three",
            "TABLE f | ",
            "TABLE g | ");
  }
}
