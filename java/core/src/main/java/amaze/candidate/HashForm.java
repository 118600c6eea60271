package amaze.candidate;

import amaze.catalog.SelectivitySampler;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.spi.AmazeException;
import amaze.text.Resources;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import java.util.List;
import java.util.Optional;

/** A hash index in place of a B-tree on a key whose values may be too wide. */
record HashForm(DatabaseContext server, PredicateSelectivity selectivity) {
  /** An insert into a hash index reads each page of its bucket, and equal values share a bucket. */
  private static final double MOST_EQUAL_ROWS = 2_000;

  /** A value that a sample has seen no more often may be rare. */
  private static final int CHANCE_REPEATS = 10;

  /** None where many rows share a value, or the type has no hash function. */
  Optional<Index> of(Index index, Key key) {
    Table table = index.table();
    return Optional.of(
            new Index(table, "hash", List.of(key.with("")), List.of(), index.predicate()))
        .filter(hash -> suitsHash(table, key) && canBeBuilt(hash));
  }

  private boolean suitsHash(Table table, Key key) {
    double rows = table.storage().rows();
    if (key.column().isPresent()) {
      return server
          .distribution(table, key.column().get())
          .filter(found -> found.shareOfRareValue() * rows <= MOST_EQUAL_ROWS)
          .filter(found -> found.common().isEmpty() || isRare(found.common().get(0).share(), rows))
          .isPresent();
    }
    return server
        .probe()
        .ask(
            selectivity.role(table, key),
            table,
            key.sql(),
            Resources.sql(HashForm.class, "commonest.sql"))
        .filter(share -> isRare(share.asDouble(), rows))
        .isPresent();
  }

  private static boolean isRare(double share, double rows) {
    return share * rows <= MOST_EQUAL_ROWS || share * SelectivitySampler.ROWS <= CHANCE_REPEATS;
  }

  /** Not every type that has an order has a hash function. */
  private boolean canBeBuilt(Index hash) {
    try {
      server.planner().check(Index.using(hash.method(), hash.table(), hash.keys().get(0)));
      return true;
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
  }
}
