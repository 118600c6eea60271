package amaze.index.hazard;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.index.Key;
import amaze.sql.Tokens;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether an index's largest possible entry fits. A write whose entry does not is refused. */
final class EntrySize {
  /** The page's and the entry's headers, and the bitmap of NULLs. */
  private static final int ENTRY_OVERHEAD = 48;

  /** A value's header and alignment. */
  private static final int KEY_OVERHEAD = 8;

  /** What may stand beside values that a user's B-tree holds: a few numbers or times. */
  private static final int SMALL_KEYS = 64;

  private final Index index;
  private final long room;
  private final Map<Key, ExpressionAnalysis.ValueBound> values;
  private final Map<Key, Long> bytes = new LinkedHashMap<>();
  private final Optional<String> boundedBy;

  /** The values are those of the keys and of the included columns. */
  EntrySize(
      Index index,
      Map<Key, ExpressionAnalysis.ValueBound> values,
      TableLimits limits,
      int blockSize) {
    this.index = index;
    this.values = values;
    this.room = room(index, blockSize);
    values.forEach((key, value) -> bytes.put(key, stored(key, value, limits)));
    List<Key> large = bytes.keySet().stream().filter(key -> size(key) > SMALL_KEYS).toList();
    boundedBy =
        index.isBtree() && sum(bytes.keySet()) > room
            ? limits.fitsTogether(large.stream().map(key -> value(key).sizedAs()).toList())
            : Optional.empty();
  }

  /** For an index whose columns all have a fixed size. */
  static Optional<Long> spareBytes(Index index, int blockSize) {
    return spare(
        index, room(index, blockSize) - index.columns().stream().mapToLong(Column::length).sum());
  }

  /** The user's index or foreign key under which no row with a larger entry can be written. */
  Optional<String> boundedBy() {
    return boundedBy;
  }

  Optional<Long> spareBytes() {
    return spare(index, room - sum(bytes.keySet())).filter(any -> sum(bytes.keySet()) > 0);
  }

  /** The keys that would have to be shorter. None if every entry fits. */
  List<Key> oversized() {
    return boundedBy.isPresent() || sum(bytes.keySet()) <= room
        ? List.of()
        : bytes.keySet().stream().filter(key -> size(key) > room / bytes.size()).toList();
  }

  /** The expression of a CHECK constraint under which every entry would fit. */
  String check() {
    List<Key> oversized = oversized();
    long others = sum(bytes.keySet().stream().filter(key -> !oversized.contains(key)).toList());
    long each = (room - others) / oversized.size() / (index.method().equals("brin") ? 2 : 1);
    return oversized.stream()
        .map(
            key ->
                (value(key).type().matches("text|character varying|bytea")
                        ? "octet_length("
                        : "pg_column_size(")
                    + Tokens.of(key.sql()).unwrapped().text()
                    + ") <= "
                    + each / 100 * 100)
        .collect(joining(" AND "));
  }

  private static long room(Index index, int blockSize) {
    return blockSize / 3 - ENTRY_OVERHEAD - KEY_OVERHEAD * index.stored().count();
  }

  private static Optional<Long> spare(Index index, long bytes) {
    return bytes < 0 || index.method().equals("hash") ? Optional.empty() : Optional.of(bytes);
  }

  /** What the access method keeps of a value: itself, its parts, a hash or a bounding box. */
  private long stored(Key key, ExpressionAnalysis.ValueBound value, TableLimits limits) {
    return switch (index.method()) {
      case "hash" -> 0;
      case "brin" -> 2 * value.bytes();
      case "gin" ->
          key.options().endsWith("gin_trgm_ops") || value.type().matches("jsonb|tsvector")
              ? 0
              : Math.min(value.bytes(), elementBytes(key.column(), limits));
      case "gist" ->
          value.type().matches("polygon|tsvector|.*\\.(geometry|geography)") ? 0 : value.bytes();
      default -> value.bytes();
    };
  }

  private static long elementBytes(Optional<Column> array, TableLimits limits) {
    return array.map(limits::bytesOfElement).orElse(TableLimits.UNLIMITED);
  }

  private ExpressionAnalysis.ValueBound value(Key key) {
    return values.getOrDefault(key, ExpressionAnalysis.ValueBound.ofType(""));
  }

  private long size(Key key) {
    return bytes.getOrDefault(key, 0L);
  }

  private long sum(Collection<Key> keys) {
    return keys.stream().mapToLong(this::size).sum();
  }
}
