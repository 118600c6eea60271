package amaze.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.db.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PartsTest {
  @Test
  void emptyShardsDoNotStandForTheOthers() {
    Parts shards =
        new Parts(
            List.of(
                shard(1, 0, "a"),
                shard(2, 0, "a"),
                shard(3, 0, "a"),
                shard(4, 90, "b"),
                shard(5, 100, "b"),
                shard(6, 150, "a")));

    assertThat(shards.representative().map(Part::name)).contains("part_5");
  }

  @Test
  void eachCopyOfAShardTakesAnIndexButHoldsNoMoreRows() {
    Parts copies = new Parts(List.of(shard(1, 100, "a"), shard(1, 100, "b"), shard(1, 100, "c")));

    assertThat(copies.withoutCopies().sum("bytes")).isEqualTo(100);
    assertThat(new Layout(Optional.of(copies)).stored(new Bytes(10), new Bytes(1)))
        .isEqualTo(new Bytes(30));
  }

  @Test
  void theLatestLargeChunkStandsForAllAndACompressedOneIsLeftOut() {
    Parts chunks = new Parts(List.of(chunk(1, 0), chunk(2, 100), chunk(3, 80), chunk(4, 5)));
    Layout layout = new Layout(Optional.of(chunks));

    assertThat(chunks.representative().map(Part::name)).contains("part_3");
    assertThat(layout.chunks()).extracting(Part::oid).containsExactly(2L, 3L, 4L);
    assertThat(layout.stored(new Bytes(10), new Bytes(1))).isEqualTo(new Bytes(11));
  }

  private static Part shard(int id, int size, String host) {
    Part part = chunk(id, size);
    return new Part(part.place().with("host", host).with("port", 5432), part.figures());
  }

  private static Part chunk(int id, int size) {
    Row place = new Row(Map.of("schema", "public", "name", "part_" + id, "leaf", "true"));
    Row figures = new Row(Map.of("analyzed", "true"));
    return new Part(
        place.with("member", id).with("slot", id), figures.with("bytes", size).with("pages", size));
  }
}
