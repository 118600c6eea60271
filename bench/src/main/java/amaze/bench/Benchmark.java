package amaze.bench;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database that can be generated, with its queries.
 *
 * @param folder holds load.sql, queries.sql and other-values.sql. Null for the TPC's benchmarks
 */
public record Benchmark(String name, @Nullable Path folder) {
  public static final Benchmark TPCH = new Benchmark("tpch", null);
  public static final Benchmark TPCDS = new Benchmark("tpcds", null);

  /** With its primary keys, on a server with PostgreSQL's default settings. */
  static final Benchmark TPCH_STOCK = new Benchmark("tpch-stock", null);

  private static final String LOAD = "load.sql";

  private static final Map<String, String> STOCK_SETTINGS =
      Map.of(
          "work_mem", "4MB",
          "random_page_cost", "4",
          "max_parallel_workers_per_gather", "2",
          "jit", "on");

  /** One of the TPC's, a folder of bench/databases, or the path of such a folder. */
  static Benchmark named(String name) {
    for (Benchmark known : List.of(TPCH, TPCH_STOCK, TPCDS)) {
      if (known.name.equalsIgnoreCase(name)) {
        return known;
      }
    }
    return Stream.of(SourceTree.file("bench/databases").resolve(name), Path.of(name))
        .map(folder -> folder.toAbsolutePath().normalize())
        .filter(folder -> Files.isRegularFile(folder.resolve(LOAD)))
        .map(folder -> new Benchmark(String.valueOf(folder.getFileName()), folder))
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "unknown benchmark " + Phrases.quoted(name),
                    "Use tpch, tpch-stock, tpcds, a name in bench/databases, or a folder that holds load.sql."));
  }

  String title() {
    if (equals(TPCH_STOCK)) {
      return "TPC-H with its keys and stock settings";
    }
    return folder != null ? name : equals(TPCH) ? "TPC-H" : "TPC-DS";
  }

  boolean hasTpchQueries() {
    return equals(TPCH) || equals(TPCH_STOCK);
  }

  boolean isHeldOut() {
    return name.equals("held-out");
  }

  String database() {
    return name.toLowerCase(Locale.ROOT).replaceAll("\\W|^\\d", "_");
  }

  /** Those that differ from the cluster's usual ones. */
  Map<String, String> settings() {
    return equals(TPCH_STOCK) ? STOCK_SETTINGS : Map.of();
  }

  Optional<Path> file(String file) {
    return Optional.ofNullable(folder).map(path -> path.resolve(file)).filter(Files::exists);
  }

  /** Changes with the statements that generate the data. */
  String version() throws IOException {
    return folder == null ? "" : Digest.ofBytes(Files.readAllBytes(folder.resolve(LOAD)));
  }

  void fill(Client client, double scale) throws IOException {
    if (folder != null) {
      client.execute(
          "SET bench.scale = '"
              + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString()
              + "'");
      client.execute(Files.readString(folder.resolve(LOAD)));
      return;
    }
    Generator generator = generator();
    client.execute("BEGIN; " + generator.schema());
    for (String table : generator.tables()) {
      try (Writer out = client.copy(Generator.copy(table))) {
        generator.write(table, scale, out);
      }
    }
    if (equals(TPCH_STOCK)) {
      client.execute(Resources.text(Benchmark.class, "tpch-keys.sql"));
    }
    client.execute("COMMIT");
  }

  Generator generator() {
    return equals(TPCDS) ? new Tpcds() : new Tpch();
  }
}
