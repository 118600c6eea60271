package amaze.cli.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import amaze.cli.connect.ConnectionSettings;
import amaze.cli.connect.Connector;
import amaze.cli.connect.JdbcHost;
import amaze.cli.connect.ReplicaLogin;
import amaze.cli.events.EventWriter;
import amaze.command.Result;
import amaze.db.ConnectionRequest;
import amaze.spi.AmazeException;
import amaze.spi.CancellationToken;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Writer;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The JVM that the extension's background worker starts for one call. It reads one request from
 * standard input and writes events to standard output. The end of its input ends it, as soon as no
 * index is left half built.
 *
 * <p>With the argument "cleanup" it only cleans up after another that has died on the same request.
 * With "watch" it is the {@link ProbationWatcher}.
 */
public final class Sidecar {
  private static final String LOGIN_HINT =
      "amaze's sidecar logs in as a superuser, by default over the server's own socket. Allow that in"
          + " pg_hba.conf, or set amaze.conninfo, as in 'host=localhost user=postgres passfile=/path/to/file'.";

  /** The exit code that has the worker clean up. The JVM takes the same when its heap is full. */
  private static final int NEEDS_CLEANUP = 3;

  private Sidecar() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);

    String line = input.readLine();
    CancellationToken stop = new CancellationToken();
    Thread watcher = new Thread(() -> haltAtEnd(input, stop), "caller watcher");
    watcher.setDaemon(true);
    watcher.start();
    String request = requireNonNullElse(line, "");
    Runtime.getRuntime()
        .halt(
            List.of(arguments).contains("watch")
                ? new ProbationWatcher(out, stop).run(Json.parse(request))
                : answer(request, out, stop, arguments));
  }

  /** Returns the exit code. */
  static int answer(String line, PrintStream out, CancellationToken stop, String... arguments) {
    AtomicBoolean cutOff = new AtomicBoolean();
    EventWriter.answer(
        line,
        event -> out.print(event + "\n"),
        stop,
        (request, events) -> {
          if (arguments.length > 0 && request instanceof ObjectNode fields) {
            // The caller's session may be gone by now.
            fields.put("command", arguments[0]).withObjectProperty("caller").remove("pid");
          }
          try {
            return execute(request, events);
          } catch (AmazeException failure) {
            cutOff.set(failure.endsRun() && !failure.is(SqlState.CANCELED));
            throw failure;
          }
        });
    return cutOff.get() ? NEEDS_CLEANUP : 0;
  }

  static Result execute(JsonNode request, EventListener events) {
    return JdbcHost.execute(
        request, login -> connect(request.path("connection"), login, events), events);
  }

  /**
   * The server's PG* variables say nothing about how amaze reaches it, so for its own login only
   * HOME is looked at.
   */
  private static Connection connect(
      JsonNode connection, ConnectionRequest login, EventListener events) {
    if (login.isForReplica()) {
      Map<String, String> files = new HashMap<>(System.getenv());
      files.keySet().retainAll(Set.of("HOME", "PGPASSFILE", "PGSERVICEFILE", "PGSYSCONFDIR"));
      return ReplicaLogin.open(login, files, events::warning);
    }
    if (login.kind() == ConnectionRequest.Kind.SERVER_PROCESS) {
      ConnectionSettings settings = new ConnectionSettings("", System.getenv(), Map.of());
      login.keywords().forEach(settings::set);
      return Connector.open(settings, LOGIN_HINT, events::warning);
    }
    Map<String, String> defaults = new HashMap<>(Map.of("application_name", "amaze sidecar"));
    List.of("host", "port", "user")
        .forEach(keyword -> defaults.put(keyword, connection.path(keyword).asText()));
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.keySet().retainAll(Set.of("HOME"));
    ConnectionSettings settings =
        new ConnectionSettings(connection.path("conninfo").asText(), environment, defaults);
    settings.set("dbname", connection.path("dbname").asText());
    login.keywords().forEach(settings::set);
    return Connector.open(settings, LOGIN_HINT, events::warning);
  }

  /** The server notices the closed connection, and stops whatever statement is running. */
  private static void haltAtEnd(BufferedReader input, CancellationToken stop) {
    try {
      input.transferTo(Writer.nullWriter());
    } catch (IOException closed) {
      // That is an end as well.
    }
    Runtime.getRuntime().halt(stop.request() ? 1 : NEEDS_CLEANUP);
  }
}
