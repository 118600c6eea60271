package amaze.baseline;

import static amaze.baseline.World.index;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.index.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class EpisodeTest {
  @Property(seed = "1", tries = 300)
  void noWayOfPlayingPassesALimit(
      @ForAll long seed,
      @ForAll @IntRange(max = 120) int budget,
      @ForAll @IntRange(max = 5) int most) {
    World world = World.random(seed).built("e");
    Episode episode = Episode.start(world.run(budget, most, 2));
    List<Index> moves =
        new ArrayList<>(
            episode.admitted(
                Stream.of("a b c d e ab ac ba cd de ea abc".split(" "))
                    .map(World::index)
                    .toList()));
    Collections.shuffle(moves, new Random(seed));
    for (Index move : moves) {
      episode = episode.allows(move) ? episode.approximatelyWith(move) : episode;
    }

    Set<Index> chosen = episode.chosen();
    assertThat(episode.size())
        .isEqualTo(chosen.stream().mapToLong(world::bytes).sum())
        .isLessThanOrEqualTo(budget);
    assertThat(chosen)
        .hasSizeLessThanOrEqualTo(most)
        .doesNotContain(index("e"), index("abc"))
        .noneMatch(one -> chosen.stream().anyMatch(one::overlaps));
    for (int place = 0; place < episode.queries().size(); place++) {
      assertThat(chosen).containsAll(episode.used(place));
    }
  }

  @Example
  void aWiderIndexReplacesItsPrefixAndPaysOnlyTheDifference() {
    World world = new World().query("ab", 2).plan(500, "a").plan(100, "ab");
    Episode narrow = Episode.start(world.run(20, 1, 2)).with(index("a"));

    assertThat(Stream.of("a", "b", "ab", "ba").filter(name -> narrow.allows(index(name))))
        .containsExactly("ab");
    Episode wide = narrow.with(index("ab"));
    assertThat(wide.chosen()).containsExactly(index("ab"));
    assertThat(List.of(narrow.saving(), wide.saving(), wide.cost()))
        .containsExactly(0.5, 0.9, 200.0);
  }

  @Example
  void aHastyMoveOffersOnlyTheNewIndexAndThoseInUse() {
    World world = new World().query("abc", 1).plan(500, "a").plan(1, "b", "c").query("d", 1);
    Episode hasty = Episode.start(world.run(100, 9, 2));
    for (String name : List.of("a", "b", "c")) {
      hasty = hasty.approximatelyWith(index(name));
    }

    assertThat(world.requests()).containsExactly("0 [a]", "0 [a, b]", "0 [a, c]");
    assertThat(hasty.cost(0)).isEqualTo(500);
    assertThat(hasty.with(index("d")).cost(0)).isEqualTo(1);
  }
}
