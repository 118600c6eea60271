package amaze.cli.connect;

import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.WrappedFactory;

/**
 * Hands pgJDBC's socket to a {@link Tls}. The driver builds this class by name and passes it only
 * text, so the text is a key to a registered object.
 */
public final class TlsSocketFactory extends WrappedFactory {
  private static final Map<String, Tls> REGISTERED = new ConcurrentHashMap<>();

  private final @Nullable Tls tls;

  public TlsSocketFactory(String key) {
    tls = REGISTERED.get(key);
  }

  static void register(Tls tls, Properties properties) {
    String key = UUID.randomUUID().toString();
    REGISTERED.put(key, tls);
    properties.setProperty("sslmode", tls.driverMode());
    properties.setProperty("sslfactory", TlsSocketFactory.class.getName());
    properties.setProperty("sslfactoryarg", key);
  }

  static void unregister(Tls tls) {
    REGISTERED.values().remove(tls);
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    if (tls == null) {
      throw new IOException("the attempt to connect is over");
    }
    return tls.wrap(plain, port);
  }
}
