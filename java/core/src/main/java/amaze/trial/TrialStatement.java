package amaze.trial;

/**
 * A known statement, as a trial needs it.
 *
 * @param text without values
 * @param queryId as the application's calls have it, where the server computes one
 * @param recorded whether it is from pg_stat_statements, as opposed to a run's given query
 * @param milliseconds those of one call today: recorded, or else predicted
 * @param replayed none if it cannot be planned
 * @param obstacle why it cannot be timed, if that is known beforehand
 * @param tables their OIDs
 * @param expected the build_id of each index that was predicted to serve it
 * @param shares of each run's workload time, by run_id
 */
public record TrialStatement(
    String text,
    String role,
    Optional<Long> queryId,
    boolean recorded,
    boolean writes,
    double calls,
    double milliseconds,
    List<ReplayedCall> replayed,
    Optional<String> obstacle,
    Set<Long> tables,
    Set<Long> expected,
    Map<Long, Double> shares) {
  /** The journal is for monitoring, so it names a statement as pg_stat_statements does. */
  @Override
  public String toString() {
    return queryId.map(id -> "the statement with queryid " + id).orElse("a statement");
  }
}
