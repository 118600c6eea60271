package amaze.whatif.size;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.Layout;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.Key;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The real sizes of indexes that do not exist yet. HypoPG's own for a B-tree are up to four times
 * too large, because it knows nothing of deduplication.
 */
public final class SizeModel {
  /** Bounds the memory that one sample takes. */
  private static final int COLUMNS_PER_SAMPLE = 16;

  /** About how many rows a second are read and sized, however slow the server is. */
  private static final double ROWS_PER_SECOND = 200_000;

  /** Of a table's rows, for a predicate that could not be sampled. */
  private static final double UNKNOWN_SHARE = 0.25;

  private static final double REBUILD_MARGIN = 1.1;
  private static final double COPY_MARGIN = 1.05;
  private static final double UNSEEN_COPY_MARGIN = 1.3;

  /** An index of another method than B-tree has about so many when it is empty. */
  private static final int EMPTY_PAGES = 3;

  private final DatabaseContext server;
  private final IndexReaders readers;
  private final NonBtreeSizeEstimator others;
  private final Deadline deadline;
  private final FillFactors fillFactors;
  private final Map<Index, IndexSize> sizes;
  private Map<Index, IndexSize> ofFamilies = new HashMap<>();

  public SizeModel(
      DatabaseContext server,
      PredicateSelectivity selectivity,
      IndexReaders readers,
      Deadline deadline) {
    this(
        server,
        readers,
        new NonBtreeSizeEstimator(server, selectivity),
        deadline,
        new FillFactors(),
        new HashMap<>());
  }

  private SizeModel(
      DatabaseContext server,
      IndexReaders readers,
      NonBtreeSizeEstimator others,
      Deadline deadline,
      FillFactors fillFactors,
      Map<Index, IndexSize> sizes) {
    this.sizes = sizes;
    this.readers = readers;
    this.others = others;
    this.server = server;
    this.deadline = deadline;
    this.fillFactors = fillFactors;
  }

  /** For a later search, which need not size the same indexes again. */
  public SizeModel until(Deadline later) {
    SizeModel model = new SizeModel(server, readers, others, later, fillFactors, sizes);
    model.ofFamilies = ofFamilies;
    return model;
  }

  /** Those that its sizes are for. */
  public FillFactors fillFactors() {
    return fillFactors;
  }

  /** Of the caller's own statement, which may set another fillfactor than an earlier one. */
  public IndexSize size(CreateIndex statement) {
    fillFactors.takeFrom(statement);
    if (fillFactors.of(statement.index()).equals(statement.fillFactor())) {
      return size(statement.index());
    }
    return new SizeModel(server, readers, others, deadline, new FillFactors(), new HashMap<>())
        .size(statement);
  }

  /**
   * Its size if that is known or it is no B-tree, and else a guess that reads no sample of its
   * keys.
   */
  public Bytes guess(Index index) {
    return index.isBtree() && !hasSized(index)
        ? BtreeSize.guess(index, share(index), layout(index))
        : size(index).expected();
  }

  /** Of its table's rows, those that an index holds. */
  public double share(Index index) {
    return index
        .predicate()
        .map(
            test ->
                server
                    .probe()
                    .share(readers.of(index).role(), index.table(), test)
                    .orElse(UNKNOWN_SHARE))
        .orElse(1.0);
  }

  /** None where the key cannot be sampled. */
  public Optional<GinKeys> ginKeys(Table table, Key key) {
    return others.ginKeys(table, key);
  }

  public IndexSize size(Index index) {
    if (!index.isBtree()) {
      return sizes.computeIfAbsent(
          index,
          any ->
              stored(
                  index,
                  sampled(index, () -> Optional.of(others.of(index, fillFactors.of(index))))
                      .orElseGet(() -> others.of(index, fillFactors.of(index)))));
    }
    if (!sizes.containsKey(index)) {
      sizes.putAll(measure(List.of(index), 1));
    }
    return requireNonNull(sizes.get(index));
  }

  /** Takes the size of a real build. Only a B-tree is laid out the same way each time. */
  public void takeBuilt(Index index, Bytes size) {
    sizes.put(index, new IndexSize(size, size.times(index.isBtree() ? 1 : REBUILD_MARGIN)));
  }

  /**
   * Says that an index stands for others, on other tenants' tables or on some of its partitions.
   */
  public void takeFamily(Index index, IndexSize ofAll) {
    ofFamilies.put(index, ofAll);
  }

  public boolean standsForOthers(Index index) {
    return ofFamilies.containsKey(index);
  }

  /** What it takes of a budget: its own size, or that of those which it stands for. */
  public IndexSize inBudget(Index index) {
    return standsForOthers(index) ? requireNonNull(ofFamilies.get(index)) : size(index);
  }

  /** Of the same index on a table of the same shape, which is not sampled. */
  public IndexSize ofCopy(Index index, Index copy) {
    double share = share(index);
    double factor =
        index.isBtree()
            ? (double) BtreeSize.guess(copy, share, layout(copy)).value()
                / (double) BtreeSize.guess(index, share, layout(index)).value()
            : copy.table().storage().rows() / Math.max(1, index.table().storage().rows());
    // Statistics say nothing about a predicate's rows or an expression's values.
    double margin = index.isPlain() && index.isBtree() ? COPY_MARGIN : UNSEEN_COPY_MARGIN;
    IndexSize size = size(index);
    Bytes fewest = new Bytes(2L * server.session().blockSize());
    return new IndexSize(
        size.expected().times(factor), size.atMost().times(factor * margin).plus(fewest));
  }

  /** Whether its size is known already. */
  public boolean hasSized(Index index) {
    return sizes.containsKey(index);
  }

