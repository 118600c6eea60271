package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import amaze.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogFormatsTest {
  private static final String TIME = "2026-03-01 10:00:00.123 UTC";
  private static final String MESSAGE = "execute S_1: SELECT *\nFROM t WHERE a = $1";

  @Property(seed = "1")
  void stderrKeepsAnyValue(
      @ForAll("values") String value, @ForAll("charsets") String charset, @ForAll boolean windows) {
    String prefix = TIME + " [71] app@shop ";
    String log =
        prefix
            + "LOG:  "
            + MESSAGE.replace("\n", "\n\t")
            + "\n"
            + prefix
            + "DETAIL:  "
            + detail(value).replace("\n", "\n\t")
            + "\n"
            + prefix
            + "LOG:  duration: 2.5 ms\n";
    String saved = windows ? "\uFEFF" + log.replace("\n", "\r\n") : log;

    assertCall(Read.bytes(saved.getBytes(Charset.forName(charset)), ""), value);
  }

  @Property(seed = "1")
  void csvlogKeepsAnyValue(@ForAll("values") String value, @ForAll boolean zipped)
      throws IOException {
    byte[] log = (csv(MESSAGE, detail(value)) + csv("duration: 2.5 ms", "")).getBytes(UTF_8);

    assertCall(Read.bytes(zipped ? gzip(log) : log, ""), value);
  }

  @Property(seed = "1")
  void jsonlogKeepsAnyValue(@ForAll("values") String value) {
    assertCall(Read.text(json(MESSAGE, detail(value)) + json("duration: 2.5 ms", "")), value);
  }

  @Property(seed = "1")
  void aDamagedLastEntryCostsNoOther(@ForAll("values") String value, @ForAll int cut) {
    String whole = "duration: 1 ms  statement: TABLE t";
    for (List<String> entries :
        List.of(
            List.of(csv(whole, ""), csv(MESSAGE, detail(value))),
            List.of(json(whole, ""), json(MESSAGE, detail(value))))) {
      String last = entries.get(1);
      Read read = Read.text(entries.get(0) + last.substring(0, Math.floorMod(cut, last.length())));

      assertThat(read.show("query", "calls")).contains("TABLE t | 1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          ''                                                              #''  #''  #''
          2026-03-01 10:00:00.123 UTC [71]                                #71  #''  #''
          2026-03-01 10:00:00.123 +01 [71] app@shop                       #71  #app #shop
          2026-03-01 10:00:00 UTC:10.0.0.1(5050):app@shop:[71]:           #71  #app #shop
          2026-03-01 10:00:00 CET [71]: [3-1] user=app,db=shop,app=psql   #71  #app #shop
          2026-03-01 10:00:00 UTC [71-3] ann@example.com@shop             #71  #ann@example.com #shop
          2026-03-01 10:00:00 UTC-6b2e85b2.2c08-                          #6b2e85b2.2c08 #'' #''
          1772359200.123 10.0.0.1(5050) 3/17 71 app@10.0.0.1              #71  #''  #''
          [71] [unknown]@[unknown]                                        #71  #''  #''
          """)
  void findsWhoWroteALine(String prefix, String session, String role, String database) {
    assertThat(LinePrefix.login(prefix)).isEqualTo(new LogEntry.Login(session, role, database));
  }

  @Test
  void joinsTheChunksOfSyslog() {
    String log =
        """
        Mar  1 10:00:00 db postgres[71]: [5-1] LOG:  duration: 2.0 ms  execute a: SELECT * -- all
        Mar  1 10:00:00 db postgres[72]: [9-1] LOG:  duration: 1.0 ms  statement: SELECT *
        Mar  1 10:00:00 db postgres[71]: [5-2] #011FROM t WHERE a = $1
        Mar  1 10:00:00 db cron[9]: another program
        Mar  1 10:00:00 db postgres[72]: [9-2]  FROM u
        Mar  1 10:00:00 db postgres[71]: [5-3] DETAIL:  parameters: $1 = '3'
        """;

    assertThat(Read.text(log).show("query", "example"))
        .containsExactly(
            "SELECT * FROM t WHERE a = $1 | SELECT * FROM t WHERE a = '3'", "SELECT * FROM u | ");
  }

  @Test
  void passesOverWhatOtherProgramsWriteAndStatementsThatAreTooLong() {
    Read read =
        Read.text(
            "\tSELECT the rest of an earlier entry\n"
                + "LOG:  00000: duration: 1.0 ms  statement: TABLE t\n"
                + "cp: cannot stat 'pg_wal/1'\n"
                + "LOG:  statement: SELECT '"
                + "x".repeat(3_000_000)
                + "'\n");

    assertThat(read.show("query")).containsExactly("TABLE t");
    assertThat(read.messages()).containsExactly("left out 1 statement of over 1000000 characters");
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    }
    return zipped.toByteArray();
  }

  static String json(String message, String detail) {
    return Json.object()
            .put("timestamp", TIME)
            .put("user", "app")
            .put("dbname", "shop")
            .put("session_id", "6b2e85b2.47")
            .put("error_severity", "LOG")
            .put("message", message)
            .put("detail", detail)
        + "\n";
  }

  private static String csv(String message, String detail) {
    return "%s,\"app\",\"shop\",71,\"[local]\",6b2e85b2.47,5,\"SELECT\",,0/6,0,LOG,00000,%s,%s,,,,,,,,\"psql\"\n"
        .formatted(TIME, Quoting.name(message), Quoting.name(detail));
  }

  private static String detail(String value) {
    return "parameters: $1 = " + Quoting.literal(value);
  }

  private static void assertCall(Read read, String value) {
    assertThat(read.show("calls", "total_ms", "role", "database", "query", "example"))
        .containsExactly(
            "1 | 2.5 | app | shop | SELECT * FROM t WHERE a = $1 | SELECT * FROM t WHERE a = "
                + Quoting.literal(value));
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.of(
            "'",
            "\"",
            "\\",
            "\n",
            "\t",
            ",",
            ";",
            " ",
            "--",
            "$1",
            ", $2 = ",
            "LOG:  ",
            "{",
            "]: [1-2] ",
            "\u00e9",
            "\u4e2d")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Provide
  Arbitrary<String> charsets() {
    return Arbitraries.of("UTF-8", "UTF-16LE", "UTF-16BE");
  }
}
