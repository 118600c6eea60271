package amaze.bench;

import amaze.sql.Quoting;
import java.util.Optional;

/**
 * The database under test and, in the benchmark's own cluster, its copies. Whatever would change
 * rows, statistics or indexes works on a copy, so the original stays as the stored advice and times
 * found it.
 *
 * @param cluster empty for a user's database
 */
record Databases(Target original, Snapshot snapshot, Optional<OwnCluster> cluster) {
  private static final String SCRATCH = "bench_scratch";

  boolean areOwn() {
    return cluster.isPresent();
  }

  /** A copy that stays from run to run, until the original changes. A user's is not copied. */
  Target kept(String purpose) {
    if (!areOwn()) {
      return original;
    }
    String name = "bench_" + purpose;
    try (Client server = server()) {
      if (!Loader.exists(server, name, snapshot.key())) {
        copy(server, name);
        Loader.label(server, name, snapshot.key());
      }
    }
    return cluster.orElseThrow().database(name);
  }

  /** A new copy, which replaces the last one. */
  Target scratch() {
    try (Client server = server()) {
      copy(server, SCRATCH);
    }
    return cluster.orElseThrow().database(SCRATCH);
  }

  void dropScratch() {
    if (areOwn()) {
      try (Client server = server()) {
        drop(server, SCRATCH);
      }
    }
  }

  private void copy(Client server, String name) {
    drop(server, name);
    // From PostgreSQL 15 on, the default is to copy block by block, which is slower.
    boolean choice = Integer.parseInt(server.column("SHOW server_version_num").get(0)) >= 150000;
    server.execute(
        "CREATE DATABASE "
            + name
            + " TEMPLATE "
            + Quoting.name(snapshot.database())
            + (choice ? " STRATEGY FILE_COPY" : ""));
  }

  private static void drop(Client server, String name) {
    server.execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
  }

  private Client server() {
    return cluster.orElseThrow().database("postgres").connect();
  }
}
