package amaze.lab.trap;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.drift.perturb.Constraint;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PerturbationValidatorTest {
  private static final String SQL =
      "SELECT a FROM t, u WHERE a = x AND b = 1 AND c < date '2020-01-01' + 30";

  @Test
  void passesWhatAConstraintAllows() {
    assertThat(fault("date '2020-01-01' + 30", "'2021-01-01'", Constraint.VALUE_ONLY, 1)).isEmpty();
    assertThat(fault("b = 1", "t.c = 2", Constraint.COLUMN_CONSISTENT, 2)).isEmpty();
    assertThat(fault("b = 1", "(b = 1 OR t.d > 2)", Constraint.SHARED_TABLE, 4)).isEmpty();
  }

  @Test
  void findsEachKindOfFault() {
    assertThat(fault("b = 1", "c = 2", Constraint.COLUMN_CONSISTENT, 1)).contains("it has 2 edits");
    assertThat(fault("b = 1", "c = 1", Constraint.VALUE_ONLY, 5)).contains("a fixed token differs");
    assertThat(fault("b = 1", "b > 1", Constraint.COLUMN_CONSISTENT, 5))
        .contains("a fixed token differs");
    assertThat(fault("b = 1", "d = 1", Constraint.COLUMN_CONSISTENT, 5)).contains("d is new");
    assertThat(fault("a = x", "b = x", Constraint.SHARED_TABLE, 5)).contains("its joins differ");
    assertThat(fault("x AND", "x OR", Constraint.SHARED_TABLE, 5)).contains("its joins differ");
  }

  private static Optional<String> fault(
      String from, String to, Constraint constraint, int epsilon) {
    return PerturbationValidator.fault(
        SQL, SQL.replace(from, to), constraint, epsilon, Set.of("a", "b", "c", "d", "x"));
  }
}
