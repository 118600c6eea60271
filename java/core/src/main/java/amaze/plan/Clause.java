package amaze.plan;

import java.util.List;

/** The fields of a plan node that hold SQL expressions. */
public enum Clause {
  FILTER("Filter"),
  INDEX_COND("Index Cond"),
  RECHECK_COND("Recheck Cond"),
  HASH_COND("Hash Cond"),
  MERGE_COND("Merge Cond"),
  JOIN_FILTER("Join Filter"),
  TID_COND("TID Cond"),
  ONE_TIME_FILTER("One-Time Filter"),
  SORT_KEY("Sort Key"),
  GROUP_KEY("Group Key"),
  CACHE_KEY("Cache Key"),
  FUNCTION_CALL("Function Call"),
  OUTPUT("Output");

  /** Those that are evaluated for each row. */
  public static final List<Clause> CONDITIONS =
      List.of(FILTER, INDEX_COND, RECHECK_COND, HASH_COND, MERGE_COND, JOIN_FILTER, TID_COND);

  private final String label;

  Clause(String label) {
    this.label = label;
  }

  /** As EXPLAIN prints it. */
  public String label() {
    return label;
  }
}
