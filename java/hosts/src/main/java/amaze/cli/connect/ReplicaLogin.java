package amaze.cli.connect;

import amaze.db.ConnectionRequest;
import amaze.spi.AmazeException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Logs in to a replica, always to the database that the request is about. */
public final class ReplicaLogin {
  private static final String HINT =
      "Check its conninfo and pg_hba.conf. A password belongs in a passfile or a service file.";

  private ReplicaLogin() {}

  public static Connection open(
      ConnectionRequest login, Map<String, String> environment, Consumer<AmazeException> warn) {
    Map<String, String> written = ConnectionString.parse(login.conninfo());
    if (login.kind() == ConnectionRequest.Kind.REGISTERED_REPLICA
        && (written.containsKey("password") || written.containsKey("sslpassword"))) {
      throw AmazeException.invalid(
          "a replica's conninfo must hold no password, because it is stored in a table",
          "Put the password in a file, and name that with passfile=/path/to/file or service=name.");
    }
    if (Collections.disjoint(written.keySet(), List.of("host", "hostaddr", "port", "service"))) {
      throw AmazeException.invalid(
          "a replica's connection must name its host, port or service",
          "Write it as in 'host=replica1 user=postgres', or as a URI.");
    }
    ConnectionSettings settings =
        new ConnectionSettings(login.conninfo(), environment, login.keywords());
    settings.set("dbname", login.keywords().getOrDefault("dbname", ""));
    Connection connection = Connector.open(settings, HINT, warn);
    try {
      connection.setNetworkTimeout(Runnable::run, (int) login.silence().toMillis());
    } catch (SQLException failure) {
      throw JdbcLink.translate(failure);
    }
    return connection;
  }

  /** What messages call a replica that has no name. It holds no password. */
  public static String address(String conninfo, Map<String, String> environment) {
    return new ConnectionSettings(conninfo, environment, Map.of())
        .addresses().stream().map(Address::toString).collect(Collectors.joining(","));
  }
}
