package amaze.cli;

import java.util.List;
import java.util.Map;

/** The library repeatable.c, and its settings. A server in a container goes without it. */
final class Repeatable {
  /** For a test of waits, which take no CPU time, or of noise. */
  static final String ELAPSED_TIME = "repeatable.cpu_time=off";

  /** For a test that depends on the counters of scans or writes. It needs PostgreSQL 15. */
  static final String FLUSH_COUNTERS = "repeatable.flush_counters=on";

  private static final String COMPILE =
      """
      pg_config=${PG_CONFIG:-$("$0/scripts/find-pg-config")}
      cc -shared -fPIC $("$pg_config" --cppflags) -I"$("$pg_config" --includedir-server)" \
        -o "$1" "$0/java/testing/src/test/resources/amaze/cli/repeatable.c"
      chmod a+rx "$1"
      """;

  private static String library;

  private Repeatable() {}

  /** What a new server needs to load it. */
  static synchronized List<String> settings() {
    if (!Cluster.IMAGE.isEmpty()) {
      return List.of();
    }
    if (library == null) {
      // The server's user can reach that folder, and it is deleted at the end.
      String file = QuickJava.ENVIRONMENT.get("JAVA_HOME") + "/repeatable.so";
      Outcome.of(List.of("sh", "-ec", COMPILE, Cluster.ROOT.toString(), file), Map.of(), "").text();
      library = file;
    }
    return List.of("session_preload_libraries=" + library);
  }
}
