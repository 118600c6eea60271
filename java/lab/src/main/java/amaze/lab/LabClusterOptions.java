package amaze.lab;

import amaze.bench.OwnCluster;
import amaze.bench.Queries;
import amaze.bench.Target;
import amaze.bench.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The lab's folder and cluster, and their flags. */
public final class LabClusterOptions {
  @Option(
      names = "--size",
      paramLabel = "N",
      description = "The size of new databases, as a share of the usual (default: 1).")
  private double size = 1;

  @Option(
      names = "--work",
      paramLabel = "FOLDER",
      description = "Where results are kept (default: ${DEFAULT-VALUE}).")
  private Path work;

  /** Each use has a folder and a cluster of its own, since it changes the databases' settings. */
  public LabClusterOptions(String folder) {
    work = Path.of(folder);
  }

  double size() {
    return size;
  }

  public Path work() {
    return work;
  }

  /** The folder of a database's learning advisors. */
  public Path models(String database) {
    return work.resolve("learned").resolve(database);
  }

  public OwnCluster start() throws IOException {
    return OwnCluster.start(Files.createDirectories(work), Path.of("/var/tmp"), Map.of());
  }

  /** Those of a folder, or else TPC-H's own for TPC-H. */
  public List<String> queries(BenchmarkDatabase site, Optional<Path> folder) throws IOException {
    if (folder.isEmpty() && site != BenchmarkDatabase.TPCH) {
      return List.of();
    }
    Path source = folder.orElse(work.resolve("tpch"));
    if (folder.isEmpty()) {
      Tpch.writeQueries(source);
    }
    return Queries.read(source).texts();
  }

  public Target load(BenchmarkDatabase site, OwnCluster cluster) throws IOException {
    return site.load(cluster, size);
  }
}
