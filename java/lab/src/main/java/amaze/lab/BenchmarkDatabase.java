package amaze.lab;

import amaze.bench.Benchmark;
import amaze.bench.Loader;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.text.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** A database in which plans are measured. Its joins are in the resource NAME.joins. */
public enum BenchmarkDatabase {
  TPCH,
  TPCDS,
  /** Orders and their parts, where a few customers and products have most rows. */
  SHOP,
  /** A catalogue whose columns depend on each other, also across its tables. */
  FILMS,
  /** Readings and alerts that lie in the order of time. */
  FLEET,
  /** Tenants of very different sizes, queues, and rows that are marked as deleted. */
  HELPDESK,
  /** Posts and votes, where a few members and threads have most rows. */
  FORUM,
  /** Visits and their results, with keys of text. It is only reported on. */
  CLINIC,
  /** Accounts and entries, with keys of two columns. It is only reported on. */
  LEDGER;

  /** Of TPC-H, and twice that of TPC-DS. A query should take about a tenth of a second. */
  private static final double USUAL_SCALE = 0.1;

  Target load(OwnCluster cluster, double size) throws IOException {
    return switch (this) {
      case TPCH -> Loader.load(cluster, Benchmark.TPCH, USUAL_SCALE * size);
      case TPCDS -> Loader.load(cluster, Benchmark.TPCDS, 2 * USUAL_SCALE * size);
      default ->
          Loader.load(
              cluster,
              toString(),
              client ->
                  client.execute(
                      Resources.text(BenchmarkDatabase.class, "draws.sql")
                          + Resources.text(BenchmarkDatabase.class, this + ".sql")
                              .replace(":size", Double.toString(size))));
    };
  }

  /** Whether it is kept from training, and from every choice of a feature or a threshold. */
  boolean isOnlyReported() {
    return this == CLINIC || this == LEDGER;
  }

  public List<Reference> references() {
    return Resources.text(BenchmarkDatabase.class, this + ".joins")
        .lines()
        .map(Reference::parse)
        .toList();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
