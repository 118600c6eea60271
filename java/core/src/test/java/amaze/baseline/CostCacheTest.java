package amaze.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.index.Index;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Example;

class CostCacheTest {
  @Example
  void plansAStatementOnceForEachSetOfTheIndexesThatHoldOneOfItsColumns() {
    World world = new World().query("ab", 1).plan(10, "a").query("c", 2);
    CostCache costs = new CostCache(world, world.queries());

    for (String set : List.of("a", "a d", "a c", "a db", "db a")) {
      List<Index> indexes = List.of(set.split(" ")).stream().map(World::index).toList();
      assertThat(costs.total(world.queries(), indexes)).isEqualTo(10 + 2 * World.SCAN);
    }
    assertThat(world.requests()).containsExactly("0 [a]", "1 [c]", "0 [a, db]");
  }

  @Example
  void withoutInteractionASetIsWorthTheMeanOfItsUsefulIndexes() {
    World world = new World().query("abc", 1).plan(100, "a").plan(500, "b").plan(1, "b", "c");
    CostCache costs = new CostCache(world, world.queries());
    costs.ignoreInteraction();

    assertThat(costs.total(world.queries(), Stream.of("a", "b", "c").map(World::index).toList()))
        .isEqualTo(300);
    assertThat(world.requests()).containsExactly("0 [a]", "0 [b]", "0 [c]");
  }
}
