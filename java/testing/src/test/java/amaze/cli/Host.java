package amaze.cli;

/** The host that the SQL functions use in this round of the tests, from the property amaze.host. */
final class Host {
  static final String NO_PLJAVA = "PL/Java is not installed on this server";
  static final boolean IS_PLJAVA = System.getProperty("amaze.host", "").equals("pljava");

  private static Boolean hasPlJava;

  private Host() {}

  static boolean isUsable() {
    return !IS_PLJAVA || hasPlJava();
  }

  static synchronized boolean hasPlJava() {
    if (hasPlJava == null) {
      try (Client admin = new Client(Cluster.shared(), "postgres", "postgres")) {
        hasPlJava =
            !admin.rows("SELECT FROM pg_available_extensions WHERE name = 'pljava'").isEmpty();
      }
      if (!hasPlJava) {
        System.err.println("Skipped the tests of the PL/Java host, because " + NO_PLJAVA + ".");
      }
    }
    return hasPlJava;
  }
}
