package amaze.cli.connect;

import amaze.command.Engine;
import amaze.command.Result;
import amaze.db.ConnectionRequest;
import amaze.db.Session;
import amaze.spi.EventListener;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the command and the sidecar share: one request, on a connection of its own. */
public final class JdbcHost {
  private JdbcHost() {}

  public static Result execute(
      JsonNode request, Function<ConnectionRequest, Connection> connect, EventListener events) {
    List<JdbcLink> opened = new ArrayList<>();
    List<JdbcLink> written = new ArrayList<>();
    try {
      Result result =
          Engine.execute(
              request,
              login -> {
                long began = System.nanoTime();
                JdbcLink link = new JdbcLink(connect.apply(login));
                opened.add(link);
                if (!login.isForReplica()) {
                  written.add(link);
                }
                // The sidecar logs in to its own server, and asks nothing that leaves a trace.
                if (!request.has("caller") || login.isForReplica()) {
                  link.stayInOneSession(
                      began, opened.size() == 1 ? () -> connect.apply(login) : null);
                }
                return link;
              },
              events);
      written.forEach(JdbcLink::commit);
      return result;
    } finally {
      opened.forEach(JdbcLink::close);
    }
  }

  /** For the lab, which works with the engine's parts. */
  public static <T> T inSession(Supplier<Connection> connect, Function<Session, T> work) {
    try (JdbcLink link = new JdbcLink(connect.get());
        Session session = new Session(any -> link, Optional.empty())) {
      return work.apply(session);
    }
  }
}
