package amaze.cli.connect;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Properties;
import org.postgresql.PGProperty;
import org.postgresql.util.PSQLException;

/** libpq's hostaddr: it connects to an address, while the driver goes on knowing only the name. */
public final class FixedAddressSocketFactory extends ConnectedSocketFactory {
  private final InetSocketAddress address;
  private final int timeoutMillis;

  public FixedAddressSocketFactory(Properties properties) throws PSQLException {
    address =
        new InetSocketAddress(
            properties.getProperty("socketFactoryArg"), PGProperty.PG_PORT.getInt(properties));
    timeoutMillis = PGProperty.CONNECT_TIMEOUT.getInt(properties) * 1000;
  }

  @Override
  public Socket createSocket() throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(address, timeoutMillis);
      return socket;
    } catch (IOException failure) {
      socket.close();
      throw failure;
    }
  }
}
