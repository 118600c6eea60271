package amaze;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * Sound input with a few edits, which gets further into a parser than random text does. The
 * properties that take it are in classes named *FuzzTest, which "make fuzz" runs for far longer.
 */
public final class Mutants {
  private Mutants() {}

  public static Arbitrary<String> of(String... sound) {
    return Combinators.combine(Arbitraries.of(sound), Arbitraries.longs(), RandomSql.any())
        .as((text, seed, noise) -> edited(text, List.of(sound), noise, new Random(seed)));
  }

  /** Anything but amaze's own error is a finding. */
  public static void readOrRefuse(Runnable reading) {
    try {
      reading.run();
    } catch (AmazeException refusal) {
      assertThat(refusal.sqlState()).isNotEqualTo(SqlState.INTERNAL);
    }
  }

  private static String edited(String text, List<String> others, String noise, Random random) {
    List<String> pieces = pieces(text);
    for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
      int from = random.nextInt(pieces.size() + 1);
      List<String> place = pieces.subList(from, Math.min(pieces.size(), from + random.nextInt(4)));
      List<String> source =
          pieces(random.nextInt(3) == 0 ? noise : others.get(random.nextInt(others.size())));
      place.clear();
      place.addAll(
          source.stream().skip(random.nextInt(source.size())).limit(random.nextInt(5)).toList());
    }
    return String.join("", pieces);
  }

  private static List<String> pieces(String text) {
    return new ArrayList<>(List.of(text.split("(?<=\\W)|(?=[^\\w ])")));
  }
}
