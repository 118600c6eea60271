package amaze.workload;

import java.util.Optional;
import java.util.Set;

/**
 * Where the values of a planned statement come from.
 *
 * @param calls how many real calls or sets of drawn values are known of the whole statement
 * @param varying those of its values that other calls lack. They must not enter an index's
 *     definition
 * @param blocks those that a call with these very values has touched
 * @param generic whether it stands for calls that run with a generic plan
 */
public record Evidence(
    Source source, int calls, Set<String> varying, Optional<Double> blocks, boolean generic) {
  /** The best evidence first. */
  public enum Source {
    /** The statement has no parameters. */
    TEXT,
    SAMPLER,
    LOG,
    QUALSTATS,
    ACTIVITY,
    STATISTICS
  }

  static Evidence from(Source source) {
    return new Evidence(source, 1, Set.of(), Optional.empty(), false);
  }

  public boolean isOfRealCalls() {
    return source != Source.TEXT && source != Source.STATISTICS;
  }

  /** For a statement that is no longer the one that ran. */
  Evidence withoutBlocks() {
    return new Evidence(source, calls, varying, Optional.empty(), generic);
  }

  @Override
  public String toString() {
    return "values from " + source;
  }
}
