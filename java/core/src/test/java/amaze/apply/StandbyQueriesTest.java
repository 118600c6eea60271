package amaze.apply;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class StandbyQueriesTest {
  private static final long IDS = 1L << 32;

  @Property(seed = "1")
  void aLaterTransactionFollowsAlsoAcrossTheWraparound(
      @ForAll @LongRange(max = IDS - 1) long id, @ForAll @IntRange(min = 1) int distance) {
    long later = (id + distance) % IDS;
    assertThat(StandbyQueries.follows(later, id)).isTrue();
    assertThat(StandbyQueries.follows(id, later)).isFalse();
    assertThat(StandbyQueries.follows(id, id)).isFalse();
  }
}
