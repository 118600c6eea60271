package amaze.cli.connect;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.util.io.pem.PemObject;

/** libpq's sslcrl and sslcrldir. Unlike the JDK's checker, this never asks the network. */
record RevocationLists(List<X509CRL> lists) {
  private static final String KIND = "revocation list";
  private static final String HINT =
      "sslcrl names a file with a current list from each authority in the chain, and sslcrldir a"
          + " folder of them after \"openssl rehash\".";

  /** Empty if revocation is not to be checked. */
  static Optional<RevocationLists> find(ConnectionSettings settings) {
    Path file = settings.tlsFile("sslcrl", "root.crl");
    Optional<Path> folder = settings.get("sslcrldir").map(Path::of);
    boolean named = settings.get("sslcrl").isPresent();
    List<Path> files = new ArrayList<>();
    if (!Files.exists(file)) {
      if (named) {
        settings.warn(UserFiles.unusable(KIND, file, "there is no such file", HINT));
      }
    } else if (named || (folder.isEmpty() && !settings.is("sslrootcert", "system"))) {
      files.add(file);
    }
    folder.ifPresent(path -> files.addAll(hashedFiles(path, "r")));
    return files.isEmpty() && folder.isEmpty()
        ? Optional.empty()
        : Optional.of(new RevocationLists(files.stream().flatMap(RevocationLists::read).toList()));
  }

  /** The files that "openssl rehash" has named: with an r for lists, and none for certificates. */
  static List<Path> hashedFiles(Path folder, String mark) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(
              file -> file.getFileName().toString().matches("\\p{XDigit}{8}\\." + mark + "\\d+"))
          .filter(Files::exists)
          .sorted()
          .toList();
    } catch (IOException unreadable) {
      throw UserFiles.unusable(
          "folder", folder, "it is missing or closed", "Check sslcrldir and SSL_CERT_DIR.");
    }
  }

  /** As in libpq, every authority must have a current list. The chain ends with its root. */
  void check(List<X509Certificate> chain) {
    for (int i = 0; i < chain.size(); i++) {
      X509Certificate certificate = chain.get(i);
      X509Certificate issuer = chain.get(Math.min(i + 1, chain.size() - 1));
      List<X509CRL> current =
          lists.stream()
              .filter(
                  list ->
                      list.getIssuerX500Principal().equals(certificate.getIssuerX500Principal()))
              .filter(list -> isCurrentAndWhole(list) && isSignedBy(list, issuer))
              .toList();
      if (current.isEmpty()) {
        throw ConnectionErrors.of(
            "there is no current revocation list from " + certificate.getIssuerX500Principal(),
            HINT);
      }
      if (current.stream().anyMatch(list -> list.isRevoked(certificate))) {
        throw ConnectionErrors.of(
            "the certificate of " + certificate.getSubjectX500Principal() + " has been revoked",
            "The server needs a new certificate.");
      }
    }
  }

  /** A critical extension makes it a delta, or a list of only some certificates. */
  private static boolean isCurrentAndWhole(X509CRL list) {
    Instant now = Instant.now();
    Set<String> critical = list.getCriticalExtensionOIDs();
    return (critical == null || critical.isEmpty())
        && !list.getThisUpdate().toInstant().isAfter(now)
        && (list.getNextUpdate() == null || list.getNextUpdate().toInstant().isAfter(now));
  }

  private static boolean isSignedBy(X509CRL list, X509Certificate issuer) {
    try {
      list.verify(issuer.getPublicKey());
      return true;
    } catch (GeneralSecurityException forged) {
      return false;
    }
  }

  private static Stream<X509CRL> read(Path file) {
    List<X509CRL> lists = new ArrayList<>();
    try {
      for (PemObject block : Pem.blocks(UserFiles.read(KIND, file, HINT), "X509 CRL")) {
        lists.add(
            (X509CRL)
                CertificateFactory.getInstance("X.509")
                    .generateCRL(new ByteArrayInputStream(block.getContent())));
      }
    } catch (GeneralSecurityException | IOException malformed) {
      throw UserFiles.unusable(KIND, file, "it is damaged, or holds no list", HINT);
    }
    return lists.stream();
  }
}
