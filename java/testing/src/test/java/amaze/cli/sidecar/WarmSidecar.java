package amaze.cli.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.CancellationToken;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/**
 * The sidecar's code in the tests' own JVM. Most of a short call's CPU time goes into loading and
 * compiling classes, and the tests make more than a thousand calls. The extension's worker still
 * starts a child, which relays the request to this socket.
 *
 * <p>A call here cannot be ended from outside. A test that cancels or kills one asks for a real
 * process with {@code Client.useSidecarProcess()}.
 */
public final class WarmSidecar {
  private WarmSidecar() {}

  /** Serves until the JVM ends. */
  public static void listen(Path socket) {
    try {
      ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      server.bind(UnixDomainSocketAddress.of(socket));
      inBackground(() -> accept(server));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void accept(ServerSocketChannel server) {
    try {
      while (true) {
        SocketChannel caller = server.accept();
        inBackground(() -> answer(caller));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void answer(SocketChannel caller) {
    try (caller) {
      String request = new BufferedReader(Channels.newReader(caller, UTF_8)).readLine();
      PrintStream out = new PrintStream(Channels.newOutputStream(caller), true, UTF_8);
      Sidecar.answer(request, out, new CancellationToken());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "warm sidecar");
    thread.setDaemon(true);
    thread.start();
  }
}
