package amaze.whatif.writes;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ColumnUse;
import amaze.whatif.size.GinKeys;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import amaze.workload.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What indexes cost the workload's writes. A set of indexes costs the difference between their
 * tables with them and without them. For a new index that is what its build would add, and for an
 * existing one what its drop would save.
 */
public final class MaintenanceCost {
  /** An insert of at least this share of a table in one call is a load. */
  private static final double LOAD_SHARE = 0.2;

  /** However much its indexes are said to take, this share of a write's time is its own. */
  private static final double LEAST_OWN_SHARE = 0.1;

  private final DatabaseContext server;
  private final SizeModel sizes;
  private final Optional<Duration> period;
  private final Map<Table, List<Write>> writes = new LinkedHashMap<>();
  private final Map<Table, Set<PlannedStatement>> writers = new HashMap<>();
  private final Map<Table, TableWrites> tables = new HashMap<>();
  private final Map<Index, IndexShape> shapes = new HashMap<>();
  private final Map<Set<Index>, Double> milliseconds = new HashMap<>();
  private @Nullable Facts facts;

  /** They are read when an index on a written table is first asked about. */
  private record Facts(WriteSettings settings, Map<Long, TableCounters> counters) {}

  public MaintenanceCost(DatabaseContext server, Workload workload, SizeModel sizes) {
    this.server = server;
    this.sizes = sizes;
    this.period = workload.period();
    for (PlannedStatement statement : workload.planned()) {
      for (Write write : statement.writes()) {
        if ((write.inserts() || !write.assigned().isEmpty())
            && !isFirstLoad(write, statement.statement().calls())) {
          writes.computeIfAbsent(write.table(), any -> new ArrayList<>()).add(write);
          writers.computeIfAbsent(write.table(), any -> new LinkedHashSet<>()).add(statement);
        }
      }
    }
  }

  /** The statement that filled a table will not run again, unless it has done so already. */
  public static boolean isFirstLoad(Write write, long calls) {
    double rows = write.table().storage().rows();
    return write.inserts()
        && write.rows() / calls >= rows * LOAD_SHARE
        && write.rows() < rows * 1.5;
  }

  /** In milliseconds. */
  public double of(Collection<Index> indexes) {
    Map<Table, Set<Index>> byTable = new LinkedHashMap<>();
    for (Index index : indexes) {
      if (writes.containsKey(index.table())) {
        byTable.computeIfAbsent(index.table(), any -> new LinkedHashSet<>()).add(index);
      }
    }
    double sum = 0;
    for (Map.Entry<Table, Set<Index>> own : byTable.entrySet()) {
      sum +=
          milliseconds.computeIfAbsent(
              own.getValue(), set -> WritePrices.SHIPPED.milliseconds(work(own.getKey(), set)));
    }
    return sum;
  }

  /** What {@link #of} prices, for indexes of one table. */
  public WriteWork work(Table table, Collection<Index> indexes) {
    // Whole checkpoints, so that the advice does not change with each second that passes.
    return writes.containsKey(table)
        ? work(table, indexes, Math.ceil(period.map(this::checkpoints).orElse(1.0)))
        : new WriteWork();
  }

  /** The time that indexes of one table add to its writes, as a share of the time without them. */
  public double overhead(Table table, Collection<Index> indexes) {
    double today = writers(table).stream().mapToDouble(PlannedStatement::milliseconds).sum();
    double built = of(indexes.stream().filter(index -> builtAs(index).isPresent()).toList());
    return today > 0 ? of(indexes) / Math.max(LEAST_OWN_SHARE * today, today - built) : 0;
  }

  /** The statements that insert into a table or update it. */
  public Set<PlannedStatement> writers(Table table) {
    return writers.getOrDefault(table, Set.of());
  }

  /** None if the workload neither inserts into its table nor updates it. */
  public Optional<WriteCost> cost(Index index) {
    Table table = index.table();
    if (!writes.containsKey(table)) {
      return Optional.empty();
    }
    List<Index> alone = List.of(index);
    WriteWork work = work(table, alone);
    Optional<Bytes> perDay =
        period.map(
            length ->
                wal(work(table, alone, checkpoints(length)))
                    .times(Duration.ofDays(1).toSeconds() / seconds(length)));
    double updated = Math.max(1, writesTo(table).updatedRows());
    return Optional.of(
        new WriteCost(
            overhead(table, alone),
            wal(work),
            perDay,
            work.count(WriteOperation.NON_HOT_UPDATE) / updated));
  }

