package amaze.family;

import amaze.advisor.TuningProblem;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Passes the indexes of a table's hot partitions on to those that come after them. PostgreSQL does
 * that only for an index of the whole table, and no plan shows a need before the rows arrive.
 */
final class NextPartitions {
  /** A newer partition with this share of the scans has become hot before it got its indexes. */
  private static final double HOT_SHARE = 0.1;

  private static final String SENTENCE =
      "This partition of %s comes after %s, and gets the same index so that it is there when the traffic moves on.";

  private final TuningProblem problem;
  private final DatabaseContext server;
  private final HotPartitions partitions;

  NextPartitions(TuningProblem problem, HotPartitions partitions) {
    this.problem = problem;
    this.server = problem.server();
    this.partitions = partitions;
  }

  /** For the indexes that are in use, and for these new ones. */
  List<IndexCopy> after(List<IndexCopy> advised) {
    List<IndexCopy> next = new ArrayList<>();
    for (Table table : problem.workload().tables()) {
      if (table.storage().hasLocalPartitions() && table.readable()) {
        AmazeException.attempt(() -> of(table, advised)).ifPresent(next::addAll);
      }
    }
    return next;
  }

  private List<IndexCopy> of(Table table, List<IndexCopy> advised) {
    List<Partition> all = partitions.of(table);
    Map<Index, Partition> newest = new LinkedHashMap<>();
    for (Partition each : all) {
      if (!each.followed().isEmpty()) {
        // The newest one with indexes in use shows which are still wanted.
        newest.clear();
        Map<String, Index> built =
            server.existingIndexes().of(server.catalog().withOid(each.oid()));
        each.followed().stream()
            .flatMap(name -> Stream.ofNullable(built.get(name)))
            .forEach(index -> newest.put(index.copyOn(table), each));
      }
    }
    for (Partition each : all) {
      advised.stream()
          .filter(copy -> copy.index().table().oid() == each.oid())
          .forEach(copy -> newest.put(copy.planned(), each));
    }
    double scans = all.stream().mapToDouble(Partition::ownScans).sum();
    List<IndexCopy> copies = new ArrayList<>();
    newest.forEach(
        (index, model) -> {
          Predicate<Partition> hot =
              each -> each.oid() > model.oid() && each.ownScans() > HOT_SHARE * scans;
          Stream.concat(all.stream().filter(hot), model.successorsIn(all, hot).stream())
              .distinct()
              .filter(each -> !server.existingIndexes().cover(each.copyOf(index, server)))
              .forEach(
                  each -> {
                    Index copy = each.copyOf(index, server);
                    String sentence =
                        SENTENCE.formatted(table, server.catalog().withOid(model.oid()));
                    copies.add(
                        new IndexCopy(
                            index, copy, problem.sizes().size(copy), 0, 0, true, sentence));
                  });
        });
    return copies;
  }
}
