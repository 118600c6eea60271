package amaze.cli;

import amaze.cli.connect.ConnectionSettings;
import amaze.cli.connect.Connector;
import amaze.cli.connect.JdbcHost;
import amaze.cli.connect.ReplicaLogin;
import amaze.command.Result;
import amaze.spi.EventListener;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * How the command connects for one request.
 *
 * @param listener gets the warnings of a login
 * @param opened is shown each new connection
 */
record Connections(EventListener listener, UnaryOperator<Connection> opened) {
  private static final String LOGIN_HINT =
      "Name the server as for psql: a URI, keywords, or the PG* variables. A password comes from PGPASSWORD or ~/.pgpass.";

  Result execute(JsonNode request, Supplier<ConnectionSettings> server, EventListener events) {
    return JdbcHost.execute(
        request,
        login ->
            opened.apply(
                login.isForReplica()
                    ? ReplicaLogin.open(login, System.getenv(), listener::warning)
                    : Connector.open(server.get(), LOGIN_HINT, listener::warning)),
        events);
  }

  /** For a request with a snapshot. */
  Result executeOnThrowawayServer(JsonNode request, EventListener events) {
    try (ThrowawayServer scratch = new ThrowawayServer(request.at("/snapshot/server"))) {
      return execute(request, scratch::settings, events);
    }
  }
}