  private WriteWork work(Table table, Collection<Index> indexes, double checkpoints) {
    List<Index> others = new ArrayList<>(existing(table).values());
    // One at a time: of two identical indexes, the other stays.
    indexes.forEach(others::remove);
    List<IndexShape> without = others.stream().map(this::shape).toList();
    List<IndexShape> with = new ArrayList<>(without);
    indexes.forEach(index -> with.add(shape(index)));
    TableWrites its = writesTo(table);
    return its.work(with, checkpoints).add(its.work(without, checkpoints), -1);
  }

  private TableWrites writesTo(Table table) {
    return tables.computeIfAbsent(
        table,
        any ->
            new TableWrites(
                writes.getOrDefault(table, List.of()),
                writers(table).stream()
                    .mapToDouble(writer -> (double) writer.statement().calls())
                    .sum(),
                searchedColumns(table),
                existing(table).values(),
                counters(table),
                facts().settings()));
  }

  private Set<Column> searchedColumns(Table table) {
    return writers(table).stream()
        .flatMap(writer -> writer.accesses().stream())
        .filter(access -> access.table().equals(table))
        .flatMap(access -> access.uses().stream())
        .map(ColumnUse::column)
        .collect(Collectors.toSet());
  }

  private IndexShape shape(Index index) {
    return shapes.computeIfAbsent(index, this::estimateShape);
  }

  /** The SQL in a built index is its owner's, and is never run here. */
  private IndexShape estimateShape(Index index) {
    Table table = index.table();
    TableCounters counters = counters(table);
    int blockSize = facts().settings().blockSize();
    Optional<String> built = builtAs(index);
    double share =
        index.predicate().isEmpty()
            ? 1
            : built.map(counters::share).orElseGet(() -> sizes.share(index));
    double rows = share * table.storage().rows();
    double pages;
    if (index.isBtree()) {
      pages =
          Math.max(
              built.map(counters::pages).orElse(0.0),
              IndexShape.btreePages(index, rows, blockSize));
    } else {
      pages =
          built
              .map(counters::pages)
              .orElseGet(() -> (double) sizes.size(index).expected().value() / blockSize);
    }
    GinKeys keys = new GinKeys(0, 0);
    for (Key key : index.keys()) {
      boolean samples =
          index.method().equals("gin") && (built.isEmpty() || key.column().isPresent());
      Optional<GinKeys> sampled = samples ? sizes.ginKeys(table, key) : Optional.empty();
      int width = key.columns(table).stream().mapToInt(Column::width).sum();
      keys = keys.plus(sampled.orElse(GinKeys.guess(width)));
    }
    double parts = counters.isPartitionedByRange() ? Math.max(1, table.storage().partitions()) : 1;
    return new IndexShape(index, share, rows / parts, Math.max(1, pages / parts), keys);
  }

  /** The name of the existing index that has this definition. */
  private Optional<String> builtAs(Index index) {
    return existing(index.table()).entrySet().stream()
        .filter(built -> built.getValue().equals(index))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** As the workload's statements saw the table. */
  private Map<String, Index> existing(Table table) {
    List<Write> its = writes.get(table);
    return server.existingIndexes().of(its == null ? table : its.get(0).table());
  }

  private TableCounters counters(Table table) {
    return facts().counters().getOrDefault(table.oid(), TableCounters.NONE);
  }

  private Facts facts() {
    Facts known = facts;
    if (known == null) {
      known =
          new Facts(
              WriteSettings.read(server.session()),
              TableCounters.read(server.session().database(), writes.keySet()));
      facts = known;
    }
    return known;
  }

  private double checkpoints(Duration length) {
    return seconds(length) / facts().settings().checkpointSeconds();
  }

  private static double seconds(Duration length) {
    return Math.max(1, (double) length.toMillis() / 1000);
  }

  private static Bytes wal(WriteWork work) {
    return new Bytes(Math.round(WritePrices.SHIPPED.walBytes(work)));
  }
}
