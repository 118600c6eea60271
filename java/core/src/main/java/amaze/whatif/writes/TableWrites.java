package amaze.whatif.writes;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.workload.Write;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The workload's inserts and updates of one table, and the work that indexes add to them. */
final class TableWrites {
  /** Fewer counted updates say nothing about how many are heap-only. */
  private static final double FEWEST_UPDATES = 100;

  /** The pages that an index writes to are taken to keep this share of shared_buffers at most. */
  private static final double BUFFER_SHARE = 0.5;

  private final WriteSettings settings;
  private final double calls;
  private final Set<Column> searched;
  private final double inserted;

  /** The updated rows, by the columns that are set. */
  private final Map<Set<Column>, Double> updated = new LinkedHashMap<>();

  private final Set<Column> everAssigned = new HashSet<>();

  /** Of the updates that change no indexed column, those that find room in their row's page. */
  private final double roomShare;

  /**
   * @param calls of the statements that make these writes
   * @param searched the columns by which they find their rows
   * @param existing the indexes under which the table's counters were taken
   */
  TableWrites(
      List<Write> writes,
      double calls,
      Set<Column> searched,
      Collection<Index> existing,
      TableCounters counters,
      WriteSettings settings) {
    this.settings = settings;
    this.calls = calls;
    this.searched = searched;
    // Only the counters tell how the rows of an ON CONFLICT DO UPDATE or a MERGE divide.
    double upsertUpdates =
        counters.updated() / Math.max(1, counters.updated() + counters.inserted());
    double inserts = 0;
    for (Write write : writes) {
      double updates = write.assigned().isEmpty() ? 0 : write.inserts() ? upsertUpdates : 1;
      inserts += write.inserts() ? (1 - updates) * write.rows() : 0;
      if (updates > 0) {
        updated.merge(write.assigned(), updates * write.rows(), Double::sum);
        everAssigned.addAll(write.assigned());
      }
    }
    this.inserted = inserts;
    double eligible = eligibleForHot(existing);
    this.roomShare =
        counters.updated() < FEWEST_UPDATES || eligible == 0
            ? 1
            : Math.min(1, counters.hotUpdated() / counters.updated() * updatedRows() / eligible);
  }

  double updatedRows() {
    return updated.values().stream().mapToDouble(rows -> rows).sum();
  }

  /**
   * The work if the table has just these indexes.
   *
   * @param checkpoints how many there are during these writes
   */
  WriteWork work(List<IndexShape> shapes, double checkpoints) {
    List<Index> indexes = shapes.stream().map(IndexShape::index).toList();
    Set<Column> blocking = columnsThatBlockHot(indexes);
    WriteWork work = new WriteWork();
    work.add(WriteOperation.NON_HOT_UPDATE, updatedRows() - roomShare * eligibleForHot(indexes));
    shapes.forEach(shape -> addIndex(work, shape, blocking, checkpoints));
    return work;
  }

  /** An update that is not heap-only adds an entry to every index, whichever column it changes. */
  private void addIndex(
      WriteWork work, IndexShape shape, Set<Column> blocking, double checkpoints) {
    Index index = shape.index();
    Map<Double, Double> rowsByPages = new LinkedHashMap<>();
    addEntries(work, shape, shape.pagesForInserts(), inserted * shareOfInserts(shape), false);
    rowsByPages.put(shape.pagesForInserts(), inserted * shareOfInserts(shape));
    boolean findsRows = index.keys().get(0).column().filter(searched::contains).isPresent();
    double offered = inserted;
    for (Map.Entry<Set<Column>, Double> update : updated.entrySet()) {
      Set<Column> assigned = update.getKey();
      boolean unchanged = Collections.disjoint(assigned, index.dependencies());
      double hot = unchanged && Collections.disjoint(assigned, blocking) ? roomShare : 0;
      offered += (1 - hot) * update.getValue();
      double rows = (1 - hot) * update.getValue() * shape.share();
      double pages = shape.pagesForUpdates(assigned);
      addEntries(work, shape, pages, rows, unchanged && findsRows);
      rowsByPages.merge(pages, rows, Double::sum);
      double amongEqualKeys = shape.hasPostingLists() && pages > 1 ? rows : 0;
      work.add(WriteOperation.POSTING_LIST_SPLIT, amongEqualKeys);
      if (unchanged && index.isBtree()) {
        work.add(WriteOperation.UNCHANGED_KEY, rows);
        work.add(WriteOperation.UNCHANGED_REPEATED_KEY, amongEqualKeys);
      }
    }
    double entries = 0;
    double changedPages = 0;
    for (Map.Entry<Double, Double> rows : rowsByPages.entrySet()) {
      entries += rows.getValue();
      changedPages +=
          pagesChanged(rows.getKey(), rows.getValue() * shape.pagesPerRow() / checkpoints);
    }
    work.add(WriteOperation.OPENED_INDEX, calls);
    work.add(WriteOperation.FIRST_ENTRY, Math.min(calls, entries));
    work.add(WriteOperation.EXPRESSION, index.isPlain() ? 0 : offered);
    double images = checkpoints * Math.min(shape.pages(), changedPages);
    settings.pageImage().ifPresent(image -> work.add(image, images));
  }

  private void addEntries(
      WriteWork work, IndexShape shape, double pages, double rows, boolean justRead) {
    double missed = justRead ? 0 : Math.max(0, 1 - BUFFER_SHARE * settings.buffers() / pages);
    work.add(shape.entry(pages, justRead), rows);
    work.add(WriteOperation.PAGE_READ, rows * shape.pagesPerRow() * missed);
  }

  /** How many different pages some changes hit, if each picks one at random. */
  private static double pagesChanged(double pages, double changes) {
    return -pages * Math.expm1(-changes / pages);
  }

  /**
   * Where updates change the columns of a predicate, the rows of today say nothing about new ones.
   * Each row of a queue starts as pending, although few are pending at any time.
   */
  private double shareOfInserts(IndexShape shape) {
    return Collections.disjoint(shape.index().predicateColumns(), everAssigned) ? shape.share() : 1;
  }

  private double eligibleForHot(Collection<Index> indexes) {
    Set<Column> blocking = columnsThatBlockHot(indexes);
    return updated.entrySet().stream()
        .filter(update -> Collections.disjoint(update.getKey(), blocking))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  /** Those of a partial index count for every row, also for one that it does not hold. */
  private Set<Column> columnsThatBlockHot(Collection<Index> indexes) {
    Set<Column> columns = new HashSet<>();
    for (Index index : indexes) {
      if (!(settings.brinAllowsHot() && index.method().equals("brin"))) {
        columns.addAll(index.dependencies());
      }
    }
    return columns;
  }
}
