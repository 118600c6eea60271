package amaze.llm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Collection;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** How requests reach the service: through which proxy, and trusting whom. */
final class ProxyAndTrustConfig {
  private static final int LONGEST_CA_FILE = 4 << 20;
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private ProxyAndTrustConfig() {}

  /** A redirect could take the prompt and the key elsewhere. Each call has a timeout of its own. */
  static OkHttpClient client(LlmSettings settings) {
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO);
    if (!settings.proxy().isEmpty()) {
      goThrough(client, settings.proxy());
    }
    if (!settings.caFile().isEmpty()) {
      trust(client, settings.caFile());
    }
    return client.build();
  }

  private static void goThrough(OkHttpClient.Builder client, String address) {
    HttpUrl proxy = HttpUrl.parse(address.contains("://") ? address : "http://" + address);
    if (proxy == null || proxy.isHttps()) {
      throw AmazeException.invalid(
          "the proxy's URL is not valid",
          "Set amaze.llm_proxy to one such as http://user:password@proxy:3128.");
    }
    client.proxy(
        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
    if (!proxy.username().isEmpty()) {
      String header = "Proxy-Authorization";
      String login = Credentials.basic(proxy.username(), proxy.password(), UTF_8);
      client.proxyAuthenticator(
          (route, response) -> {
            Request request = response.request();
            // Inside a tunnel it is the service that asks, and the proxy's password is not for it.
            boolean tunnelled = request.isHttps() && !request.method().equals("CONNECT");
            return tunnelled || request.header(header) != null
                ? null
                : request.newBuilder().header(header, login).build();
          });
    }
  }

  private static void trust(OkHttpClient.Builder client, String file) {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : certificates(in.readNBytes(LONGEST_CA_FILE))) {
        store.setCertificateEntry(Integer.toString(store.size()), certificate);
      }
      if (store.size() == 0) {
        throw new IOException("no certificate");
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, factory.getTrustManagers(), null);
      client.sslSocketFactory(
          context.getSocketFactory(), (X509TrustManager) factory.getTrustManagers()[0]);
    } catch (IOException | GeneralSecurityException | InvalidPathException failure) {
      throw new AmazeException(
          SqlState.FILE,
          "could not read certificates from " + Phrases.quoted(file),
          "Point amaze.llm_ca_file at a readable PEM or DER file.");
    }
  }

  /** Bundles have comments, byte order marks and keys between their certificates. */
  private static Collection<? extends Certificate> certificates(byte[] file)
      throws GeneralSecurityException {
    String blocks =
        CERTIFICATE
            .matcher(new String(file, UTF_8))
            .results()
            .map(MatchResult::group)
            .collect(joining("\n"));
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(
            new ByteArrayInputStream(blocks.isEmpty() ? file : blocks.getBytes(UTF_8)));
  }
}
