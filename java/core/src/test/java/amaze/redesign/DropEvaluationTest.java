package amaze.redesign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.sql.Quoting;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class DropEvaluationTest {
  @Property(seed = "1")
  void readsEachNameOfADrop(
      @ForAll @Size(min = 1, max = 3)
          List<@StringLength(min = 1, max = 6) @Chars({'a', 'B', '"', ',', '.', ' ', ';'}) String>
              names,
      @ForAll boolean qualified,
      @ForAll boolean everyWord) {
    List<String> quoted =
        names.stream().map(name -> (qualified ? "s." : "") + Quoting.name(name)).toList();
    String list = String.join(", ", quoted);

    assertThat(
            DropEvaluation.names(
                everyWord
                    ? "drop index concurrently if exists " + list + " restrict"
                    : "DROP INDEX " + list))
        .isEqualTo(quoted);
  }

  @Test
  void refusesWhatIsNoListOfNames() {
    for (String rest : List.of("", "a b", "a,", "'a'", "a (b)")) {
      assertThatThrownBy(() -> DropEvaluation.names("DROP INDEX " + rest), rest)
          .hasMessageContaining("not one DROP INDEX");
    }
  }
}
