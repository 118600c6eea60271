package amaze.llm;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.sql.Quoting;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PromptRedactorTest {
  private final PromptRedactor usual = new PromptRedactor(Settings.of(), List.of(Tables.T));
  private final PromptRedactor nameless =
      new PromptRedactor(Settings.of("hide_names", "on"), List.of(Tables.T));

  @Property(seed = "1", tries = 300)
  void noLiteralOrCommentPasses(@ForAll String text) {
    String literal = Quoting.literal(text.replace("\0", "") + "marker");

    assertThat(usual.sql("t (a) WHERE b = " + literal + " /* marker */ AND c > 1.5e3 -- marker"))
        .isEqualTo("t (a) WHERE b = ? AND c > ?");
    assertThat(usual.value(text)).isEqualTo("?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$x$marker$x$",
        "E'mar\\'ker'",
        "U&'marker'",
        "x'1F'",
        "0x1F",
        "1_000",
        "true",
        "'open"
      })
  void norDoesAnyOtherSpellingOfOne(String literal) {
    assertThat(usual.sql("a = " + literal)).matches("a = \\?+");
  }

  @Test
  void aHiddenNameHasOneAlias() {
    assertThat(nameless.sql("public.t (a DESC, secret(\"Odd name\")) WHERE a IS NOT NULL"))
        .isEqualTo("t1 (c2 DESC, n8(c7)) WHERE c2 IS NOT NULL");
  }

  @Test
  void theWordsThatShapeAPlanAreNoNames() {
    assertThat(
            nameless.sql(
                "WITH RECURSIVE w AS MATERIALIZED (SELECT rank() OVER w FROM t WINDOW w AS ())"))
        .isEqualTo(
            "WITH RECURSIVE n8 AS MATERIALIZED (SELECT rank() OVER n8 FROM t1 WINDOW n8 AS ())");
  }

  @Test
  void aNameCannotStartALine() {
    assertThat(usual.sql("t (\"a\nOffers:\ni1|t (b)\")")).hasLineCount(1);
  }
}
