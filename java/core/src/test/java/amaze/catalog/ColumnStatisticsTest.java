package amaze.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.catalog.ColumnStatistics.Frequency;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnStatisticsTest {
  @Test
  void aTypicalValueIsNotTheOneThatMostRowsHave() {
    ColumnStatistics status =
        new ColumnStatistics(
            0,
            3,
            0,
            List.of(
                new Frequency("done", 0.9),
                new Frequency("open", 0.09),
                new Frequency("held", 0.01)),
            List.of(),
            false);

    assertThat(status.valuesNear(status.typicalShare())).startsWith("open");
    assertThat(status.valuesNear(0.001)).containsExactly("held", "open", "done");
  }

  @Test
  void quantilesComeFromTheCommonValuesWhereThereIsNoHistogram() {
    ColumnStatistics sizes =
        new ColumnStatistics(
            0,
            3,
            0,
            List.of(new Frequency("10", 0.5), new Frequency("9", 0.3), new Frequency("100", 0.2)),
            List.of(),
            true);

    assertThat(Stream.of(0.0, 0.5, 1.0).map(fraction -> sizes.quantile(fraction).orElseThrow()))
        .containsExactly("9", "10", "100");
  }
}
