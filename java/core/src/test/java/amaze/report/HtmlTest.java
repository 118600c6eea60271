package amaze.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class HtmlTest {
  @Property(seed = "1")
  void textStaysTextInAnElementOrAnAttribute(
      @ForAll String before,
      @ForAll @Chars({'<', '>', '&', '"', '\'', '{', '}', '$', '\\', '1'}) String markup) {
    String text = before.replaceAll("\\p{Cc}", "") + markup;
    String escaped = Html.of("{}", Html.of("{}", text)).toString();
    assertThat(escaped).matches("[ -~]*").doesNotContainPattern("[<>\"']|&(?!#\\d+;)");
    assertThat(
            Pattern.compile("&#(\\d+);")
                .matcher(escaped)
                .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1)))))
        .isEqualTo(text);
  }
}
