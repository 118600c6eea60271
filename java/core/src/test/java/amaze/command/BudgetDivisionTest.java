package amaze.command;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.catalog.Bytes;
import amaze.pipeline.Demand;
import amaze.pipeline.Demand.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BudgetDivisionTest {
  @Test
  void aSmallIndexDoesNotKeepOutALargeOneThatSavesFarMore() {
    List<Demand> demands = List.of(demand(0, new Use(1, 1, 2)), demand(0, new Use(100, 1, 100)));

    assertThat(BudgetDivision.of(demands, 100, 9)).extracting(Use::bytes).containsExactly(0L, 100L);
  }

  @Test
  void fixedBytesComeFirstEvenPastTheBudget() {
    List<Demand> demands = List.of(demand(120), demand(0, new Use(1, 1, 100)));

    assertThat(BudgetDivision.of(demands, 100, 9)).extracting(Use::bytes).containsExactly(120L, 0L);
  }

  @Test
  void itKeepsTheLimitsAndSavesAtLeastHalfOfTheBest() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<Demand> demands = new ArrayList<>();
      while (demands.size() < 4) {
        Use first = new Use(1 + random.nextInt(50), 1, random.nextInt(100));
        demands.add(
            demand(
                0,
                first,
                new Use(
                    first.bytes() + 1 + random.nextInt(50),
                    2,
                    first.saving() + random.nextInt(100))));
      }
      int budget = random.nextInt(300);

      assertThat(BudgetDivision.of(demands, budget, 3).stream().mapToInt(Use::indexes).sum())
          .isLessThanOrEqualTo(3);
      List<Use> parts = BudgetDivision.of(demands, budget, Integer.MAX_VALUE);
      assertThat(parts.stream().mapToLong(Use::bytes).sum()).isLessThanOrEqualTo(budget);
      assertThat(parts.stream().mapToDouble(Use::saving).sum())
          .isGreaterThanOrEqualTo(best(demands, budget) / 2);
    }
  }

  private static double best(List<Demand> demands, long room) {
    if (demands.isEmpty()) {
      return 0;
    }
    List<Demand> rest = demands.subList(1, demands.size());
    return demands.get(0).choices().get(0).stream()
        .filter(use -> use.bytes() <= room)
        .mapToDouble(use -> use.saving() + best(rest, room - use.bytes()))
        .reduce(best(rest, room), Math::max);
  }

  private static Demand demand(long fixed, Use... uses) {
    return new Demand(new Bytes(fixed), List.of(List.of(uses)));
  }
}