  /**
   * Sizes many indexes at once, so that those of one table and predicate share a sample. Where time
   * is short, it takes smaller samples, and at last leaves out the indexes of whose size the
   * statistics say nothing.
   *
   * @return whether every sample had its usual size
   */
  public boolean prepare(Collection<Index> indexes, EventListener events) {
    Map<List<Object>, List<Index>> bySample = new LinkedHashMap<>();
    List<List<Index>> batches = new ArrayList<>();
    for (Index index : indexes) {
      if (index.isBtree() && !sizes.containsKey(index)) {
        if (index.stored().allMatch(key -> key.column().isPresent())) {
          bySample
              .computeIfAbsent(
                  List.of(index.table(), index.predicate(), reader(index)),
                  any -> new ArrayList<>())
              .add(index);
        } else {
          batches.add(List.of(index));
        }
      }
    }
    int place = 0;
    // The largest first, where time is short and a size from the statistics would waste most room.
    for (List<Index> pending :
        bySample.values().stream()
            .sorted(Comparator.comparingDouble(each -> -each.get(0).table().storage().rows()))
            .toList()) {
      while (!pending.isEmpty()) {
        List<Index> batch = batch(pending);
        batches.add(place++, batch);
        pending.removeAll(batch);
      }
    }
    double affordable = ROWS_PER_SECOND * (double) deadline.remaining().toMillis() / 1000;
    double scale =
        Math.min(
            1,
            affordable
                / (1
                    + batches.stream()
                        .mapToDouble(batch -> TableSample.wantedRows(batch.get(0).table(), 1))
                        .sum()));
    AtomicInteger done = new AtomicInteger();
    server
        .sessionPool()
        .each(
            batches,
            batch -> {
              events.progress("sampling tables", done.getAndIncrement(), batches.size());
              if (!deadline.passed()
                  || batch.get(0).stored().allMatch(key -> key.column().isPresent())) {
                sizes.putAll(measure(batch, scale));
              }
            });
    for (Index index : indexes) {
      // Taking apart the values of one GIN index can take a second.
      if (!index.isBtree() && (index.method().equals("brin") || !deadline.isNear())) {
        size(index);
      }
    }
    return batches.isEmpty() || (scale == 1 && !deadline.passed());
  }

  private static List<Index> batch(List<Index> pending) {
    List<Index> batch = new ArrayList<>();
    Set<Column> columns = new HashSet<>();
    for (Index index : pending) {
      if (columns.size() < COLUMNS_PER_SAMPLE || columns.containsAll(index.columns())) {
        batch.add(index);
        columns.addAll(index.columns());
      }
    }
    return batch;
  }

  private Map<Index, IndexSize> measure(List<Index> indexes, double scale) {
    ExecutionRole reader = reader(indexes.get(0));
    Optional<TableSample> sample =
        deadline.passed()
            ? Optional.empty()
            : server
                .sessionPool()
                .onServer(pooled -> sample(pooled.sandbox(), reader, indexes, scale));
    Map<Index, IndexSize> found = new HashMap<>();
    for (Index index : indexes) {
      found.put(
          index,
          stored(
              index,
              sampled(index, () -> sample.map(rows -> BtreeSize.of(index, rows, layout(index))))
                  .orElseGet(() -> ofStatistics(index))));
    }
    return found;
  }

  /** From the sample, or from the snapshot's memory of one. */
  private Optional<IndexSize> sampled(Index index, Supplier<Optional<IndexSize>> sample) {
    return server
        .session()
        .samples()
        .answer(
            "size of "
                + index
                + fillFactors.of(index).map(percent -> " with fillfactor_" + percent).orElse(""),
            () ->
                sample
                    .get()
                    .map(
                        size ->
                            Json.array().add(size.expected().value()).add(size.atMost().value())))
        .map(
            size ->
                new IndexSize(new Bytes(size.path(0).asLong()), new Bytes(size.path(1).asLong())));
  }

  /**
   * In a scratch database the statistics tell a predicate's rows, and how often a key may repeat.
   */
  private IndexSize ofStatistics(Index index) {
    IndexSize whole = BtreeSize.ofStatistics(index, layout(index));
    if (server.session().snapshot().isEmpty()) {
      return whole;
    }
    double share = share(index);
    Bytes expected = BtreeSize.guess(index, share, layout(index));
    Bytes atMost = whole.atMost().times(Math.min(1, share * UNSEEN_COPY_MARGIN));
    return new IndexSize(expected, atMost.exceeds(expected) ? atMost : expected);
  }

  /** With all copies of its shards, and the parts that have no rows. */
  private IndexSize stored(Index index, IndexSize once) {
    Layout parts = index.table().storage().layout();
    Bytes empty = new Bytes(server.session().blockSize()).times(index.isBtree() ? 1 : EMPTY_PAGES);
    return new IndexSize(parts.stored(once.expected(), empty), parts.stored(once.atMost(), empty));
  }

  /** None where the caller may not read every row, or the table is locked. */
  private static Optional<TableSample> sample(
      Sandbox sandbox, ExecutionRole reader, List<Index> indexes, double scale) {
    try {
      return TableSample.take(sandbox, reader, SampleQuery.of(indexes), scale);
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  private BtreeLayout layout(Index index) {
    return new BtreeLayout(
        server.session().blockSize(),
        fillFactors.of(index).orElse(BtreeLayout.DEFAULT_FILL_FACTOR));
  }

  private ExecutionRole reader(Index index) {
    return index.isPlain() ? ExecutionRole.of(server.session().caller().role()) : readers.of(index);
  }
}
