package amaze.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.index.Index;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** What holds for every heuristic. The planner's calls stand in for the clock. */
class HeuristicTest {
  @Provide
  Arbitrary<Heuristic> all() {
    return Arbitraries.of(Heuristic.ALL);
  }

  @Property(seed = "1", tries = 600)
  void keepsEveryLimitWheneverItIsStopped(
      @ForAll("all") Heuristic heuristic,
      @ForAll long seed,
      @ForAll @IntRange(max = 120) int budget,
      @ForAll @IntRange(max = 5) int most,
      @ForAll @IntRange(min = 1, max = 3) int width,
      @ForAll @IntRange(max = 150) int calls,
      @ForAll @IntRange(max = 10) int spare) {
    World world = World.random(seed).built("e");
    Set<Index> advice =
        world
            .run(budget, most, width)
            .run(
                heuristic,
                () -> world.requests().size() >= calls,
                () -> world.requests().size() >= calls + spare)
            .indexes();

    assertThat(advice.stream().mapToLong(world::bytes).sum()).isLessThanOrEqualTo(budget);
    assertThat(advice)
        .hasSizeLessThanOrEqualTo(most)
        .noneMatch(world::exists)
        .allMatch(index -> index.keys().size() <= width);
    assertThat(world.requests()).hasSizeLessThanOrEqualTo(calls + spare);
  }

  @Property(seed = "2", tries = 100)
  void givesTheSameAdviceForTheSameInput(
      @ForAll("all") Heuristic heuristic,
      @ForAll long seed,
      @ForAll @IntRange(max = 120) int budget) {
    assertThat(World.random(seed).advice(heuristic, budget))
        .isEqualTo(World.random(seed).advice(heuristic, budget));
  }

  @Property(seed = "3")
  void weighsAStatementByItsCalls(@ForAll("all") Heuristic heuristic) {
    World world = new World().query("a", 1).plan(100, "a").query("b", 10).plan(800, "b");

    assertThat(world.advice(heuristic, 10)).containsExactly("b");
    assertThat(world.advice(heuristic, 100, 1)).containsExactly("b");
  }

  @Property(seed = "4")
  void goesOnWithoutAStatementThatCannotBePlanned(@ForAll("all") Heuristic heuristic) {
    World world = new World().query("ac", 1).plan(1, "a").query("b", 1).plan(1, "b").failing(0);

    assertThat(world.advice(heuristic, 100)).containsExactly("b");
    assertThat(world.requests()).filteredOn(request -> request.startsWith("0")).hasSize(1);
  }

  @Property(seed = "5")
  void answersFromThePlansItHasSeenWhenNoTimeIsLeft(@ForAll("all") Heuristic heuristic) {
    World world = new World().query("a", 1).plan(100, "a").query("b", 1).plan(500, "b");
    world.query("c", 1).plan(900, "c");
    HeuristicRun.Outcome outcome =
        world.run(10, 9, 2).run(heuristic, () -> world.requests().size() >= 2, () -> true);

    assertThat(outcome.cutShort()).isTrue();
    assertThat(outcome.indexes()).containsExactly(World.index("a"));
  }
}
