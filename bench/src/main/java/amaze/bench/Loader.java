package amaze.bench;

import amaze.sql.Quoting;
import java.io.IOException;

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
        cluster,
        benchmark.database(),
        benchmark.version(),
        client -> benchmark.fill(client, scale));
  }

  public static Target load(OwnCluster cluster, String name, Filling filling) throws IOException {
    return load(cluster, name, "", filling);
  }

  private static Target load(OwnCluster cluster, String name, String version, Filling filling)
      throws IOException {
    try (Client server = cluster.database("postgres").connect()) {
      if (!exists(server, name, version)) {
        Log.say("Loading %s", name);
        // It gets its name when it is whole.
        server.execute("DROP DATABASE IF EXISTS loading");
        server.execute("DROP DATABASE IF EXISTS " + Quoting.name(name));
        server.execute("CREATE DATABASE loading");
        try (Client client = cluster.database("loading").connect()) {
          client.execute("CREATE EXTENSION hypopg; CREATE EXTENSION pg_stat_statements");
          filling.fill(client);
          client.execute("VACUUM ANALYZE");
        }
        label(server, "loading", version);
        server.execute("ALTER DATABASE loading RENAME TO " + Quoting.name(name));
        server.execute("CHECKPOINT");
      }
    }
    return cluster.database(name);
  }

  /** Whether there is a database of this name that has this version as its comment. */
  static boolean exists(Client server, String name, String version) {
    return server
        .column(
            "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = "
                + Quoting.literal(name))
        .contains(version);
  }

  static void label(Client server, String name, String version) {
    server.execute("COMMENT ON DATABASE " + name + " IS " + Quoting.literal(version));
  }
}
