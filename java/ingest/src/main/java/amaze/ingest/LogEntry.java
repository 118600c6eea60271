package amaze.ingest;

/**
 * One message of a server log, in whichever format. What the log does not tell is empty.
 *
 * @param statement the one that an error has ended
 */
record LogEntry(
    Login login, String severity, String message, String detail, String context, String statement) {
  /** Whose message it is. */
  record Login(String session, String role, String database) {}

  /** Two servers in one log may have the same process ids. */
  LogEntry from(String server) {
    return server.isEmpty() || login.session().isEmpty()
        ? this
        : new LogEntry(
            new Login(server + " " + login.session(), login.role(), login.database()),
            severity,
            message,
            detail,
            context,
            statement);
  }
}
