package amaze.index.unused;

import amaze.text.Phrases;
import java.util.Optional;

/**
 * An index that can go.
 *
 * @param coveredBy the index that stays and does its work
 */
public record DropCandidate(BuiltIndex index, Finding kind, Optional<BuiltIndex> coveredBy) {
  /** Why it can go. */
  public enum Finding {
    INVALID,
    DUPLICATE,
    REDUNDANT,
    UNUSED
  }

  /** The evidence, in sentences that a DBA can check. */
  public String reason(StatsAge counters) {
    String evidence =
        switch (kind) {
          case INVALID -> invalid();
          case DUPLICATE -> "It is a duplicate of " + comparison();
          case REDUNDANT -> "It is redundant: its keys are a prefix of " + comparison();
          case UNUSED -> unused(counters);
        };
    return index.isPartitioned()
        ? evidence
            + " The figures are sums over "
            + Phrases.count(index.leaves().size(), "partition", "partitions")
            + ". A partitioned index cannot be dropped concurrently, so the DROP blocks reads and writes."
        : evidence;
  }

  private String invalid() {
    return "It is invalid, as after a concurrent build that did not finish, so no plan can use it"
        + (index.leaves().stream().anyMatch(leaf -> leaf.row().isTrue("ready"))
            ? ", while writes still maintain it."
            : ".")
        + coveredBy
            .map(other -> " " + other.sql() + " is the same and valid.")
            .orElse(" If it is wanted, build it again.");
  }

  private String comparison() {
    BuiltIndex other = coveredBy.orElseThrow();
    return other.sql()
        + " ("
        + other.size()
        + ", "
        + Phrases.count(other.scans(), "scan", "scans")
        + "), which stays"
        + (index.scans() > 0
            ? " and can take over its " + Phrases.count(index.scans(), "scan.", "scans.")
            : ".");
  }

  private String unused(StatsAge counters) {
    return (index.scans() > 0
            ? "It is unused: no recorded statement's plan reads it, and its "
                + Phrases.count(index.scans(), "scan", "scans")
                + " on this server read one entry each, as the planner does to find a column's minimum or maximum."
            : neverScanned(counters))
        + (index.signature().hasExpression()
            ? " The planner may still use the statistics of its expression, which go with it."
            : "");
  }

  private String neverScanned(StatsAge counters) {
    return counters
        .ageIfYounger(index)
        .map(
            age ->
                "It is unused, but younger than the counters: no scan since it was built, at most "
                    + Phrases.duration(age)
                    + " ago.")
        .orElse(
            "It is unused: no scan on this server in the last "
                + Phrases.duration(counters.age())
                + ", or since it was built if that is later.");
  }
}
