package amaze.lab;

import amaze.bench.Digest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded choices. */
public final class SeededRandom {
  private SeededRandom() {}

  /** The same for the same seed and purpose, whatever was drawn before. */
  public static Random seeded(long seed, Object... purpose) {
    return new Random(Long.parseLong(Digest.of(seed, Digest.of(purpose)).substring(0, 15), 16));
  }

  public static <T> T of(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  public static <T> List<T> some(Collection<T> choices, int count, Random random) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(count, shuffled.size()));
  }
}
