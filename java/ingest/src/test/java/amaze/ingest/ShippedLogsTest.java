package amaze.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShippedLogsTest {
  private static final String HEAD = "2026-03-01 10:00:00.123 UTC [71] app@shop ";
  private static final String FIRST = HEAD + "LOG:  duration: 2.0 ms  execute a: SELECT * FROM t";
  private static final String WHOLE = "SELECT * FROM t WHERE a = '3'";

  @Property(seed = "1", tries = 600)
  void aShippedLogReadsLikeThePlainOne(
      @ForAll("shippers") String shipper, @ForAll("values") String value) {
    String log =
        (FIRST
                + "\n\tWHERE a = $1 AND b =\n\t17 AND c = "
                + Quoting.literal(value).replace("\n", "\n\t")
                + "\n")
            + (HEAD
                + "DETAIL:  parameters: $1 = "
                + Quoting.literal(value).replace("\n", "\n\t")
                + "\n")
            + (HEAD
                + "LOG:  duration: 1.0 ms  plan:\n\tQuery Text: TABLE\n\t  u\n\tSeq Scan on u  (cost=0.00..1.00)\n");
    Read plain = Read.text(log);

    Read shipped = Read.text(Shippers.all().get(shipper).apply(log));

    assertThat(plain.statements()).hasSize(2);
    assertThat(shipped.statements()).isEqualTo(plain.statements());
    assertThat(shipped.messages()).isEmpty();
  }

  /** In each, @ stands for an entry's first line. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "db-1 | @\ndb-2 | [71] LOG:  checkpoint starting\ndb-1 | \tWHERE a = '3'\ndb-2 | \tmore",
        "Mar  1 10:00:00 db postgres[71]: @\nMar  1 10:00:00 db postgres[72]: LOG:  x\nMar  1 10:00:00 db postgres[71]: \tWHERE a = '3'",
        "Mar  1 10:00:00 db postgres[71]: @\n                                         WHERE a = '3'\nMar  1 10:00:00 db app[9]: failed\n                           at Main.run",
        "Mar  1 10:00:00 db postgres[71]: @#012#011WHERE a = $1#012[71] DETAIL:  parameters: $1 = '3'",
        "Mar  1 10:00:00 db postgres[71]: [1] @\nMar  1 10:00:00 db postgres[71]: [2]  WHERE a = '3'",
        "2026-03-01T10:00:00+00:00 app[postgres.7]: [RED] [5-1] @\n2026-03-01T10:00:00+00:00 app[postgres.7]: [RED] [5-3]  a = '3'\n2026-03-01T10:00:00+00:00 app[postgres.7]: [RED] [5-2] \tWHERE",
        "_PID=71\nMESSAGE=@\n\n_PID=71\nMESSAGE=\tWHERE a = '3'",
        "2026-03-01T10:00:00Z @\n2026-03-01T10:00:00Z WHERE\n2026-03-01T10:00:00Z a = '3'",
        "{\"textPayload\": \"@\\nWHERE a = '3'\"}",
        "WARNING: slow\n[\n{\"message\": \"@\\n\\tWHERE a = '3'\"}\n]",
        "Logs of March\n\ntime,message\n1,\"@\"\n2,\"\tWHERE a = '3'\"",
        "{\"LogFileData\": \"@\\n\\tWHERE a = '3'\\n\"}",
        "{\"unheard_of\": \"@\"}\n{\"unheard_of\": \"\\tWHERE a = '3'\"}",
        "[\"@\", \"\\tWHERE a = '3'\"]",
        "[{\"textPayload\": \"\\tWHERE a = '3'\"}, {\"textPayload\": \"@\"}]",
        "{\"results\": [[{\"field\": \"message\", \"value\": \"@\\n\\tWHERE a = '3'\"}]]}",
        "{\"result\": [{\"values\": [[\"1798700002\", \"\\tWHERE a = '3'\"], [\"1798700001\", \"@\"]]}]}",
        "{\"records\": [{\"properties\": {\"errorLevel\": \"LOG\", \"message\": \"@\\nWHERE a = $1\", \"detail\": \"parameters: $1 = '3'\"}}]}",
        "TimeGenerated [UTC],Message,errorLevel_s,detail_s\n\"3/1/2026, 10:00 AM\",\"@\nWHERE a = $1\",LOG,parameters: $1 = '3'",
        "{\"msg\": \"record\", \"record\": {\"user_name\": \"app\", \"database_name\": \"shop\", \"error_severity\": \"LOG\", \"message\": \"duration: 2.0 ms  statement: SELECT * FROM t\\nWHERE a = '3'\"}}"
      })
  void readsWhatOnlySomeShippersWrite(String log) {
    Read read = Read.text(log.replace("@", FIRST));

    assertThat(read.show("role", "database", "total_ms", "example"))
        .containsExactly("app | shop | 2.0 | " + WHOLE);
    assertThat(read.messages()).isEmpty();
  }

  @Test
  void leavesOutACallThatMayBeCutAndSaysWhy() {
    String sound = "\n[9] LOG:  duration: 1.0 ms  statement: TABLE sound\n";
    String syslog = "Mar  1 10:00:00 db postgres[71]: ";
    Read gap = Read.text(syslog + "[5-1] " + FIRST + "\n" + syslog + "[5-3] #011AND b = 1" + sound);
    Read trimmed = Read.text("db | " + FIRST + "\ndb | AS x WHERE a = 3" + sound);

    assertThat(gap.show("query")).containsExactly("TABLE sound");
    assertThat(gap.messages())
        .containsExactly("left out 1 statement of which syslog has lost a part");
    assertThat(trimmed.show("query")).containsExactly("TABLE sound");
    assertThat(trimmed.messages())
        .singleElement()
        .asString()
        .contains("whose next line may be more of it");
  }

  @Test
  void saysWhichLinesItCannotPlace() {
    assertThat(Read.text("red " + FIRST + "\ngreen \tWHERE a = 3").messages())
        .singleElement()
        .asString()
        .contains("whose prefix matches no log entry");
    assertThat(
            Read.text("{\"MESSAGE\": \"" + FIRST + "\"}\n{\"__CURSOR\": \"s\", \"MESSAGE\": null}")
                .messages())
        .singleElement()
        .asString()
        .contains("whose message is null");
    assertThat(Read.text("[{\"message\": \"" + FIRST + "\"}, {\"message\": \"\\tWHE").messages())
        .singleElement()
        .asString()
        .contains("where its JSON breaks off");
  }

  @Test
  void refusesTextThatIsNewestFirstWithLinesThatHaveNoTime() {
    StringBuilder log = new StringBuilder();
    for (String second : List.of("09", "08", "07", "06")) {
      log.append(FIRST.replace("00.123", second)).append("\n\tWHERE a = 3\n");
    }

    assertThatExceptionOfType(AmazeException.class)
        .isThrownBy(() -> Read.text(log.toString()))
        .withMessageContaining("starts with its newest entry");
  }

  @Test
  void aFolderGivesItsShippedLogs(@TempDir Path folder) throws IOException {
    List<String> names = List.copyOf(Shippers.all().keySet());
    for (int i = 0; i < names.size(); i++) {
      String log = FIRST + "\n\tWHERE\n\ta\n\t= '3'\n";
      Files.writeString(folder.resolve(i + ".log"), Shippers.all().get(names.get(i)).apply(log));
    }

    assertThat(Read.paths(folder).show("calls", "example"))
        .containsExactly(names.size() + " | " + WHOLE);
  }

  @Provide
  Arbitrary<String> shippers() {
    return Arbitraries.of(Shippers.all().keySet());
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.of(
            "'",
            "\"",
            "\n",
            " ",
            ",",
            "{\"message\": 1}",
            "LOG:  ",
            "ERROR: ",
            "x | ",
            "2026-03-01 ",
            "\u00e9")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }
}
