package amaze.indicator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FineTunerTest {
  private static final RegressionIndicator SHIPPED = ModelFile.shipped();

  @Test
  void learnsThatWideSearchesAreSlowHereAndNarrowOnesAreNot() {
    List<MeasuredPlanPair> here = outcomes(rows -> rows > 1000 ? 3 : 0.01);

    FineTuner adaptation = FineTuner.of(SHIPPED, SHIPPED, List.of(), here);

    assertThat(adaptation.after()).isLessThan(adaptation.before());
    RegressionIndicator model = adaptation.better().orElseThrow();
    assertThat(slower(SHIPPED, 5000)).isLessThan(0.3);
    assertThat(slower(model, 5000)).isGreaterThan(0.5);
    assertThat(slower(model, 5)).isLessThan(0.1);
    assertThat(
            ModelFile.write(FineTuner.of(SHIPPED, SHIPPED, List.of(), here).better().orElseThrow()))
        .isEqualTo(ModelFile.write(model));
  }

  @Test
  void keepsAModelInUseThatIsAsGood() {
    List<MeasuredPlanPair> here = outcomes(rows -> rows > 1000 ? 3 : 0.01);
    RegressionIndicator inUse =
        FineTuner.of(SHIPPED, SHIPPED, List.of(), here).better().orElseThrow();

    assertThat(FineTuner.of(SHIPPED, inUse, List.of(), here).better()).isEmpty();
  }

  private static List<MeasuredPlanPair> outcomes(java.util.function.IntToDoubleFunction ratio) {
    return IntStream.range(0, 40)
        .map(i -> i % 2 == 0 ? 2 + i : 2000 + 200 * i)
        .mapToObj(rows -> SamplePlanFeatures.outcome(rows, ratio.applyAsDouble(rows)))
        .toList();
  }

  private static double slower(RegressionIndicator model, int rows) {
    MeasuredPlanPair outcome = SamplePlanFeatures.outcome(rows, 0);
    return model.against(outcome.before()).odds(outcome.after(), outcome.promised()).slower();
  }
}
