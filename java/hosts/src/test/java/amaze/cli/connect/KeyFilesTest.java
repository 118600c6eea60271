package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.bouncycastle.util.io.pem.PemObject;

/** The readers of PEM and private keys. ConnectionIT gives them what OpenSSL writes. */
class KeyFilesTest {
  @Property(seed = "1")
  void aBlockIsFoundAmongOthers(@ForAll @Size(min = 1) byte[] content, @ForAll boolean windows)
      throws IOException {
    String text =
        """
        Comment: - not a header
        -----BEGIN EC PARAMETERS-----
        AAAA
        -----END EC PARAMETERS-----
        -----BEGIN EC PRIVATE KEY-----
        Proc-Type: 4,ENCRYPTED
        DEK-Info: AES-128-CBC,00

        %s
        -----END EC PRIVATE KEY-----"""
            .formatted(Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));

    assertThat(Pem.blocks(text.replace("\n", windows ? "\r\n" : "\n").getBytes(UTF_8), ".*KEY"))
        .singleElement()
        .satisfies(block -> assertThat(PrivateKeys.isEncrypted(block)).isTrue())
        .extracting(PemObject::getContent)
        .isEqualTo(content);
  }

  @Property(seed = "1")
  void aDamagedKeyFailsOnlyInWaysThatAreCaught(
      @ForAll @IntRange(max = 47) int place, @ForAll byte damage) throws GeneralSecurityException {
    KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    byte[] file = pair.getPrivate().getEncoded();
    file[place] ^= damage;

    Throwable failure =
        catchThrowable(() -> PrivateKeys.read(Pem.blocks(file, "").get(0), "", pair.getPublic()));

    if (damage == 0) {
      assertThat(failure).isNull();
    } else if (failure != null) {
      assertThat(failure)
          .isInstanceOfAny(
              GeneralSecurityException.class, IOException.class, IllegalArgumentException.class);
    }
  }
}
