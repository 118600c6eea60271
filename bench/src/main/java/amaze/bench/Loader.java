package amaze.bench;

import java.io.IOException;
import java.io.Writer;

/** Fills the benchmark's own cluster, once: a second ANALYZE would change the plans. */
public final class Loader {
  /** Makes the tables of an empty database. */
  public interface Filling {
    void fill(Client client) throws IOException;
  }

  private Loader() {}

  public static Target load(OwnCluster cluster, Benchmark benchmark, double scale)
      throws IOException {
    return load(
        cluster, benchmark.toString(), client -> fill(client, benchmark.generator(), scale));
  }

  public static Target load(OwnCluster cluster, String name, Filling filling) throws IOException {
    try (Client server = cluster.database("postgres").connect()) {
      if (server.rows("SELECT FROM pg_database WHERE datname = '" + name + "'").isEmpty()) {
        Log.say("Loading %s", name);
        // It gets its name when it is whole.
        server.execute("DROP DATABASE IF EXISTS loading");
        server.execute("CREATE DATABASE loading");
        try (Client client = cluster.database("loading").connect()) {
          client.execute("CREATE EXTENSION hypopg; CREATE EXTENSION pg_stat_statements");
          filling.fill(client);
          client.execute("VACUUM ANALYZE");
        }
        server.execute("ALTER DATABASE loading RENAME TO " + name);
        server.execute("CHECKPOINT");
      }
    }
    return cluster.database(name);
  }

  private static void fill(Client client, Generator generator, double scale) throws IOException {
    client.execute("BEGIN; " + generator.schema());
    for (String table : generator.tables()) {
      try (Writer out = client.copy(Generator.copy(table))) {
        generator.write(table, scale, out);
      }
    }
    client.execute("COMMIT");
  }
}
