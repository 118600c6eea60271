package amaze.trial;

import amaze.sql.StatementLabel;
import amaze.workload.ReplayedCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A known statement, as a trial needs it. An index is hidden by query identifier, so all roles and
 * given queries that share one are one statement.
 *
 * @param queryId none where the server computes none
 * @param fingerprint the hash by which the planner hook knows it with any values and after a
 *     restore. None if it cannot be timed
 * @param keys its entries in the history of pg_stat_statements. A given query has none
 * @param milliseconds those of one call today: recorded, or else predicted
 * @param replayed none if it cannot be planned
 * @param drawn calls with other values, which can show only that an index harms
 * @param withRows the texts of the sampled calls that returned rows
 * @param obstacle why it cannot be timed, if that is known beforehand
 * @param tables their OIDs
 * @param expected the build_id of each index that was predicted to serve it
 * @param shares of each run's workload time, by run_id
 */
public record TrialStatement(
    String text,
    Optional<Long> queryId,
    Optional<Long> fingerprint,
    Set<String> keys,
    boolean writes,
    double calls,
    double milliseconds,
    List<ReplayedCall> replayed,
    List<ReplayedCall> drawn,
    Set<String> withRows,
    Optional<String> obstacle,
    Set<Long> tables,
    Set<Long> expected,
    Map<Long, Double> shares) {
  @Override
  public String toString() {
    return StatementLabel.named(text);
  }
}
