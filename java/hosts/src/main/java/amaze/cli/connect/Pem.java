package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** One block of a PEM file, which may hold certificates, keys and comments in any order. */
record Pem(String headers, String base64) {
  private static final Pattern BLOCK =
      Pattern.compile(
          "-----BEGIN ([A-Z0-9 ]+)-----\\s*+((?:[\\w-]++:.*+\\s++)*+)([^-]*+)-----END ");

  static boolean isPem(byte[] file) {
    return new String(file, ISO_8859_1).contains("-----BEGIN ");
  }

  /** The blocks whose label matches a pattern. A file that is not PEM is taken for one in DER. */
  static List<Pem> blocks(byte[] file, String label) {
    if (!isPem(file)) {
      return List.of(new Pem("", Base64.getEncoder().encodeToString(file)));
    }
    return BLOCK
        .matcher(new String(file, ISO_8859_1))
        .results()
        .filter(block -> block.group(1).matches(label))
        .map(block -> new Pem(block.group(2), block.group(3)))
        .toList();
  }

  /** The certificates of a file, of which there must be one at least. */
  static List<X509Certificate> certificates(String kind, Path file, String hint) {
    List<X509Certificate> certificates = new ArrayList<>();
    try {
      for (Pem block : blocks(UserFiles.read(kind, file, hint), "(X509 )?CERTIFICATE|PKCS7")) {
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(block.bytes()))
            .forEach(certificate -> certificates.add((X509Certificate) certificate));
      }
    } catch (CertificateException | IllegalArgumentException malformed) {
      throw UserFiles.unusable(kind, file, "it is damaged, or holds no certificate", hint);
    }
    if (certificates.isEmpty()) {
      throw UserFiles.unusable(kind, file, "it holds no certificate", hint);
    }
    return certificates;
  }

  byte[] bytes() {
    return Base64.getMimeDecoder().decode(base64);
  }
}
