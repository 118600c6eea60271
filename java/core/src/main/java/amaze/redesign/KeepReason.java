package amaze.redesign;

import amaze.apply.Servers;
import org.jspecify.annotations.Nullable;

/** Why an index stays. */
enum KeepReason {
  REQUIRED(
      "it is unique, or a constraint, replication, CLUSTER, an extension or another object relies on it",
      null),
  DISTRIBUTED(
      "its table is distributed, and amaze cannot hide an index from the workers to try a drop",
      "amaze_unused() counts its scans on all shards."),
  HYPERTABLE("its table is a hypertable, whose dropped chunks take their scans along", null),
  NOT_READABLE("you may not read its table", null),
  INVALID(
      "it is invalid, but is still being built or partly in use",
      "amaze_unused() says what to do."),
  PARTITIONS_DIFFER(
      "its partitions have a tablespace or storage parameters of their own, which undo would not restore",
      null),
  HIDDEN("amaze hides it from some statements", null),
  SLOWER_WITHOUT("a statement was slower without it after an earlier redesign", null),
  REPLICA("a replica may use it", Servers.HINT),
  NOT_COUNTED("track_counts is off, so its scans are not known", null),
  TOO_YOUNG(
      "no known statement reads it, but its scans were counted for less than min_age, so a monthly or quarterly job may",
      "If the workload has all such jobs, lower the option min_age, as in '{\"min_age\": \"1 hour\"}'."),
  JUST_CREATED(
      "a redesign of the last 30 days has created it, which is too soon to call it unused", null),
  STALE_STATISTICS(
      "stale statistics mislead the planner on a statement that could read it",
      "Run ANALYZE, and ask again."),
  UNPLANNED("a statement on its table could not be planned", "amaze_explain() says why."),
  UNEXPLAINED(
      "it has scans that the known statements do not explain",
      "Add the missing statements to the workload. If they no longer run, reset the scan counters and pg_stat_statements together."),
  CANNOT_HIDE("the planner cannot be asked what its statements would do without it", null),
  UNKNOWN_READERS(
      "it is in use, and some statements are missing from pg_stat_statements or hidden from you",
      null),
  SMALL_TABLE("a statement may need it when its table has grown", null),
  FEW_ROWS(
      "a statement reads it, and more rows may come to meet its predicate, as in a queue", null),
  FOREIGN_KEY("it is the only support of a foreign key", null),
  SLOWER("a statement would be too slow without it", null),
  OTHER_JOINS(
      "a statement would get other joins without it, which may be slower than predicted", null),
  SORT(
      "a statement with a LIMIT would have to sort without it, which gets slow when more rows match",
      null),
  FILTER(
      "a statement would have to filter rows until it has its LIMIT, min() or max(), which is slow for a value whose rows are rare or old",
      null),
  EARNS("it saves more than its size and its writes cost", null),
  NO_PLAN("a statement could not be planned without it, or not within the time limit", null);

  private final String because;
  private final @Nullable String hint;

  KeepReason(String because, @Nullable String hint) {
    this.because = because;
    this.hint = hint;
  }

  String because() {
    return because;
  }

  @Nullable String hint() {
    return hint;
  }
}
