package amaze.whatif.size;

import amaze.catalog.Bytes;

/** How CREATE INDEX lays out a B-tree, after nbtsort.c and nbtdedup.c of PostgreSQL. */
record BtreeLayout(int blockSize) {
  private static final int PAGE_OVERHEAD = 40;
  private static final int LINE_POINTER = 4;
  private static final int HEAP_POINTER = 6;
  private static final double LEAF_FILL = 0.9;
  private static final double INNER_FILL = 0.7;

  /** A key with its header, which has room for a bitmap where some part is NULL. */
  static int tupleBytes(int dataBytes, boolean hasNull) {
    return align((hasNull ? 16 : 8) + dataBytes, 8);
  }

  /** The alignment is a power of two. */
  static int align(int offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  /** What each row takes, where this many rows have the same key and share its tuples. */
  double bytesPerRow(int tupleBytes, double rowsPerKey) {
    long fewer = (long) rowsPerKey;
    double weight = rowsPerKey - (double) fewer;
    return ((1 - weight) * keyBytes(tupleBytes, fewer) + weight * keyBytes(tupleBytes, fewer + 1))
        / rowsPerKey;
  }

  /** The whole of one index: its leaves, the levels above them, and its metapage. */
  Bytes size(double leafBytes, double meanTupleBytes) {
    double item = meanTupleBytes + LINE_POINTER;
    double level =
        Math.ceil(leafBytes / Math.max(item, blockSize * LEAF_FILL - PAGE_OVERHEAD - item / 2));
    double pages = 1 + level;
    while (level > 1) {
      level = Math.ceil(level / Math.max(2, (blockSize - PAGE_OVERHEAD) * INNER_FILL / (item + 8)));
      pages += level;
    }
    return new Bytes(Math.round(pages) * blockSize);
  }

  /** A build caps each list of heap pointers at a tenth of a page. */
  private double keyBytes(int tupleBytes, long rows) {
    int room = blockSize / 10 / 8 * 8 - 8 - tupleBytes;
    long perList = Math.max(1, room / HEAP_POINTER);
    long fullLists = rows / perList;
    return (double)
        (fullLists * listBytes(tupleBytes, perList) + listBytes(tupleBytes, rows % perList));
  }

  private static long listBytes(int tupleBytes, long rows) {
    if (rows == 0) {
      return 0;
    }
    return (long) LINE_POINTER
        + (rows == 1 ? tupleBytes : align(tupleBytes + HEAP_POINTER * (int) rows, 8));
  }
}
