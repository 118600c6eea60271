package amaze.cli.connect;

import amaze.spi.AmazeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.util.io.pem.PemObject;
import org.postgresql.ssl.BaseX509KeyManager;
import org.postgresql.util.PSQLException;

/** The certificate and key that amaze shows a server which asks for one. */
final class ClientCertificate extends BaseX509KeyManager {
  private static final String KEY = "private key";
  private static final String KEY_HINT =
      "sslkey names the key of sslcert, in PEM or DER, and sslpassword opens it.";
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
    this.chain = chain;
    this.key = key;
  }

  /** Files that cannot be used are a warning, since the server may not need a certificate. */
  static Optional<ClientCertificate> find(ConnectionSettings settings) {
    if (settings.is("sslcertmode", "disable")) {
      return Optional.empty();
    }
    Path certificate = settings.tlsFile("sslcert", "postgresql.crt");
    Path key = settings.tlsFile("sslkey", "postgresql.key");
    if (!Files.exists(key) && Files.exists(settings.tlsFile("sslkey", "postgresql.pk8"))) {
      key = settings.tlsFile("sslkey", "postgresql.pk8");
    }
    try {
      if (key.toString().matches("(?is).*\\.(p12|pfx)")) {
        return Optional.of(ofStore(key, settings));
      }
      if (settings.get("sslcert").isEmpty() && !Files.exists(certificate)) {
        return Optional.empty();
      }
      List<X509Certificate> chain =
          Pem.certificates(
              "client certificate", certificate, "sslcert names a file in PEM or DER.");
      return Optional.of(
          new ClientCertificate(chain, readKey(key, chain.get(0).getPublicKey(), settings)));
    } catch (AmazeException unusable) {
      settings.warn(unusable);
      return Optional.empty();
    }
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  private static PrivateKey readKey(Path file, PublicKey publicKey, ConnectionSettings settings) {
    String password = settings.get("sslpassword").orElse("");
    byte[] bytes = readSecret(file, settings);
    String why = "it holds no private key";
    try {
      List<PemObject> blocks = Pem.blocks(bytes, ".*PRIVATE KEY");
      if (!blocks.isEmpty()) {
        why =
            !PrivateKeys.isEncrypted(blocks.get(0))
                ? "it is not the key of the certificate"
                : password.isEmpty()
                    ? "it is encrypted, and no sslpassword was given"
                    : "sslpassword is wrong, or it is not the key of the certificate";
        PrivateKey key = PrivateKeys.read(blocks.get(0), password, publicKey);
        if (arePair(key, publicKey)) {
          return key;
        }
      }
    } catch (NoSuchAlgorithmException unknown) {
      throw UserFiles.unusable(
          KEY,
          file,
          "amaze does not know its encryption",
          "Convert it with \"openssl pkcs8 -topk8 -v2 aes-256-cbc\".");
    } catch (GeneralSecurityException | IOException | IllegalArgumentException wrong) {
      // The library's message, such as one about padding, says less than the reason above.
    }
    throw UserFiles.unusable(KEY, file, why, KEY_HINT);
  }

  private static boolean arePair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    String algorithm = SIGNATURES.get(publicKey.getAlgorithm());
    if (algorithm == null) {
      // The server will tell.
      return true;
    }
    Signature signature = Signature.getInstance(algorithm);
    signature.initSign(key);
    signature.update((byte) 1);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update((byte) 1);
    return signature.verify(signed);
  }

  /** PKCS #12, which Java programs use and libpq does not. */
  private static ClientCertificate ofStore(Path file, ConnectionSettings settings) {
    char[] password = settings.get("sslpassword").orElse("").toCharArray();
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(readSecret(file, settings)), password);
      for (String alias :
          store.isKeyEntry("user") ? List.of("user") : Collections.list(store.aliases())) {
        if (store.getKey(alias, password) instanceof PrivateKey key
            && store.getCertificateChain(alias) != null) {
          return new ClientCertificate(
              Stream.of(store.getCertificateChain(alias)).map(X509Certificate.class::cast).toList(),
              key);
        }
      }
      throw UserFiles.unusable(KEY, file, "it holds no key with a certificate", KEY_HINT);
    } catch (GeneralSecurityException | IOException wrong) {
      throw UserFiles.unusable(KEY, file, "sslpassword is wrong, or it is not PKCS #12", KEY_HINT);
    }
  }

  /** Java's tools never checked who can read a binary key, so for those it is only a warning. */
  private static byte[] readSecret(Path file, ConnectionSettings settings) {
    byte[] bytes = UserFiles.read(KEY, file, KEY_HINT);
    try {
      if (!UserFiles.WINDOWS) {
        validateKeyFilePermissions(file);
      }
    } catch (PSQLException open) {
      String hint = "Run chmod 600 on it. If root owns it, 640 will do.";
      if (Pem.isPem(bytes)) {
        throw UserFiles.unusable(KEY, file, "it has group or world access", hint);
      }
      settings.warn(
          AmazeException.invalid(
              "the private key \"" + file + "\" has group or world access", hint));
    }
    return bytes;
  }
}
