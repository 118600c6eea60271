package amaze.whatif.size;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.index.Index;
import amaze.index.Key;
import amaze.whatif.size.KeyGroups.Shape;
import java.util.List;
import java.util.Map;

/** The size of one B-tree, with deduplication, from a sample of its table. */
final class BtreeSize {
  /** Room for error: with the whole table read, and with a part of it. */
  private static final double LAYOUT_MARGIN = 1.03;

  private static final double SAMPLING_MARGIN = 1.05;

  /** Stands in for the width of an expression that could not be sampled. */
  private static final int UNKNOWN_WIDTH = 32;

  /** How one key or included column is stored. */
  private record Part(Key key, boolean varies, int alignment, int meanWidth) {
    static Part of(Key key) {
      return key.column()
          .map(column -> new Part(key, column.length() < 0, column.alignment(), column.width()))
          .orElseGet(() -> new Part(key, true, 4, UNKNOWN_WIDTH));
    }

    /** A short value of varying length has a one-byte header and needs no padding. */
    int append(int offset, int width) {
      return (varies && width < 128 ? offset : BtreeLayout.align(offset, alignment)) + width;
    }
  }

  private BtreeSize() {}

  static IndexSize of(Index index, TableSample sample, BtreeLayout layout) {
    if (sample.rows() == 0 && sample.fraction() < 1) {
      return unseen(index, sample, layout);
    }
    Map<Shape, Integer> shapes = groups(index, sample).shapes();
    double[] seen = new double[5];
    shapes.forEach((shape, count) -> seen[Math.min(4, shape.blocks())] += count);
    KeyBlockEstimator spread = KeyBlockEstimator.fit(sample.fraction(), seen[1], seen[2], seen[3]);

    Bytes expected = size(index, shapes, spread.likely(), layout);
    Bytes withMargin = expected.times(sample.fraction() >= 1 ? LAYOUT_MARGIN : SAMPLING_MARGIN);
    Bytes ifLone = size(index, shapes, spread, layout);
    return new IndexSize(
        expected, (ifLone.exceeds(withMargin) ? ifLone : withMargin).times(1 + 2 * sample.error()));
  }

  /** Where no sampled block has a match, up to three blocks in as many as were read may be full. */
  private static IndexSize unseen(Index index, TableSample sample, BtreeLayout layout) {
    Bytes empty = total(index, layout, 0, 0);
    double blocks = sample.fraction() * (double) index.table().storage().pages();
    return new IndexSize(
        empty, empty.plus(ofStatistics(index, layout).expected().times(Math.min(1, 3 / blocks))));
  }

  private static Bytes size(
      Index index, Map<Shape, Integer> shapes, KeyBlockEstimator spread, BtreeLayout layout) {
    double leafBytes = 0;
    double tupleBytes = 0;
    double allRows = 0;
    for (Map.Entry<Shape, Integer> entry : shapes.entrySet()) {
      Shape shape = entry.getKey();
      double rows = (double) shape.rows() * entry.getValue();
      double run = (double) shape.rows() / shape.blocks();
      double lone = shape.blocks() == 1 ? spread.loneShare() : 0;
      leafBytes += rows * lone * layout.bytesPerRow(shape.tupleBytes(), run);
      leafBytes +=
          rows
              * (1 - lone)
              * layout.bytesPerRow(shape.tupleBytes(), run * spread.blocks(shape.blocks()));
      tupleBytes += rows * shape.tupleBytes();
      allRows += rows;
    }
    return total(index, layout, leafBytes / spread.sampled(), tupleBytes / Math.max(1, allRows));
  }

  /** Without a sample: as if every row had its own entry, which errs on the large side. */
  static IndexSize ofStatistics(Index index, BtreeLayout layout) {
    int data = 0;
    for (Part part : parts(index)) {
      data = part.append(data, part.meanWidth());
    }
    int tuple = BtreeLayout.tupleBytes(data, false);
    Bytes size =
        total(index, layout, index.table().storage().rows() * layout.bytesPerRow(tuple, 1), tuple);
    return new IndexSize(size, size.times(SAMPLING_MARGIN));
  }

  /**
   * Before any sample: as if its columns were independent, and each expression were short.
   *
   * @param share of the table's rows, those that it holds
   */
  static Bytes guess(Index index, double share, BtreeLayout layout) {
    double rows = Math.max(1, share * index.table().storage().rows());
    int data = 0;
    double keys = 1;
    for (Part part : parts(index)) {
      data = part.append(data, part.key().column().isPresent() ? part.meanWidth() : Long.BYTES);
      keys *=
          part.key().column().map(Column::distinct).filter(distinct -> distinct > 0).orElse(rows);
    }
    int tuple = BtreeLayout.tupleBytes(data, false);
    double rowsPerKey = index.deduplicates() ? Math.max(1, rows / keys) : 1;
    return total(index, layout, rows * layout.bytesPerRow(tuple, rowsPerKey), tuple);
  }

  private static Bytes total(Index index, BtreeLayout layout, double leafBytes, double tupleBytes) {
    int partitions = Math.max(1, index.table().storage().partitions());
    return layout.size(leafBytes / partitions, tupleBytes).times(partitions);
  }

  /** Column by column, since the sample is stored that way. */
  private static KeyGroups groups(Index index, TableSample sample) {
    boolean deduplicates = index.deduplicates();
    int count = sample.rows();
    long[] keys = new long[count];
    int[] data = new int[count];
    boolean[] hasNull = new boolean[count];
    for (Part part : parts(index)) {
      int[] hashes = deduplicates ? sample.hashes(part.key()) : new int[count];
      int[] widths = sample.widths(part.key());
      for (int row = 0; row < count; row++) {
        keys[row] = KeyGroups.extend(keys[row], hashes[row]);
        hasNull[row] |= widths[row] == 0;
        data[row] = widths[row] == 0 ? data[row] : part.append(data[row], widths[row]);
      }
    }
    KeyGroups groups = new KeyGroups(count);
    for (int row = 0; row < count; row++) {
      int bytes = BtreeLayout.tupleBytes(data[row], hasNull[row]);
      if (deduplicates) {
        groups.add(KeyGroups.extend(keys[row], sample.partition(row)), sample.block(row), bytes);
      } else {
        groups.addAlone(bytes);
      }
    }
    return groups;
  }

  private static List<Part> parts(Index index) {
    return index.stored().map(Part::of).toList();
  }
}
