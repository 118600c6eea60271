package amaze.whatif.size;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The sampled rows of one index, grouped by key. A run sizes hundreds of indexes over up to 100,000
 * rows each, so this is an open-addressing table of plain arrays.
 */
final class KeyGroups {
  /** Groups that look alike: each has this many rows, in this many blocks, and this wide a key. */
  record Shape(int rows, int blocks, int tupleBytes) {}

  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final long[] keys;
  private final int[] slots;
  private final int[] rows;
  private final int[] blocks;
  private final int[] lastBlock;
  private final int[] tupleBytes;
  private int size;

  KeyGroups(int mostRows) {
    slots = new int[Integer.highestOneBit(mostRows + 1) * 4];
    keys = new long[mostRows];
    rows = new int[mostRows];
    blocks = new int[mostRows];
    lastBlock = new int[mostRows];
    tupleBytes = new int[mostRows];
  }

  /** Folds one more part into a key. */
  static long extend(long key, int part) {
    return (key + part) * SCATTER;
  }

  /** Rows come block by block, so a group has met a new block when the number changes. */
  void add(long key, int block, int bytes) {
    int slot = (int) (extend(key, 1) >>> 32) & (slots.length - 1);
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
      slot = (slot + 1) & (slots.length - 1);
    }
    if (slots[slot] == 0) {
      slots[slot] = ++size;
    }
    int group = slots[slot] - 1;
    keys[group] = key;
    blocks[group] += rows[group] == 0 || lastBlock[group] != block ? 1 : 0;
    rows[group]++;
    lastBlock[group] = block;
    tupleBytes[group] = bytes;
  }

  /** Adds a row that shares its entry with no other. */
  void addAlone(int bytes) {
    rows[size] = 1;
    blocks[size] = 1;
    tupleBytes[size++] = bytes;
  }

  /** How many groups have each shape. */
  Map<Shape, Integer> shapes() {
    Map<Shape, Integer> shapes = new LinkedHashMap<>();
    int start = 0;
    for (int next = 1; next <= size; next++) {
      if (next == size
          || rows[next] != rows[start]
          || blocks[next] != blocks[start]
          || tupleBytes[next] != tupleBytes[start]) {
        shapes.merge(
            new Shape(rows[start], blocks[start], tupleBytes[start]), next - start, Integer::sum);
        start = next;
      }
    }
    return shapes;
  }
}
