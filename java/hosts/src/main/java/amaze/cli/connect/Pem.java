package amaze.cli.connect;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Files in PEM, which may hold certificates, keys and comments in any order, or in DER. */
final class Pem {
  private Pem() {}

  static boolean isPem(byte[] file) {
    return UserFiles.text(file).contains("-----BEGIN ");
  }

  /** The blocks whose label matches a pattern. A file in DER is one block. */
  static List<PemObject> blocks(byte[] file, String label) throws IOException {
    if (!isPem(file)) {
      return List.of(new PemObject("", file));
    }
    List<PemObject> blocks = new ArrayList<>();
    try (PemReader reader = new PemReader(new StringReader(UserFiles.text(file)))) {
      for (PemObject block = reader.readPemObject();
          block != null;
          block = reader.readPemObject()) {
        blocks.add(block);
      }
    } catch (DecoderException malformed) {
      throw new IOException(malformed);
    }
    return blocks.stream().filter(block -> block.getType().matches(label)).toList();
  }

  /** The certificates of a file, of which there must be one at least. */
  static List<X509Certificate> certificates(String kind, Path file, String hint) {
    List<X509Certificate> certificates = new ArrayList<>();
    try {
      for (PemObject block :
          blocks(UserFiles.read(kind, file, hint), "(X509 )?CERTIFICATE|PKCS7")) {
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(block.getContent()))
            .forEach(certificate -> certificates.add((X509Certificate) certificate));
      }
    } catch (CertificateException | IOException malformed) {
      throw UserFiles.unusable(kind, file, "it is damaged, or holds no certificate", hint);
    }
    if (certificates.isEmpty()) {
      throw UserFiles.unusable(kind, file, "it holds no certificate", hint);
    }
    return certificates;
  }
}
