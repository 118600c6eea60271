package amaze.whatif.size;

/**
 * Estimates in how many of a table's blocks a key occurs, from how many sampled blocks hold it.
 *
 * <p>Counting blocks instead of rows is what keeps equal values that lie together from looking
 * common (Chaudhuri, Das and Srivastava, SIGMOD 2004). A key that was seen often needs no model.
 * The rest are taken for a mix of two kinds: keys in one block, and keys in {@code spread} blocks.
 * The binomial ratios between the counts of keys seen once, twice and three times give both.
 *
 * @param loneShare of the keys seen in one block, the share that is in no other
 */
record KeyBlockEstimator(double sampled, double spread, double loneShare) {
  static KeyBlockEstimator fit(double sampled, double once, double twice, double thrice) {
    if (sampled >= 1 || twice == 0) {
      return new KeyBlockEstimator(sampled, 1, 1);
    }
    double odds = (1 - sampled) / sampled;
    double ifAllAlike = 1 + 2 * odds * twice / Math.max(1, once);
    // Less one standard deviation, so that chance alone does not suggest a mix.
    double ifMixed = 2 + 3 * odds * Math.max(0, thrice - Math.sqrt(thrice)) / twice;
    double spread = Math.max(ifAllAlike, ifMixed);
    return new KeyBlockEstimator(sampled, spread, 1 - (ifAllAlike - 1) / (spread - 1));
  }

  /**
   * Keys that all repeat, but not equally often, give the same counts as a few lone keys among
   * alike ones, and a smaller index. So a small share of lone keys is believed only by half.
   */
  KeyBlockEstimator likely() {
    return new KeyBlockEstimator(sampled, spread, loneShare * Math.min(1, 0.5 + loneShare));
  }

  /** For a key that was seen in this many blocks, and is not a lone one. */
  double blocks(int seen) {
    double unbiased = 1 + (seen - 1) / sampled;
    return seen > 3 || sampled >= 1 ? unbiased : Math.max(seen, spread);
  }
}
