package amaze.cli.connect;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Properties;

/** Lets pgJDBC use a Unix socket, and so log in by peer. The driver builds it by name. */
public final class UnixSocketFactory extends ConnectedSocketFactory {
  private final Path path;
  private final String requiredPeer;

  public UnixSocketFactory(Properties properties) {
    path = Path.of(properties.getProperty("socketFactoryArg", ""));
    requiredPeer = properties.getProperty("requirepeer", "");
  }

  @Override
  public Socket createSocket() throws IOException {
    UnixSocket socket = new UnixSocket(path);
    String peer = requiredPeer.isEmpty() ? "" : socket.peer().orElse("");
    if (!peer.equals(requiredPeer)) {
      socket.close();
      throw new IOException(
          ConnectionErrors.of(
              peer.isEmpty()
                  ? "this system does not tell who runs the server"
                  : "the server is run by \"" + peer + "\", not by \"" + requiredPeer + "\"",
              "Check the socket's folder, and requirepeer or PGREQUIREPEER."));
    }
    return socket;
  }
}
