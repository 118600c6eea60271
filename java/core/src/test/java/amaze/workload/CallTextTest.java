package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Tokens;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CallTextTest {
  @Test
  void unknownValuesStayParametersThatCountFromOne() {
    assertThat(CallText.of(call("PREPARE p AS SELECT FROM t WHERE a = $1 AND b = $2", "7")))
        .contains("SELECT FROM t WHERE a = CAST('7' AS text) AND b = $1");
  }

  @Test
  void aVariableGivesWayToItsValueWhateverStandsBeforeIt() {
    ObjectNode call = call("SELECT '\ud83d\ude00' FROM t WHERE a = r.\"Id\" AND b = other", "7");
    call.putArray("variables")
        .add(Json.object().put("number", 1).put("offset", 28))
        .add(Json.object().put("number", 2).put("offset", 43));

    assertThat(CallText.of(call).orElseThrow())
        .endsWith("WHERE a = CAST('7' AS text) AND b = other");
  }

  @Test
  void aGenericPlanDoesNotSeeTheValue() {
    assertThat(CallText.of(call("SELECT FROM t WHERE a = $1", "7").put("generic", true)))
        .contains("SELECT FROM t WHERE a = CAST((SELECT CAST('7' AS text)) AS text)");
  }

  @Property
  void aValueStaysOneLiteral(@ForAll String value) {
    Tokens sql = Tokens.of(CallText.of(call("SELECT FROM t WHERE a = $1", value)).orElseThrow());

    assertThat(sql.size()).isEqualTo(12);
    assertThat(sql.get(8).value()).isEqualTo(value);
  }

  private static ObjectNode call(String text, String value) {
    ObjectNode call = Json.object().put("text", text);
    call.putArray("values").addObject().put("number", 1).put("type", "text").put("text", value);
    return call;
  }
}
