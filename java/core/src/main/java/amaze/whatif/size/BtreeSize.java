package amaze.whatif.size;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.index.Index;
import amaze.index.Key;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The size of one B-tree, with deduplication, from a sample of its table. */
final class BtreeSize {
  /** Room for error: with the whole table read, and with a part of it. */
  private static final double LAYOUT_MARGIN = 1.015;

  private static final double SAMPLING_MARGIN = 1.05;

  /** The sampled rows that have one key. */
  private static final class Group {
    private int rows;
    private int blocks;
    private int lastBlock = -1;
    private int tupleBytes;
  }

  private BtreeSize() {}

  static IndexSize of(Index index, Sample sample, BtreeLayout layout) {
    Collection<Group> groups = groups(index, sample);
    double[] seen = new double[4];
    groups.stream().filter(group -> group.blocks < 4).forEach(group -> seen[group.blocks]++);
    KeySpread spread = KeySpread.fit(sample.fraction(), seen[1], seen[2], seen[3]);

    double leafBytes = 0;
    double tupleBytes = 0;
    double rows = 0;
    for (Group group : groups) {
      double run = (double) group.rows / group.blocks;
      double lone = group.blocks == 1 ? spread.loneShare() : 0;
      leafBytes +=
          group.rows
              * (lone * layout.bytesPerRow(group.tupleBytes, run)
                  + (1 - lone)
                      * layout.bytesPerRow(group.tupleBytes, run * spread.blocks(group.blocks)));
      tupleBytes += (double) group.rows * group.tupleBytes;
      rows += group.rows;
    }
    Bytes size =
        total(index, layout, leafBytes / sample.fraction(), tupleBytes / Math.max(1, rows));
    return new IndexSize(
        size, size.times(sample.fraction() >= 1 ? LAYOUT_MARGIN : SAMPLING_MARGIN));
  }

  /** Without a sample: as if every row had its own entry, which errs on the large side. */
  static IndexSize ofStatistics(Index index, BtreeLayout layout) {
    int data = 0;
    for (Key key : parts(index)) {
      data = append(data, key, key.column().map(Column::width).orElse(32));
    }
    int tuple = BtreeLayout.tupleBytes(data, false);
    Bytes size =
        total(index, layout, index.table().storage().rows() * layout.bytesPerRow(tuple, 1), tuple);
    return new IndexSize(size, size.times(SAMPLING_MARGIN));
  }

  private static Bytes total(Index index, BtreeLayout layout, double leafBytes, double tupleBytes) {
    int partitions = Math.max(1, index.table().storage().partitions());
    return layout.size(leafBytes / partitions, tupleBytes).times(partitions);
  }

  /** Rows come block by block, so a group has met a new block when the number changes. */
  private static Collection<Group> groups(Index index, Sample sample) {
    List<Key> parts = parts(index);
    List<Sample.Values> columns = parts.stream().map(key -> sample.values(key.sql())).toList();
    boolean deduplicates =
        index.included().isEmpty() && index.columns().stream().allMatch(Column::deduplicable);
    IntPredicate indexed = sample.rowsOf(index);
    Map<Long, Group> groups = new HashMap<>();
    for (int row = 0; row < sample.rows(); row++) {
      if (!indexed.test(row)) {
        continue;
      }
      long hash = sample.partition(row);
      int data = 0;
      boolean hasNull = false;
      for (int i = 0; i < parts.size(); i++) {
        int width = columns.get(i).widths()[row];
        hash = (hash + columns.get(i).hashes()[row]) * 0x9E3779B97F4A7C15L;
        hasNull |= width == 0;
        data = width == 0 ? data : append(data, parts.get(i), width);
      }
      Group group = groups.computeIfAbsent(deduplicates ? hash : row, any -> new Group());
      group.rows++;
      group.blocks += group.lastBlock == sample.block(row) ? 0 : 1;
      group.lastBlock = sample.block(row);
      group.tupleBytes = BtreeLayout.tupleBytes(data, hasNull);
    }
    return groups.values();
  }

  /** A short value of varying length has a one-byte header and needs no padding. */
  private static int append(int offset, Key key, int width) {
    boolean packed = key.column().map(Column::length).orElse(-1) < 0 && width < 128;
    return BtreeLayout.align(offset, packed ? 1 : key.column().map(Column::alignment).orElse(4))
        + width;
  }

  private static List<Key> parts(Index index) {
    return Stream.concat(index.keys().stream(), index.included().stream().map(Key::of)).toList();
  }
}
