package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
  private static final String LOG = "[71] LOG:  duration: 1.0 ms  statement: TABLE logged\n";

  @Test
  void aFolderGivesItsWorkloadAndEachLogOnce(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("a.sql"), "TABLE written");
    Files.writeString(folder.resolve("today.log"), LOG);
    Files.writeString(
        folder.resolve("today.json"),
        LogFormatsTest.json("duration: 1.0 ms  statement: TABLE logged", ""));
    Files.writeString(folder.resolve("top"), "query,calls,total_time\nTABLE exported,4,8\n");
    Files.writeString(folder.resolve("searches.csv"), "query,user\nselect wines,ann\n");
    Files.writeString(folder.resolve("notes.md"), "# Slow\nWe saw:\n" + LOG);
    Files.write(folder.resolve("broken.gz"), new byte[] {0x1f, (byte) 0x8b, 0});

    Read read = Read.paths(folder);

    assertThat(read.scripts()).containsExactly("TABLE written");
    assertThat(read.show("query", "calls"))
        .containsExactly("TABLE exported | 4", "TABLE logged | 1");
    assertThat(read.messages().get(0)).startsWith("skipped broken.gz, notes.md, searches.csv");
  }

  @Test
  void theContentTellsTheKind() {
    String quoting = "/*\n" + LOG + LOG + LOG + "*/ SELECT\ncalls, query, rows\nFROM t";

    assertThat(Read.text(quoting).scripts()).containsExactly(quoting);
    assertThat(Read.bytes(LOG.getBytes(UTF_8), ".sql").show("query"))
        .containsExactly("TABLE logged");
    assertThat(Read.bytes("TABLE t".getBytes(UTF_8), ".log").scripts()).containsExactly("TABLE t");
    assertThat(Read.bytes("SELEC 1".getBytes(UTF_8), ".sql").scripts()).containsExactly("SELEC 1");
  }

  @Test
  void aLogFromWindowsKeepsItsLetters() {
    byte[] log = LOG.replace("logged", "caf\u00e9").getBytes(Charset.forName("windows-1252"));

    assertThat(Read.bytes(log, "").show("query")).containsExactly("TABLE caf\u00e9");
  }

  @Test
  void aStrayByteDoesNotChangeTheOtherLetters() {
    byte[] log = (LOG.replace("logged", "caf\u00e9_cr\u00e8me") + "[72] LOG:  ?\n").getBytes(UTF_8);
    log[log.length - 2] = (byte) 0xe9;

    assertThat(Read.bytes(log, "").show("query")).containsExactly("TABLE caf\u00e9_cr\u00e8me");
  }

  @Test
  void aLogWhoseHeadIsAsciiIsUtf8() {
    assertThat(Read.text(LOG.repeat(6_000) + LOG.replace("logged", "caf\u00e9")).show("query"))
        .containsExactly("TABLE logged", "TABLE caf\u00e9");
  }

  @Test
  void aLineFromAWebPageIsReadAndAValueKeepsItsNoBreakSpace() {
    String value = "SELECT 'LOG:\u00a0a'";
    String log = LOG.replace("TABLE logged", value) + LOG.replace(' ', '\u00a0');

    assertThat(Read.text(log).show("query", "example"))
        .containsExactly("SELECT $1 | " + value, "TABLE logged | ");
  }

  @Test
  void refusesWhatIsNoWorkload() throws IOException {
    byte[] zipped = LogFormatsTest.gzip(LOG.repeat(100_000).getBytes(UTF_8));

    assertRefused("Dear all,\nit is slow.".getBytes(UTF_8), "it is not SQL, a server log or");
    assertRefused("10,5,t,-7,TABLE t,3\n".getBytes(UTF_8), "it is not SQL, a server log or");
    assertRefused(new byte[] {'P', 'K', 3, 4, 0, 0}, "it is not text");
    assertRefused("LOG:  checkpoint starting: time\n".getBytes(UTF_8), "holds a query");
    assertRefused(Arrays.copyOf(zipped, 2000), "damaged or cut short");
    assertRefused(LogFormatsTest.gzip(new byte[33 << 20]), "larger than 32 MB");
  }

  private static void assertRefused(byte[] bytes, String why) {
    assertThatExceptionOfType(AmazeException.class)
        .isThrownBy(() -> Read.bytes(bytes, ""))
        .withMessageContaining(why)
        .satisfies(failure -> assertThat(failure.hint()).isPresent());
  }
}
