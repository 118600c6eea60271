package amaze.redesign;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;

class ReplacementsTest {
  private static final Table TABLE = Tables.ofIntegers("a", "b", "c", "d", "e");

  @Property(seed = "1")
  void aMergedIndexCoversTheFirstAndHoldsEachColumnOnce(
      @ForAll @Size(min = 1, max = 3) @UniqueElements List<@IntRange(max = 4) Integer> one,
      @ForAll @Size(min = 1, max = 3) @UniqueElements List<@IntRange(max = 4) Integer> other) {
    Index first = on(one);
    Index second = on(other);
    Optional<Index> merged = Replacements.merged(first, second);

    assertThat(merged.isPresent())
        .isEqualTo(
            !Collections.disjoint(one, other) && !one.containsAll(other) && !second.covers(first));
    merged.ifPresent(
        index -> {
          assertThat(index.covers(first)).isTrue();
          assertThat(index.columns()).containsAll(second.columns()).doesNotHaveDuplicates();
        });
  }

  @Property(seed = "1")
  void anIndexCoversEachOfItsNarrowerForms(
      @ForAll @Size(min = 1, max = 5) @UniqueElements List<@IntRange(max = 4) Integer> columns) {
    assertThat(Replacements.narrowed(on(columns)))
        .hasSize(columns.size() - 1)
        .allMatch(on(columns)::covers);
  }

  private static Index on(List<Integer> columns) {
    return Index.on(TABLE, columns.stream().map(TABLE.columns()::get).toArray(Column[]::new));
  }
}
