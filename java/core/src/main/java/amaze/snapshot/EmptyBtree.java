package amaze.snapshot;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The file of a valid B-tree that has a given height and no entries. The planner charges for each
 * level, and descends to a leaf when it looks for a column's least or greatest value.
 *
 * <pre>
 * block 0: metapage -> block 1: root -> ... -> block height + 1: empty leaf
 * </pre>
 *
 * <p>The layout is that of nbtree.h and bufpage.h, and the checksum that of checksum_impl.h.
 * Neither has changed since PostgreSQL 12, and pg_upgrade depends on that.
 */
final class EmptyBtree {
  private static final int MAGIC = 0x053162;
  private static final int HEADER = 24;
  private static final int SPECIAL = 16;
  private static final int DOWNLINK = 8;
  private static final int LEAF = 1;
  private static final int ROOT = 2;
  private static final int PIVOT_TUPLE = 0x2000;
  private static final int FNV_PRIME = 16_777_619;

  private static final int[] CHECKSUM_OFFSETS = {
    0x5B1F36E9, 0xB8525960, 0x02AB50AA, 0x1DE66D2A, 0x79FF467A, 0x9BB9F8A3, 0x217E7CD2, 0x83E13D2C,
    0xF8D4474F, 0xE39EB970, 0x42C6AE16, 0x993216FA, 0x7B093B5D, 0x98DAFF3C, 0xF718902A, 0x0B1C9CDB,
    0xE58F764B, 0x187636BC, 0x5D7B3BB1, 0xE73DE7DE, 0x92BEC979, 0xCCA6C0B2, 0x304A0979, 0x85AA43D4,
    0x783125BB, 0x6CA8EAA2, 0xE407EAC6, 0x4B5CFC3E, 0x9FBF8C76, 0x15CA20BE, 0xF2CA9FD3, 0x959BD756
  };

  private EmptyBtree() {}

  /** The levels above the leaves of a B-tree whose entries take so many bytes each. */
  static int height(long blocks, double entryBytes, int blockSize) {
    // A build leaves 30% of an inner page free.
    double fanOut = Math.max(2, 0.7 * (blockSize - HEADER - SPECIAL) / entryBytes);
    return blocks < 4
        ? 0
        : (int) Math.max(1, Math.ceil(Math.log((double) blocks - 2) / Math.log(fanOut)));
  }

  /** From the metapage of the index as the server has built it. */
  static byte[] file(byte[] metapage, int height) {
    int size = metapage.length;
    ByteOrder order =
        ByteBuffer.wrap(metapage).getInt(HEADER) == MAGIC
            ? ByteOrder.BIG_ENDIAN
            : ByteOrder.LITTLE_ENDIAN;
    ByteBuffer file = ByteBuffer.allocate(size * (height + 2)).order(order).put(0, metapage);
    file.putInt(HEADER + 8, 1)
        .putInt(HEADER + 12, height)
        .putInt(HEADER + 16, 1)
        .putInt(HEADER + 20, height);
    for (int block = 1; block <= height + 1; block++) {
      ByteBuffer page = file.slice(block * size, size).order(order);
      int level = height + 1 - block;
      int special = size - SPECIAL;
      int upper = level == 0 ? special : special - DOWNLINK;
      page.putShort(12, (short) (level == 0 ? HEADER : HEADER + 4)).putShort(14, (short) upper);
      page.putShort(16, (short) special).putShort(18, file.getShort(18));
      page.putInt(special + 8, level);
      page.putShort(special + 12, (short) ((level == 0 ? LEAF : 0) | (block == 1 ? ROOT : 0)));
      if (level > 0) {
        // The line pointer's bit fields: offset, state and length.
        page.putInt(
            HEADER,
            order.equals(ByteOrder.BIG_ENDIAN)
                ? upper << 17 | 1 << 15 | DOWNLINK
                : DOWNLINK << 17 | 1 << 15 | upper);
        page.putShort(upper + 2, (short) (block + 1))
            .putShort(upper + 6, (short) (PIVOT_TUPLE | DOWNLINK));
      }
    }
    for (int block = 0; block <= height + 1; block++) {
      setChecksum(file.slice(block * size, size).order(order), block);
    }
    return file.array();
  }

  private static void setChecksum(ByteBuffer page, int block) {
    page.putShort(8, (short) 0);
    int[] sums = CHECKSUM_OFFSETS.clone();
    int words = page.capacity() / 4;
    for (int word = 0; word < words + 2 * sums.length; word++) {
      int mixed = sums[word % sums.length] ^ (word < words ? page.getInt(4 * word) : 0);
      sums[word % sums.length] = (mixed * FNV_PRIME) ^ (mixed >>> 17);
    }
    int checksum = block;
    for (int sum : sums) {
      checksum ^= sum;
    }
    page.putShort(8, (short) (Integer.remainderUnsigned(checksum, 65_535) + 1));
  }
}
