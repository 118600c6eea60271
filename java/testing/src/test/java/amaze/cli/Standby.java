package amaze.cli;

/** A streaming replica beside a {@link Cluster}, on another port of the same socket folder. */
final class Standby implements AutoCloseable {
  private final Cluster home;
  private final String folder;
  private final String port;

  /** The options are pg_basebackup's. */
  Standby(Cluster home, int port, String options) {
    this.home = home;
    this.port = Integer.toString(port);
    this.folder = home.environment().get("PGHOST") + "/standby" + port;
    home.shell("pg_basebackup -R --no-sync -c fast -D " + folder + " " + options);
    start();
  }

  void start() {
    home.shell("pg_ctl -D %1$s -l %1$s/log -o '-p %2$s' start".formatted(folder, port));
  }

  /** A clean shutdown, which keeps its statistics. */
  void stop() {
    home.shell("pg_ctl -D " + folder + " -m fast stop");
  }

  void promote() {
    home.shell("pg_ctl -D " + folder + " promote");
  }

  String conninfo() {
    return "host=" + home.environment().get("PGHOST") + " port=" + port;
  }

  /** For clients and the amaze command. */
  Cluster server() {
    return home.onPort(port);
  }

  /**
   * A session in the database of a primary's client, which sees all that has been committed there.
   */
  Client follow(Client primary, String user) throws InterruptedException {
    String position = primary.value("SELECT pg_current_wal_flush_lsn()");
    try (Client watcher = new Client(server(), "postgres", "postgres")) {
      Await.until(
          30,
          () -> watcher.value("SELECT pg_last_wal_replay_lsn() >= '" + position + "'").equals("t"));
    }
    return new Client(server(), primary.database(), user);
  }

  /** Repeats statements, and has their scans reported. */
  void traffic(Client primary, int times, String... templates) throws InterruptedException {
    try (Client application = follow(primary, "postgres")) {
      for (String template : templates) {
        application.repeat(times, template);
      }
      application.flushCounters();
    }
  }

  @Override
  public void close() {
    home.shell("pg_ctl -D " + folder + " -m immediate stop || true");
  }
}
