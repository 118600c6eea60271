package amaze.cli;

/** The days between two nights. */
final class Days {
  private static final String MOVE_BACK =
      """
      SELECT format('UPDATE %s SET %s', attrelid::regclass, string_agg(format('%I = %1$I - interval ''DAYS days''', attname), ', '))
      FROM pg_attribute JOIN pg_class ON oid = attrelid
      WHERE relnamespace = 'amaze'::regnamespace AND relkind = 'r' AND atttypid = 'timestamptz'::regtype
      GROUP BY attrelid
      """;

  private Days() {}

  /** Moves every moment in the history back. */
  static void pass(Client dba, int days) {
    dba.column(MOVE_BACK.replace("DAYS", Integer.toString(days))).forEach(dba::run);
  }

  /**
   * Repeats a statement in a session of its own, which has reported its scans when this returns.
   */
  static void traffic(Client dba, int times, String template) throws InterruptedException {
    String pid;
    try (Client application = dba.as("postgres")) {
      pid = application.value("SELECT pg_backend_pid()");
      application.repeat(times, template);
    }
    Await.until(10, () -> dba.rows("SELECT FROM pg_stat_activity WHERE pid = " + pid).isEmpty());
  }
}
