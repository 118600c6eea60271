package amaze.cost;

/**
 * A step of execution that has a price. Those named COST are counted in units of the planner's
 * cost, for work that only the planner knows of.
 */
public enum Operation {
  /** Starting and ending one call of a statement. */
  CALL,
  WRITTEN_ROW,
  SEQUENTIAL_PAGE,
  SEQUENTIAL_ROW,
  FILTER_COST,
  EXPENSIVE_FILTER_COST,
  INDEX_DESCENT,
  /** Each doubling of a B-tree past what stays in the processor's cache, in one descent. */
  UNCACHED_INDEX_LEVEL,
  INDEX_ENTRY,
  HEAP_FETCH,
  /** A heap row in a bitmap scan, which reads each page once. */
  BITMAP_ROW,
  /** A heap row that lies far from the one before, in an index scan and in a bitmap scan. */
  RANDOM_FETCH,
  BITMAP_RANDOM_FETCH,
  /**
   * All of an index scan's cost, which stands for reads from disk and for entries that it skips.
   */
  INDEX_SCAN_COST,

  NESTED_LOOP_PAIR,
  MEMOIZE_LOOKUP,
  HASHED_ROW,
  HASH_PROBE,
  /** A probe of a hash table that does not fit the processor's cache. */
  CACHE_MISS,
  MERGED_ROW,
  JOINED_ROW,
  SORT_COMPARISON,
  AGGREGATED_ROW,
  AGGREGATE_COST,
  GROUP_LOOKUP,
  /** A row that passes through any other node. */
  PASSED_ROW,
  OTHER_COST
}
