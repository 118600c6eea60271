package amaze.autotune;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadFingerprintTest {
  private static final String USUAL = "'a': [1000, 900, 5], 'b': [100, 100, 5], 'c': [4, 0.1, 1]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'a': [3000, 5000, 5], 'b': [320, 90, 5], 'c': [12, 0.3, 1] | false",
        "'a': [1000, 9, 1], 'b': [100, 100, 5], 'c': [4, 0.1, 1] | false",
        "'a': [1000, 900, 5], 'b': [100, 100, 5], 'd': [1, 0.1, 1] | false",
        "'a': [1000, 900, 5], 'b': [200, 200, 5] | true",
        "'a': [1000, 900, 5] | true",
        "'a': [1000, 900, 5], 'b': [100, 100, 500] | true",
        "'a': [1000, 900, 5], 'b': [100, 100, 5], 'd': [1, 20, 1] | true"
      })
  void onlyAnotherMixOrMoreWorkIsNews(String statements, boolean changed) {
    assertThat(routine(statements).differsFrom(routine(USUAL), 0.001)).isEqualTo(changed);
  }

  @ParameterizedTest
  @CsvSource({"5, false", "50, true"})
  void smallStatementsAreNewsWhenTheyAreMany(int count, boolean changed) {
    String more =
        IntStream.range(0, count)
            .mapToObj(i -> ", 'n" + i + "': [1, 0.5, 1]")
            .collect(Collectors.joining());
    assertThat(routine(USUAL + more).differsFrom(routine(USUAL), 0.001)).isEqualTo(changed);
  }

  private static WorkloadFingerprint routine(String statements) {
    return new WorkloadFingerprint(
        (ObjectNode) Json.parse(("{'statements': {" + statements + "}}").replace('\'', '"')));
  }
}
