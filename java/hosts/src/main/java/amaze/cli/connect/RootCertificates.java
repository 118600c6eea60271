package amaze.cli.connect;

import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.PKIXCertPathBuilderResult;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1OctetString;

/**
 * The certificate authorities of sslrootcert. Java's trust manager trusts whatever is in the file
 * without checking it, while libpq also checks the dates, limits and revocation of each authority.
 */
record RootCertificates(
    String source, List<X509Certificate> certificates, Optional<RevocationLists> revocations) {
  private static final String KIND = "root certificate";
  private static final String HINT =
      "Set sslrootcert to the file of the server's certificate authority, or to \"system\" if that"
          + " is a public one.";
  private static final String SERVER_AUTHENTICATION = "1.3.6.1.5.5.7.3.1";
  private static final String NAME_CONSTRAINTS = "2.5.29.30";
  private static final int CERTIFICATE_SIGNING = 5;

  /** Empty if there is no file and none is required. */
  static Optional<RootCertificates> find(ConnectionSettings settings, boolean required)
      throws GeneralSecurityException {
    if (settings.is("sslrootcert", "system")) {
      return Optional.of(
          new RootCertificates(
              "the system's store", ofSystem(settings), RevocationLists.find(settings)));
    }
    Path file = settings.tlsFile("sslrootcert", "root.crt");
    if (required || Files.exists(file)) {
      return Optional.of(
          new RootCertificates(
              "\"" + file + "\"",
              Pem.certificates(KIND, file, HINT),
              RevocationLists.find(settings)));
    }
    if (settings.get("sslrootcert").isPresent()) {
      settings.warn(
          UserFiles.unusable(
              KIND, file, "there is no such file, so the server is not verified", HINT));
    }
    return Optional.empty();
  }

  /** Throws unless the server's certificate, which is the first, leads to an authority. */
  void check(List<X509Certificate> shown) {
    X509Certificate server = shown.get(0);
    if (!isCurrent(server)) {
      throw ConnectionErrors.of(
          "the server's certificate is valid only from "
              + server.getNotBefore().toInstant()
              + " to "
              + server.getNotAfter().toInstant(),
          "The server needs a new certificate, unless this machine's clock is wrong.");
    }
    List<X509Certificate> chain;
    try {
      chain = chain(shown);
      checkLimits(chain);
    } catch (GeneralSecurityException | IOException untrusted) {
      throw ConnectionErrors.of(
          "no current authority in "
              + source
              + " has signed the server's certificate, which is from "
              + server.getIssuerX500Principal(),
          HINT);
    }
    revocations.ifPresent(lists -> lists.check(chain));
  }

  /** From the server's certificate to the highest one in the file. */
  private List<X509Certificate> chain(List<X509Certificate> shown) throws GeneralSecurityException {
    Set<X500Principal> subjects =
        certificates.stream().map(X509Certificate::getSubjectX500Principal).collect(toSet());
    Set<TrustAnchor> roots =
        certificates.stream()
            .filter(
                one ->
                    one.getIssuerX500Principal().equals(one.getSubjectX500Principal())
                        || !subjects.contains(one.getIssuerX500Principal()))
            .filter(one -> one.equals(shown.get(0)) || mayIssue(one))
            .filter(RootCertificates::isCurrent)
            .map(root -> new TrustAnchor(root, null))
            .collect(toSet());
    X509CertSelector server = new X509CertSelector();
    server.setCertificate(shown.get(0));
    PKIXBuilderParameters parameters = new PKIXBuilderParameters(roots, server);
    parameters.setRevocationEnabled(false);
    parameters.addCertStore(
        CertStore.getInstance(
            "Collection",
            new CollectionCertStoreParameters(
                Stream.concat(shown.stream(), certificates.stream()).toList())));
    PKIXCertPathBuilderResult found =
        (PKIXCertPathBuilderResult) CertPathBuilder.getInstance("PKIX").build(parameters);
    List<X509Certificate> chain = new ArrayList<>();
    found.getCertPath().getCertificates().forEach(link -> chain.add((X509Certificate) link));
    chain.add(found.getTrustAnchor().getTrustedCert());
    return chain;
  }

  /** What the path builder leaves out: what each certificate is for, and the root's own limits. */
  private static void checkLimits(List<X509Certificate> chain)
      throws CertificateException, IOException {
    X509CertSelector purpose = new X509CertSelector();
    purpose.setExtendedKeyUsage(Set.of(SERVER_AUTHENTICATION));
    X509Certificate root = chain.get(chain.size() - 1);
    byte[] constraints = root.getExtensionValue(NAME_CONSTRAINTS);
    X509CertSelector names = new X509CertSelector();
    names.setNameConstraints(
        constraints == null ? null : ASN1OctetString.getInstance(constraints).getOctets());
    boolean tooLong =
        root.getBasicConstraints() >= 0 && chain.size() - 2 > root.getBasicConstraints();
    if (tooLong || !names.match(chain.get(0)) || !chain.stream().allMatch(purpose::match)) {
      throw new CertificateException();
    }
  }

  private static boolean mayIssue(X509Certificate root) {
    boolean[] usage = root.getKeyUsage();
    return (root.getVersion() == 1 || root.getBasicConstraints() >= 0)
        && (usage == null || usage[CERTIFICATE_SIGNING]);
  }

  private static boolean isCurrent(X509Certificate certificate) {
    try {
      certificate.checkValidity();
      return true;
    } catch (CertificateException outOfDate) {
      return false;
    }
  }

  /** Java's own store, unless OpenSSL's variables name another. */
  private static List<X509Certificate> ofSystem(ConnectionSettings settings)
      throws GeneralSecurityException {
    Optional<String> file = settings.variable("SSL_CERT_FILE");
    Optional<String> folders = settings.variable("SSL_CERT_DIR");
    if (file.isEmpty() && folders.isEmpty()) {
      TrustManagerFactory java = TrustManagerFactory.getInstance("PKIX");
      java.init((KeyStore) null);
      return List.of(((X509TrustManager) java.getTrustManagers()[0]).getAcceptedIssuers());
    }
    return Stream.concat(
            file.map(Path::of).stream(),
            folders.stream()
                .flatMap(list -> Stream.of(list.split(File.pathSeparator)))
                .flatMap(folder -> RevocationLists.hashedFiles(Path.of(folder), "").stream()))
        .flatMap(
            path -> Pem.certificates(KIND, path, "Check SSL_CERT_FILE and SSL_CERT_DIR.").stream())
        .toList();
  }
}
