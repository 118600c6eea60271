package amaze.cli;

import amaze.cli.connect.JdbcHost;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.StatStatementsSource;
import amaze.workload.WorkloadPlanner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The recorded statements with the values that amaze plans them with, which no output shows. */
final class PlannedTexts {
  static final EventListener IGNORED =
      new EventListener() {
        @Override
        public void progress(String phase, int done, int total) {}

        @Override
        public void notice(String message, String hint) {}

        @Override
        public void warning(String message, String hint) {}
      };

  private PlannedTexts() {}

  /** Of the statement that took most time, on the shared server. */
  static String first(Client dba) {
    // pg_stat_activity would show the values of its last statement.
    dba.run("SELECT");
    return of(Cluster.shared(), dba.database(), "postgres").get(0);
  }

  static List<String> of(Cluster cluster, String database, String role) {
    return JdbcHost.inSession(
        () -> connect(cluster, database, role),
        session ->
            WorkloadPlanner.plan(
                    DatabaseContext.of(session),
                    StatStatementsSource.read(session).statements(),
                    Deadline.NEVER,
                    IGNORED)
                .planned()
                .stream()
                .map(PlannedStatement::sql)
                .toList());
  }

  static Connection connect(Cluster cluster, String database, String role) {
    try {
      return cluster.connect(database, role);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
