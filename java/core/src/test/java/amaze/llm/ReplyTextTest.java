package amaze.llm;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReplyTextTest {
  @Property(seed = "1")
  void findsTheObjectAmongAnyChatter(@ForAll String thought, @ForAll String value) {
    ObjectNode answer = Json.object().put("index", value);

    assertThat(
            ReplyText.object("<think>" + thought + "</think> Here:\n```json\n" + answer + "\n```"))
        .contains(answer);
  }
}
