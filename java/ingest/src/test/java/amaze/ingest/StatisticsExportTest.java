package amaze.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.sql.Quoting;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class StatisticsExportTest {
  private static final String QUERY = "SELECT \"\u00e9;\",\tb\nFROM t WHERE a IN ($1 /*, ... */)";

  @Property(seed = "1")
  void readsWhatAnySpreadsheetSaves(
      @ForAll("orders") List<String> columns,
      @ForAll("separators") String separator,
      @ForAll("countries") Locale country,
      @ForAll("charsets") String charset,
      @ForAll @IntRange(min = 1, max = 99_000_000) int number) {
    Map<String, String> row =
        Map.of(
            "query",
            QUERY,
            "Calls",
            String.format(country, "%,d", number),
            "total_time",
            String.format(country, "%,.2f", number / 4.0),
            "other",
            "");
    String csv =
        String.join(separator, columns)
            + "\r\n"
            + columns.stream().map(row::get).map(Quoting::name).collect(joining(separator));

    assertThat(Read.bytes(csv.getBytes(Charset.forName(charset)), "").statements())
        .singleElement()
        .satisfies(
            statement -> {
              assertThat(statement.path("query").asText()).isEqualTo(QUERY);
              assertThat(statement.path("calls").asInt()).isEqualTo(number);
              assertThat(statement.path("total_ms").asDouble()).isEqualTo(number / 4.0);
            });
  }

  @Test
  void addsUpTheRowsOfOneStatement() {
    Read read =
        Read.text(
            """
            Slowest statements

            dbid,toplevel,queryid,query,calls,mean_exec_time,rows,shared_blks_hit,shared_blks_read
            5,t,-7,SELECT a IN ($1),10,2,10,1,1
            5,t,-8,"SELECT a IN ($1, $2)",30,1,60,5,5
            5,f,1.2E+18,TABLE t,1,1,,,
            5,t,9,BEGIN,100,1,0,0,0
            5,t,,<insufficient privilege>,1,1,1,1,1
            5,t,3,<b>TABLE t</b>,1,1,1,1,1
            (6 rows)
            """);

    assertThat(read.show("query", "calls", "total_ms", "rows", "blocks", "queryid", "toplevel"))
        .containsExactly(
            "SELECT a IN ($1, $2) | 40 | 50.0 | 70.0 | 12.0 | -8 | true",
            "TABLE t | 1 | 1.0 |  |  |  | false");
    assertThat(read.show("database")).containsOnly("OID 5");
    assertThat(read.messages())
        .containsExactly(
            "left out 1 row of the export with no SQL in the column query",
            "left out 1 statement whose text the export does not show");
  }

  @Test
  void theQueryIsEnough() {
    assertThat(Read.text("query\nSELECT a, b FROM t\n").show("query", "calls", "total_ms"))
        .containsExactly("SELECT a, b FROM t | 1 | ");
  }

  @Test
  void theOtherValuesTellWhatAnAmbiguousOneMeans() {
    String csv = "query\ttotal_exec_time\nTABLE a\t1,234\nTABLE b\t";

    assertThat(Read.text(csv + "0,5").show("total_ms")).containsExactly("1.234", "0.5");
    assertThat(Read.text(csv + "0.5").show("total_ms")).containsExactly("1234.0", "0.5");
    assertThatThrownBy(() -> Read.text(csv + "5"))
        .hasMessageContaining("in line 2, total_exec_time is \"1,234\"");
  }

  @Test
  void refusesARowThatItWouldMisread() {
    assertThatThrownBy(() -> Read.text("calls,query\n1,SELECT a, b FROM t\n"))
        .hasMessageContaining("line 2 has more fields than the header");
    assertThatThrownBy(() -> Read.text("calls,query\n1,\"" + "x".repeat(17_000_000)))
        .hasMessageContaining("over 16000000 characters");
  }

  @Provide
  Arbitrary<List<String>> orders() {
    return Arbitraries.shuffle("query", "Calls", "total_time", "other");
  }

  @Provide
  Arbitrary<String> separators() {
    return Arbitraries.of(",", ";", "\t");
  }

  @Provide
  Arbitrary<Locale> countries() {
    return Arbitraries.of(Locale.US, Locale.GERMANY, Locale.FRANCE, Locale.forLanguageTag("de-CH"));
  }

  @Provide
  Arbitrary<String> charsets() {
    return Arbitraries.of("UTF-8", "UTF-16", "UTF-16LE");
  }
}
