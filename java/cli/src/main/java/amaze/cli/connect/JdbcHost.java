package amaze.cli.connect;

import amaze.command.Engine;
import amaze.command.Result;
import amaze.host.Events;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What the command and the sidecar share: one request, on a connection of its own. */
public final class JdbcHost {
  private JdbcHost() {}

  public static Result execute(JsonNode request, Supplier<Connection> connect, Events events) {
    List<Connection> opened = new ArrayList<>();
    try {
      return Engine.execute(
          request,
          () -> {
            opened.add(connect.get());
            return Connector.database(opened.get(0));
          },
          events);
    } finally {
      opened.forEach(JdbcHost::close);
    }
  }

  private static void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // The server cleans up after a broken connection too, and the run's own outcome matters more.
    }
  }
}
