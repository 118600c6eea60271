package amaze.cli.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Properties;
import javax.net.SocketFactory;
import org.postgresql.PGProperty;
import org.postgresql.util.PSQLException;

/**
 * Connects pgJDBC to a Unix socket, or to libpq's hostaddr while the driver goes on knowing only
 * the host's name. The driver builds this class by name, and leaves a socket alone that is
 * connected.
 */
public final class ConnectedSocketFactory extends SocketFactory {
  private final String address;
  private final int port;
  private final int timeoutMillis;
  private final String requiredPeer;

  /** The property socketFactoryArg holds the socket's path or an IP address. */
  public ConnectedSocketFactory(Properties properties) throws PSQLException {
    address = properties.getProperty("socketFactoryArg", "");
    port = PGProperty.PG_PORT.getInt(properties);
    timeoutMillis = PGProperty.CONNECT_TIMEOUT.getInt(properties) * 1000;
    requiredPeer = properties.getProperty("requirepeer", "");
  }

  @Override
  public Socket createSocket() throws IOException {
    Socket socket = address.startsWith("/") ? new UnixSocket(Path.of(address)) : new Socket();
    try {
      if (socket instanceof UnixSocket local) {
        checkPeer(local);
      } else {
        socket.connect(new InetSocketAddress(address, port), timeoutMillis);
      }
      return socket;
    } catch (IOException failure) {
      socket.close();
      throw failure;
    }
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }

  private void checkPeer(UnixSocket socket) throws IOException {
    String peer = requiredPeer.isEmpty() ? "" : socket.peer().orElse("");
    if (!peer.equals(requiredPeer)) {
      throw new IOException(
          ConnectionErrors.of(
              peer.isEmpty()
                  ? "this system does not tell who runs the server"
                  : "the server is run by \"" + peer + "\", not by \"" + requiredPeer + "\"",
              "Check the socket's folder, and requirepeer or PGREQUIREPEER."));
    }
  }
}
