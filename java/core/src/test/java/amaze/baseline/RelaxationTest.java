package amaze.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RelaxationTest {
  @Property(seed = "1", tries = 50)
  void keepsTheIdealSetWhereItFits(@ForAll long seed) {
    List<String> ideal =
        World.random(seed).run(0, 0, 2).ideals().stream().map(World::name).toList();

    assertThat(World.random(seed).advice(new Relaxation(), 10_000)).isEqualTo(ideal);
  }

  @Example
  void shortensAnIndex() {
    World world = new World().query("ab", 1).plan(9, "ab").plan(20, "a");

    assertThat(world.advice(new Relaxation(), 10)).containsExactly("a");
  }

  @Example
  void splitsTwoThatShareAColumn() {
    World world = new World().query("ab", 1).plan(9, "ab").plan(20, "a", "b");
    world.query("ac", 1).plan(9, "ac").plan(20, "a", "c");

    assertThat(world.advice(new Relaxation(), 30)).containsExactly("a", "b", "c");
  }

  @Example
  void mergesTwoIntoOne() {
    World world = new World().query("a", 1).plan(9, "a").query("ab", 1).plan(9, "b").plan(20, "ab");

    assertThat(world.advice(new Relaxation(), 100, 1)).containsExactly("ab");
  }
}
