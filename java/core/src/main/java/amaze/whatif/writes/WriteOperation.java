package amaze.whatif.writes;

/**
 * A part of the work that an index adds to statements. Each has a price in time, and some in WAL.
 */
public enum WriteOperation {
  /** The planner looks at each index of a table that a statement reads. */
  PLANNED_INDEX(false),
  /** Each call of a write opens and locks each index of its table. */
  OPENED_INDEX(false),
  /** What the first entry of a call takes in addition, for each index. */
  FIRST_ENTRY(false),
  /** Evaluating a predicate or an expression for one row. */
  EXPRESSION(false),
  /** A word that goes through to_tsvector. */
  PARSED_WORD(false),

  BTREE_ENTRY(true),
  /** A byte of a B-tree's or GiST's entry, with its part of the later page splits. */
  ENTRY_BYTE(true),
  /**
   * A comparison of text, numeric or another type of varying length, in the search for an entry's
   * place. An ascending key needs no search.
   */
  VARLENA_COMPARISON(false),
  /** Each doubling of the pages that take new entries, past what the processor's cache holds. */
  UNCACHED_LEVEL(false),
  /** An entry for a new version of a row whose key is the same. It leads to index deletion. */
  UNCHANGED_KEY(true),
  /**
   * Such an entry in a B-tree with posting lists. Their leaves are packed, so they fill again and
   * again, and each deletion sorts several times as many rows.
   */
  UNCHANGED_REPEATED_KEY(true),

  /** An updated row's entry that goes among many equal keys, into the middle of a posting list. */
  POSTING_LIST_SPLIT(true),

  HASH_ENTRY(true),
  /** A row that goes to a GIN index's pending list, and each of its keys. */
  GIN_ROW(true),
  GIN_KEY(true),
  /** A distinct key of the pending list, when that is merged into the index. */
  GIN_MERGED_KEY(true),
  GIST_ENTRY(true),
  /** What an entry takes in addition where GiST keeps a signature, as for trigrams. */
  GIST_SIGNATURE(true),
  BRIN_ROW(true),

  /** What the table itself pays for an update that is not heap-only. */
  NON_HOT_UPDATE(true),
  /** The first change of a page after a checkpoint, by wal_compression. */
  PAGE_IMAGE(true),
  PGLZ_PAGE_IMAGE(true),
  LZ4_PAGE_IMAGE(true),
  /** Reading a page from the operating system's cache, and writing out a dirty one for it. */
  PAGE_READ(false);

  private final boolean writesWal;

  WriteOperation(boolean writesWal) {
    this.writesWal = writesWal;
  }

  public boolean writesWal() {
    return writesWal;
  }
}
