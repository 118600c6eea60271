package amaze.report;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.catalog.Bytes;
import amaze.text.Json;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class JsonTemplateTest {
  @Property(seed = "1")
  void textStaysTextInAnElementOrAnAttribute(
      @ForAll String before,
      @ForAll @Chars({'<', '>', '&', '"', '\'', '{', '}', '$', '\\', '1'}) String markup) {
    String text = before.replaceAll("\\p{Cc}", "") + markup;
    String escaped = JsonTemplate.fill("{{text}}", Json.object().put("text", text));
    assertThat(escaped).matches("[ -~]*").doesNotContainPattern("[<>\"']|&(?!#\\d+;)");
    assertThat(
            Pattern.compile("&#(\\d+);")
                .matcher(escaped)
                .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1)))))
        .isEqualTo(text);
  }

  @Test
  void nullIsADashOrNoSectionAndNeverAnOuterValue() {
    String rows = "{\"size\": 1, \"rows\": [{\"size\": 2048}, {\"size\": null}, {}], \"none\": []}";

    assertThat(
            JsonTemplate.fill(
                "{{#rows}}{{size.as_size}}{{#size}}!{{/size}};{{/rows}}{{#none.exists}}?{{/none.exists}}",
                Json.parse(rows)))
        .isEqualTo(new Bytes(2048) + "!;&#8211;;&#8211;;");
  }
}
