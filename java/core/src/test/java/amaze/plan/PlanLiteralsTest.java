package amaze.plan;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class PlanLiteralsTest {
  private static JsonNode scan(String index, String clause, String condition) {
    JsonNode node =
        Json.object().put("Index Name", index).put("Total Cost", 8.25).put(clause, condition);
    return Json.array().add(Json.object().set("Plan", node));
  }

  @Property(seed = "1", tries = 500)
  void aPlanComesBackWholeAndItsStoredFormIsTheSameForAllValues(
      @ForAll("text") String text, @ForAll long number) {
    String literal = "'" + text.replace("'", "''") + "'";

    assertThat(erased(literal, Long.toUnsignedString(number))).isEqualTo(erased("'x'", "1"));
  }

  @Provide
  Arbitrary<String> text() {
    return Arbitraries.strings().withChars("ab '\"\\$1-/*\n{}é").ofMaxLength(12);
  }

  @Test
  void refusesAPlanWithALiteralThatItCouldNotRestore() {
    PlanLiterals literals = new PlanLiterals(scan("own", "Filter", "(name ~~ 'ann%'::text)"));

    assertThat(literals.erase(scan("i", "Index Cond", "(name >= 'ann'::text)").toString()))
        .isEmpty();
    assertThat(literals.erase(scan("i", "Index Cond", "(flag = true)").toString())).isEmpty();
    assertThat(literals.erase(scan("it's 7", "Filter", "(hashed SubPlan 2)").toString()))
        .isPresent();
  }

  private static String erased(String text, String number) {
    PlanLiterals literals =
        new PlanLiterals(
            scan("own", "Filter", "((t.a = " + text + ") AND (t.b > " + number + "))"));
    JsonNode other =
        scan("<amaze 0>", "Index Cond", "((b > " + number + ") AND (a = " + text + "))");
    String erased = literals.erase(other.toString()).orElseThrow();
    assertThat(Json.parse(literals.restore(erased))).isEqualTo(Json.parse(other.toString()));
    return erased;
  }
}
