package amaze.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import amaze.catalog.Column;
import amaze.catalog.RowSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JoinCardinalitiesTest {
  private static final List<Column> COLUMNS = List.of(column("a"), column("b"));
  private static final String FILTER = "filter";

  /** Rows of two columns, of which 0 is NULL, with the equivalence class of each column. */
  private record Rows(int[][] values, BitSet passing, int... classes) {
    SampledRelation sampled(double weight, IntPredicate drawn) {
      int[] kept = IntStream.range(0, values.length).filter(drawn).toArray();
      Map<Column, int[]> hashes = new HashMap<>();
      NavigableMap<Integer, Column> keys = new TreeMap<>();
      for (int i = 0; i < classes.length; i++) {
        int place = i;
        hashes.put(
            COLUMNS.get(i),
            Arrays.stream(kept)
                .map(row -> values[row][place] * (0x9E3779B9 + 2 * classes[place]))
                .toArray());
        keys.put(classes[i], COLUMNS.get(i));
      }
      BitSet passes = new BitSet();
      IntStream.range(0, kept.length).filter(row -> passing.get(kept[row])).forEach(passes::set);
      float[] weights = new float[kept.length];
      Arrays.fill(weights, (float) weight);
      return new SampledRelation(
          new RowSample(weights, 0, hashes, Map.of(FILTER, passes)), List.of(FILTER), keys);
    }
  }

  /** Each relation joins an earlier one by one column or by both, so the join has no cycle. */
  @Property(seed = "1", tries = 300)
  void wholeTablesAreCountedExactlyInAnyOrder(@ForAll long seed) {
    Random random = new Random(seed);
    List<Rows> tables = new ArrayList<>(List.of(rows(random, 12, 3, 0, 1)));
    for (int i = random.nextInt(1, 5); i > 0; i--) {
      int[] earlier = tables.get(random.nextInt(tables.size())).classes();
      tables.add(
          random.nextInt(4) == 0
              ? rows(random, 12, 3, earlier)
              : rows(random, 12, 3, earlier[random.nextInt(2)], 10 + i));
    }
    List<SampledRelation> relations =
        new ArrayList<>(tables.stream().map(each -> each.sampled(1, any -> true)).toList());
    Collections.shuffle(relations, random);

    assertThat(new JoinCardinalities(true).rows(relations))
        .isEqualTo(Math.max(0.1, joined(tables, Map.of())));
  }

  @Test
  void samplesShowAJoinOnHeavyKeys() {
    Random random = new Random(1);
    List<Rows> tables = List.of(rows(random, 3000, 500, 0, 1), rows(random, 3000, 500, 0, 2));
    List<SampledRelation> samples =
        tables.stream().map(each -> each.sampled(4, any -> random.nextInt(4) == 0)).toList();
    double even = samples.get(0).weight() * samples.get(1).weight() / 500;

    assertThat(new JoinCardinalities(true).rows(samples))
        .isCloseTo(joined(tables, Map.of()), withinPercentage(30))
        .isGreaterThan(5 * even);
  }

  @Test
  void samplesThatDoNotMeetBoundAnEstimateUnlessTheValuesWereDrawn() {
    BitSet all = new BitSet();
    all.set(0, 1000);
    Function<Integer, SampledRelation> from =
        first ->
            new Rows(
                    IntStream.range(first, first + 1000)
                        .mapToObj(key -> new int[] {key})
                        .toArray(int[][]::new),
                    all,
                    0)
                .sampled(10, any -> true);
    List<SampledRelation> apart = List.of(from.apply(1), from.apply(5000));

    assertThat(new JoinCardinalities(true).rows(apart)).isEqualTo(100);
    assertThat(new JoinCardinalities(false).rows(apart)).isEqualTo(1e8 / 500);
  }

  /** Small values are far more common than large ones. */
  private static Rows rows(Random random, int count, int distinct, int... classes) {
    BitSet passing = new BitSet();
    int[][] values = new int[count][2];
    for (int row = 0; row < count; row++) {
      passing.set(row, random.nextInt(4) > 0);
      Arrays.setAll(
          values[row],
          any -> random.nextInt(10) == 0 ? 0 : (int) Math.pow(distinct + 1, random.nextDouble()));
    }
    return new Rows(values, passing, classes);
  }

  /** By nested loops. A NULL fails only where another relation has a column of its class. */
  private static double joined(List<Rows> tables, Map<Integer, Integer> bound) {
    if (tables.isEmpty()) {
      return 1;
    }
    Rows first = tables.get(0);
    double sum = 0;
    for (int row : first.passing().stream().toArray()) {
      Map<Integer, Integer> more = new HashMap<>(bound);
      boolean joins = true;
      for (int i = 0; i < first.classes().length; i++) {
        int value = first.values()[row][i];
        Integer earlier = more.put(first.classes()[i], value);
        joins &= earlier == null || (earlier == value && value != 0);
      }
      sum += joins ? joined(tables.subList(1, tables.size()), more) : 0;
    }
    return sum;
  }

  private static Column column(String name) {
    return new Column(name, name, "integer", 4, 4, 4, 500, 0, true, true, false);
  }
}
