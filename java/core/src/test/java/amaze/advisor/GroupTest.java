package amaze.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.whatif.Effect;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class GroupTest {
  @Property(seed = "1")
  void eachGroupGainsAndNoStartOfOneDoes(
      @ForAll List<@IntRange(min = -20, max = 30) Integer> savings) {
    List<Ranking> ranked =
        savings.stream().map(saving -> new Ranking(null, new Effect(List.of(), -saving))).toList();

    List<List<Ranking>> groups = Group.split(ranked);

    assertThat(groups.stream().flatMap(List::stream)).containsExactlyElementsOf(ranked);
    for (int i = 0; i < groups.size(); i++) {
      List<Ranking> group = groups.get(i);
      if (i < groups.size() - 1) {
        assertThat(saving(group)).isPositive();
      }
      for (int end = 1; end < group.size(); end++) {
        assertThat(saving(group.subList(0, end))).isLessThanOrEqualTo(0);
      }
    }
  }

  private static double saving(List<Ranking> members) {
    return new Group(members, List.of()).saving();
  }
}
