package amaze.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.index.Index;
import java.util.Set;
import net.jqwik.api.Example;

class BudgetTrimmerTest {
  @Example
  void keepsOneOfTwoIndexesThatStandInForEachOther() {
    World world =
        new World().query("ab", 1).plan(9, "a").plan(10, "b").query("c", 1).plan(800, "c");
    world.query("d", 1).plan(900, "d");
    RemainingBudget remaining = world.run(20, 9, 2).remaining();
    Set<Index> all = world.run(20, 9, 2).singles();

    assertThat(
            new BudgetTrimmer(world.queries(), new CostCache(world, world.queries()), remaining)
                .of(all))
        .extracting(World::name)
        .containsExactly("a", "c");
  }
}
