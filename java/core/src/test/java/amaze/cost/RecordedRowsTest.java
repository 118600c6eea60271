package amaze.cost;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordedRowsTest {
  @ParameterizedTest
  @CsvSource({"30,20", "2,2", "50000,50000"})
  void rowsThatAreFarFromThePlannedOnesAreBelieved(double found, double counted) {
    Plan plan = Plans.plan(Plans.lookup("x", "y"));
    QueryProfile query =
        Plans.profile(plan, true)
            .with(
                new Observation(
                    Optional.empty(), false, Optional.of(found), Double.POSITIVE_INFINITY));
    CardinalitySource rows =
        new CardinalitySource(List.of(new RecordedRows(), new ScanRows()), List.of());

    assertThat(rows.count(plan, query).rows()).isEqualTo(new RowCounts(counted, counted));
  }
}
