package amaze.whatif.writes;

import static amaze.whatif.writes.WriteOperation.BRIN_ROW;
import static amaze.whatif.writes.WriteOperation.BTREE_ENTRY;
import static amaze.whatif.writes.WriteOperation.NON_HOT_UPDATE;
import static amaze.whatif.writes.WriteOperation.PAGE_IMAGE;
import static amaze.whatif.writes.WriteOperation.PAGE_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.Tables;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.text.Json;
import amaze.whatif.size.GinKeys;
import amaze.workload.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableWritesTest {
  private static final double PAGES = 1000;
  private static final Table TABLE =
      new Table(
          1,
          "public",
          "t",
          "public.t",
          "owner",
          true,
          Tables.T.storage(),
          List.of(
              column("id", "integer", 100_000, 1),
              column("token", "uuid", 100_000, 0),
              column("shop", "integer", 20, 0.05),
              column("day", "date", 100, 0.9),
              column("seen", "timestamp with time zone", 100_000, 0)),
          Map.of());
  private static final List<String> DEFINITIONS =
      List.of(
          "(id)",
          "(token)",
          "(shop, seen)",
          "(token) WHERE shop = 1",
          "USING brin (seen)",
          "USING hash (token)");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(id) | 1 | 1000",
        "(token) | 1000 | 1000",
        "(shop) | 20 | 1000",
        "(shop, id) | 20 | 1000",
        "(shop, token) | 1000 | 1000",
        "(day, token) | 10 | 1000",
        "(seen) | 1000 | 1",
        "(shop, seen) | 1000 | 20",
        "USING hash (id) | 1000 | 1000"
      })
  void newEntriesGoToAsManyPagesAsTheirKeysAllow(String keys, double inserts, double updates) {
    assertThat(shape(keys).pagesForInserts()).isEqualTo(inserts);
    assertThat(shape(keys).pagesForUpdates(columns("seen"))).isEqualTo(updates);
  }

  @Test
  void aPageIsLoggedWholeOnceAfterEachCheckpoint() {
    TableWrites writes = writes(settings(15), TableCounters.NONE, insert(100_000));

    assertThat(writes.work(shapes("(token)"), 1).count(PAGE_IMAGE)).isCloseTo(PAGES, within(1.0));
    assertThat(writes.work(shapes("(token)"), 10).count(PAGE_IMAGE)).isCloseTo(1e4, within(1.0));
    assertThat(writes.work(shapes("(token)"), 1e4).count(PAGE_IMAGE)).isBetween(99e3, 100e3);
    assertThat(writes.work(shapes("(id)"), 10).count(PAGE_IMAGE)).isCloseTo(10, within(0.1));
  }

  @Test
  void onlyRandomKeysSufferFromSmallBuffers() {
    WriteSettings small = new WriteSettings(Optional.empty(), 200, 300, 8192, false);
    TableWrites writes = writes(small, TableCounters.NONE, insert(1000));

    assertThat(writes.work(shapes("(token)"), 1).count(PAGE_READ)).isCloseTo(900, within(1.0));
    assertThat(writes.work(shapes("(token)"), 1).count(PAGE_IMAGE)).isZero();
    assertThat(writes.work(shapes("(id)"), 1).count(PAGE_READ)).isZero();
  }

  @Test
  void oneIndexOnAnUpdatedColumnGivesEveryIndexAnEntry() {
    TableWrites writes = writes(settings(15), TableCounters.NONE, update("seen", 1000));

    assertThat(writes.work(shapes("(id)", "(token)"), 1).count(BTREE_ENTRY)).isZero();
    WriteWork lost = writes.work(shapes("(id)", "(token)", "(seen)"), 1);
    assertThat(lost.count(BTREE_ENTRY)).isEqualTo(3000);
    assertThat(lost.count(NON_HOT_UPDATE)).isEqualTo(1000);
  }

  @Test
  void anUpdateThatFindsNoRoomInItsPageIsNotHeapOnlyAnyway() {
    TableCounters quarterHot = new TableCounters(1e5, 1e5, 4000, 1000, false, Json.object());
    TableWrites writes = writes(settings(15), quarterHot, update("seen", 1000));

    assertThat(writes.work(shapes("(token)"), 1).count(BTREE_ENTRY)).isEqualTo(750);
  }

  @ParameterizedTest
  @CsvSource({"15, 1000", "16, 0"})
  void brinEndsHeapOnlyUpdatesOnlyBefore16(int version, double entries) {
    WriteWork work =
        writes(settings(version), TableCounters.NONE, update("seen", 1000))
            .work(shapes("(id)", "USING brin (seen)"), 1);

    assertThat(work.count(BTREE_ENTRY)).isEqualTo(entries);
    assertThat(work.count(BRIN_ROW)).isEqualTo(1000);
  }

  @Test
  void aPartialIndexTakesOnlyMatchingRowsUnlessRowsPassThroughIt() {
    List<IndexShape> partial = shapes("(token) WHERE shop = 1");

    WriteWork inserts = writes(settings(15), TableCounters.NONE, insert(1000)).work(partial, 1);
    assertThat(inserts.count(BTREE_ENTRY)).isEqualTo(50);

    WriteWork queue =
        writes(settings(15), TableCounters.NONE, insert(1000), update("shop", 1000))
            .work(partial, 1);
    assertThat(queue.count(BTREE_ENTRY)).isEqualTo(1050);
    assertThat(queue.count(NON_HOT_UPDATE)).isEqualTo(1000);
  }

  @Property(seed = "1", tries = 200)
  void aFurtherIndexNeverMakesWritesCheaper(
      @ForAll @Size(min = 1, max = 5) List<@IntRange(max = 5) Integer> chosen,
      @ForAll @IntRange(max = 100_000) int inserts,
      @ForAll @IntRange(max = 100_000) int updates,
      @ForAll @IntRange(max = 4) int column,
      @ForAll @IntRange(min = 1, max = 1000) int checkpoints,
      @ForAll @IntRange(min = 14, max = 18) int version) {
    TableWrites writes =
        writes(
            settings(version),
            TableCounters.NONE,
            insert(inserts),
            update(TABLE.columns().get(column).name(), updates));
    List<IndexShape> shapes = new ArrayList<>();
    for (int number : chosen) {
      WriteWork before = writes.work(shapes, checkpoints);
      shapes.add(shape(DEFINITIONS.get(number)));
      WriteWork added = writes.work(shapes, checkpoints).add(before, -1);
      for (WriteOperation operation : WriteOperation.values()) {
        assertThat(added.count(operation)).as("%s", operation).isFinite().isGreaterThan(-1e-6);
      }
    }
  }

  private static TableWrites writes(WriteSettings settings, TableCounters counters, Write... all) {
    return new TableWrites(List.of(all), 1, Set.of(), List.of(), counters, settings);
  }

  private static WriteSettings settings(int version) {
    return new WriteSettings(Optional.of(PAGE_IMAGE), 16_384, 300, 8192, version >= 16);
  }

  private static Write insert(double rows) {
    return new Write(TABLE, true, false, Set.of(), rows);
  }

  private static Write update(String column, double rows) {
    return new Write(TABLE, false, false, columns(column), rows);
  }

  private static Set<Column> columns(String name) {
    return Set.of(TABLE.column(name).orElseThrow());
  }

  private static List<IndexShape> shapes(String... definitions) {
    return Stream.of(definitions).map(TableWritesTest::shape).toList();
  }

  private static IndexShape shape(String definition) {
    Index index = CreateIndex.parse("CREATE INDEX ON t " + definition, any -> TABLE).index();
    double share = index.predicate().isPresent() ? 0.05 : 1;
    return new IndexShape(index, share, share * 100_000, PAGES, new GinKeys(1, 1));
  }

  private static Column column(String name, String type, double distinct, double correlation) {
    return new Column(name, name, type, 8, 8, 8, distinct, correlation, true, true, false);
  }
}
