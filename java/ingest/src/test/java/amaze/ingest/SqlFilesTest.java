package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SqlFilesTest {
  @Property(seed = "1")
  void everyUnicodeReadsAlike(
      @ForAll("texts") String rest, @ForAll("charsets") String charset, @ForAll boolean marked) {
    String text = "SELECT " + rest;

    assertThat(
            SqlFiles.decode(((marked ? "\uFEFF" : "") + text).getBytes(Charset.forName(charset))))
        .isEqualTo(text);
  }

  @Test
  void whatIsNoUnicodeIsWindowsText() {
    assertThat(SqlFiles.decode("SELECT '\u00e9\u20ac'".getBytes(Charset.forName("windows-1252"))))
        .isEqualTo("SELECT '\u00e9\u20ac'");
  }

  @Test
  void whatACopyBringsAlongIsDroppedOutsideQuotes() {
    assertThat(SqlFiles.decode("\u001b[1;34mSELECT\u001b[0m\u00a0'a\u00a0b'".getBytes(UTF_8)))
        .isEqualTo("SELECT 'a\u00a0b'");
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings().withChars("a ;\r\n\u00e9\u4e2d").ofMaxLength(20);
  }

  @Provide
  Arbitrary<String> charsets() {
    return Arbitraries.of("UTF-8", "UTF-16LE", "UTF-16BE");
  }
}
