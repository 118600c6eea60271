package amaze.regression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdaptationTest {
  private static final Indicator SHIPPED = ModelFile.shipped();

  @Test
  void learnsThatWideSearchesAreSlowHereAndNarrowOnesAreNot() {
    List<Outcome> here = outcomes(rows -> rows > 1000 ? 3 : 0.01);

    Adaptation adaptation = Adaptation.of(SHIPPED, SHIPPED, List.of(), here);

    assertThat(adaptation.after()).isLessThan(adaptation.before());
    Indicator model = adaptation.better().orElseThrow();
    assertThat(slower(SHIPPED, 5000)).isLessThan(0.3);
    assertThat(slower(model, 5000)).isGreaterThan(0.5);
    assertThat(slower(model, 5)).isLessThan(0.1);
    assertThat(
            ModelFile.write(
                Adaptation.of(SHIPPED, SHIPPED, List.of(), here).better().orElseThrow()))
        .isEqualTo(ModelFile.write(model));
  }

  @Test
  void keepsAModelInUseThatIsAsGood() {
    List<Outcome> here = outcomes(rows -> rows > 1000 ? 3 : 0.01);
    Indicator inUse = Adaptation.of(SHIPPED, SHIPPED, List.of(), here).better().orElseThrow();

    assertThat(Adaptation.of(SHIPPED, inUse, List.of(), here).better()).isEmpty();
  }

  private static List<Outcome> outcomes(java.util.function.IntToDoubleFunction ratio) {
    return IntStream.range(0, 40)
        .map(i -> i % 2 == 0 ? 2 + i : 2000 + 200 * i)
        .mapToObj(rows -> Sketches.outcome(rows, ratio.applyAsDouble(rows)))
        .toList();
  }

  private static double slower(Indicator model, int rows) {
    Outcome outcome = Sketches.outcome(rows, 0);
    return model.against(outcome.before()).odds(outcome.after(), outcome.promised()).slower();
  }
}
