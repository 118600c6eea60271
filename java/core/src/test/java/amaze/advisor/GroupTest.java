package amaze.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.whatif.ConfigurationDelta;
import java.util.List;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class GroupTest {
  @Property(seed = "1")
  void eachGroupGainsAndNoStartOfOneDoes(
      @ForAll List<@IntRange(min = -20, max = 30) Integer> savings) {
    List<RankedIndex> ranked = ranked(savings);

    List<List<RankedIndex>> groups = Group.split(ranked);

    assertThat(groups.stream().flatMap(List::stream)).containsExactlyElementsOf(ranked);
    for (int i = 0; i < groups.size(); i++) {
      List<RankedIndex> group = groups.get(i);
      if (i < groups.size() - 1) {
        assertThat(saving(group)).isPositive();
      }
      for (int end = 1; end < group.size(); end++) {
        assertThat(saving(group.subList(0, end))).isLessThanOrEqualTo(0);
      }
    }
  }

  @Property(seed = "1")
  void aWholeConfigurationThatGainsHasNoGroupThatLoses(
      @ForAll List<@IntRange(min = -20, max = 30) Integer> savings) {
    List<RankedIndex> ranked = ranked(savings);
    Assume.that(saving(ranked) >= 0);

    List<List<RankedIndex>> groups = Group.splitWhole(ranked);

    assertThat(groups.stream().flatMap(List::stream)).containsExactlyElementsOf(ranked);
    assertThat(groups).allMatch(group -> saving(group) >= 0);
  }

  private static List<RankedIndex> ranked(List<Integer> savings) {
    return savings.stream()
        .map(saving -> new RankedIndex(null, new ConfigurationDelta(List.of(), -saving)))
        .toList();
  }

  private static double saving(List<RankedIndex> members) {
    return new Group(members, List.of()).saving();
  }
}
