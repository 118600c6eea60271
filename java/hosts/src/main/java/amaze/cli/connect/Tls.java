package amaze.cli.connect;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** libpq's TLS for one attempt to connect. The driver only decides when to start it. */
final class Tls implements X509TrustManager {
  private final ConnectionSettings settings;
  private final String host;
  private final String mode;
  private final Optional<RootCertificates> roots;
  private final Optional<ClientCertificate> client;
  private volatile @Nullable SSLSocket socket;

  Tls(ConnectionSettings settings, Address address) {
    this.settings = settings;
    host = address.host().replaceFirst("^\\[(.*)]$", "$1");
    String overTcp = mode(settings);
    mode = address.isSocket() ? "disable" : overTcp;
    try {
      // Where plain text would do, there is nothing to gain by refusing a certificate.
      roots =
          isRequired()
              ? RootCertificates.find(settings, mode.startsWith("verify"))
              : Optional.empty();
    } catch (GeneralSecurityException failure) {
      throw ConnectionErrors.of(
          "Java's trust store cannot be read: " + failure.getMessage(),
          "Set sslrootcert to a file.");
    }
    client = mode.equals("disable") ? Optional.empty() : ClientCertificate.find(settings);
  }

  /** The sslmode that holds over TCP. It throws if the keywords contradict each other. */
  private static String mode(ConnectionSettings settings) {
    boolean system = settings.is("sslrootcert", "system");
    String mode = settings.get("sslmode").orElse(system ? "verify-full" : "prefer");
    if (system && !mode.equals("verify-full")) {
      throw AmazeException.invalid(
          "sslmode=" + mode + " is too weak for sslrootcert=system",
          "Use sslmode=verify-full, since a public authority gives anyone a certificate.");
    }
    boolean optional = mode.equals("allow") || mode.equals("prefer");
    if (settings.is("sslnegotiation", "direct") && (optional || mode.equals("disable"))) {
      throw AmazeException.invalid(
          "sslmode=" + mode + " is too weak for sslnegotiation=direct",
          "Use sslmode=require, verify-ca or verify-full.");
    }
    if (versions(settings).isEmpty()) {
      throw AmazeException.invalid(
          "ssl_max_protocol_version is below ssl_min_protocol_version",
          "Raise it. The minimum is TLSv1.2 unless you set another.");
    }
    boolean needed =
        settings.is("sslcertmode", "require") || settings.is("channel_binding", "require");
    return optional && needed ? "require" : mode;
  }

  /** The driver's sslmode. It has nothing to verify, since this class does. */
  String driverMode() {
    return isRequired() ? "require" : mode;
  }

  boolean hasShownCertificate() {
    SSLSocket last = socket;
    return last != null && last.getSession().getLocalCertificates() != null;
  }

  Socket wrap(Socket plain, int port) throws IOException {
    SSLSocket secure;
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(client.stream().toArray(KeyManager[]::new), new TrustManager[] {this}, null);
      secure = (SSLSocket) context.getSocketFactory().createSocket(plain, host, port, true);
    } catch (GeneralSecurityException failure) {
      throw new IOException(failure);
    }
    SSLParameters parameters = secure.getSSLParameters();
    parameters.setProtocols(
        Stream.of(parameters.getProtocols())
            .filter(versions(settings)::contains)
            .toArray(String[]::new));
    parameters.setServerNames(serverNames());
    secure.setSSLParameters(parameters);
    socket = secure;
    return secure;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String keyExchange)
      throws CertificateException {
    try {
      roots.ifPresent(trusted -> trusted.check(List.of(chain)));
      if (mode.equals("verify-full")) {
        checkName(CertificateNames.of(chain[0]));
      }
      SSLSocket current = socket;
      if (settings.is("sslnegotiation", "direct")
          && (current == null || !"postgresql".equals(current.getHandshakeApplicationProtocol()))) {
        throw ConnectionErrors.of(
            "the server did not agree to PostgreSQL's protocol", ConnectionErrors.DIRECT_HINT);
      }
    } catch (AmazeException refusal) {
      throw new CertificateException(refusal);
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String keyExchange)
      throws CertificateException {
    throw new CertificateException("amaze is no server");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  private boolean isRequired() {
    return mode.equals("require") || mode.startsWith("verify");
  }

  private void checkName(CertificateNames names) {
    if (!names.cover(host)) {
      throw ConnectionErrors.of(
          "the server's certificate is for " + names.comparedWith(host) + ", not for " + host,
          "Set host to a name in the certificate. If that name does not lead to the server, add its"
              + " address as hostaddr.");
    }
  }

  private List<SNIServerName> serverNames() {
    try {
      return settings.get("sslsni").orElse("1").startsWith("1") && !CertificateNames.isIp(host)
          ? List.of(new SNIHostName(host))
          : List.of();
    } catch (IllegalArgumentException unfit) {
      // Such as a name with an underscore, which Java will not send.
      return List.of();
    }
  }

  private static List<String> versions(ConnectionSettings settings) {
    List<String> all = Keywords.TLS_VERSIONS;
    int lowest = all.indexOf(settings.get("ssl_min_protocol_version").orElse("TLSv1.2"));
    int highest = all.indexOf(settings.get("ssl_max_protocol_version").orElse("TLSv1.3"));
    return all.subList(lowest, Math.max(lowest, highest + 1));
  }
}
