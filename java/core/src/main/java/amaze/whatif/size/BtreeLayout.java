package amaze.whatif.size;

import amaze.catalog.Bytes;

/** How CREATE INDEX lays out a B-tree, after nbtsort.c and nbtdedup.c of PostgreSQL. */
record BtreeLayout(int blockSize, int fillFactor) {
  static final int DEFAULT_FILL_FACTOR = 90;

  private static final int PAGE_OVERHEAD = 40;
  private static final int LINE_POINTER = 4;
  private static final int HEAP_POINTER = 6;
  private static final double INNER_FILL = 0.7;

  /** A key with its header, which has room for a bitmap where some part is NULL. */
  static int tupleBytes(int dataBytes, boolean hasNull) {
    return align((hasNull ? 16 : 8) + dataBytes, 8);
  }

  /** The alignment is a power of two. */
  static int align(int offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  /**
   * What each row takes of the leaves, with its part of their free space, where this many rows have
   * the same key and share its tuples.
   */
  double bytesPerRow(int tupleBytes, double rowsPerKey) {
    long fewer = (long) rowsPerKey;
    double weight = rowsPerKey - (double) fewer;
    return ((1 - weight) * keyPages(tupleBytes, fewer) + weight * keyPages(tupleBytes, fewer + 1))
        * blockSize
        / rowsPerKey;
  }

  /** The whole of one index: its leaves, the levels above them, and its metapage. */
  Bytes size(double leafBytes, double meanTupleBytes) {
    double item = meanTupleBytes + LINE_POINTER;
    double level = Math.ceil(leafBytes / blockSize);
    double pages = 1 + level;
    while (level > 1) {
      level = Math.ceil(level / Math.max(2, (blockSize - PAGE_OVERHEAD) * INNER_FILL / (item + 8)));
      pages += level;
    }
    return new Bytes(Math.round(pages) * blockSize);
  }

  /**
   * A build caps each list of heap pointers at a tenth of a page. A page of such lists holds a
   * whole number of them. Among items of other lengths, half an item is lost on average.
   */
  private double keyPages(int tupleBytes, long rows) {
    int room = blockSize / 10 / 8 * 8 - 8 - tupleBytes;
    long perList = Math.max(1, room / HEAP_POINTER);
    long fullLists = rows / perList;
    long rest = rows % perList;
    double fullPerPage = itemsPerPage(tupleBytes, perList);
    double mixed = rest == 0 ? 0 : Math.min(1, fullPerPage / (double) Math.max(1, fullLists));
    return (double) fullLists
            / Math.max(1, (1 - mixed) * Math.floor(fullPerPage) + mixed * (fullPerPage - 0.5))
        + (rest == 0 ? 0 : 1 / Math.max(1, Math.floor(itemsPerPage(tupleBytes, rest))));
  }

  /**
   * A leaf ends when the next item does not fit, or when its free space is below what the
   * fillfactor reserves. Its last item then moves to the next leaf, and leaves its key behind.
   */
  private double itemsPerPage(int tupleBytes, long rows) {
    int list = rows == 1 ? 0 : align(HEAP_POINTER * (int) rows, 8);
    double item = (double) LINE_POINTER + tupleBytes + list;
    double space = (double) blockSize - PAGE_OVERHEAD - 2 * LINE_POINTER;
    double reserved = blockSize * (100 - fillFactor) / 100.0;
    return Math.min(space - item - LINE_POINTER, space + list - reserved) / item;
  }
}
