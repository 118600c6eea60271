package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Private keys as OpenSSL writes them. The JDK reads only PKCS #8, and few of its encryptions. */
final class PrivateKeys {
  private static final Pattern OLD_ENCRYPTION = Pattern.compile("DEK-Info: *([\\w-]+),(\\w+)");

  // Object identifiers of RFC 8018, in their encoded form.
  private static final String PBES2 = "2a864886f70d01050d";
  private static final String PBKDF2 = "2a864886f70d01050c";
  private static final Map<String, String> DIGESTS =
      Map.of(
          "2a864886f70d0207", "SHA1",
          "2a864886f70d0208", "SHA224",
          "2a864886f70d0209", "SHA256",
          "2a864886f70d020a", "SHA384",
          "2a864886f70d020b", "SHA512");

  private enum Encryption {
    DES_EDE3_CBC("2a864886f70d0307", "DESede", 24),
    AES_128_CBC("608648016503040102", "AES", 16),
    AES_192_CBC("608648016503040116", "AES", 24),
    AES_256_CBC("60864801650304012a", "AES", 32);

    private final String identifier;
    private final String algorithm;
    private final int keyBytes;

    Encryption(String identifier, String algorithm, int keyBytes) {
      this.identifier = identifier;
      this.algorithm = algorithm;
      this.keyBytes = keyBytes;
    }

    static Encryption of(String nameOrIdentifier) throws NoSuchAlgorithmException {
      return Stream.of(values())
          .filter(
              known ->
                  known.identifier.equals(nameOrIdentifier)
                      || known.name().replace('_', '-').equals(nameOrIdentifier))
          .findFirst()
          .orElseThrow(NoSuchAlgorithmException::new);
    }

    byte[] decrypt(byte[] key, byte[] vector, byte[] data) throws GeneralSecurityException {
      Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
      cipher.init(
          Cipher.DECRYPT_MODE,
          new SecretKeySpec(key, 0, keyBytes, algorithm),
          new IvParameterSpec(vector));
      return cipher.doFinal(data);
    }
  }

  private PrivateKeys() {}

  static boolean isEncrypted(Pem block) {
    return OLD_ENCRYPTION.matcher(block.headers()).find()
        || Der.of(block.bytes()).part(0).isSequence();
  }

  /** The public key says which kind it is, and on which curve. */
  static PrivateKey read(Pem block, String password, PublicKey partner)
      throws GeneralSecurityException, IOException {
    Der key = Der.of(isEncrypted(block) ? decrypt(block, password) : block.bytes());
    if (!key.part(1).isSequence()) {
      // RSA's PKCS #1 or EC's SEC 1, which PKCS #8 wraps with the name of the algorithm.
      key =
          Der.sequence(
              new Der(Der.INTEGER, new byte[1]),
              Der.of(partner.getEncoded()).part(0),
              new Der(Der.OCTETS, key.encoded()));
    }
    return KeyFactory.getInstance(partner.getAlgorithm())
        .generatePrivate(new PKCS8EncodedKeySpec(key.encoded()));
  }

  private static byte[] decrypt(Pem block, String password)
      throws GeneralSecurityException, IOException {
    Matcher header = OLD_ENCRYPTION.matcher(block.headers());
    if (header.find()) {
      byte[] vector = HexFormat.of().parseHex(header.group(2));
      return Encryption.of(header.group(1))
          .decrypt(oldKey(password, vector), vector, block.bytes());
    }
    Der whole = Der.of(block.bytes());
    if (whole.part(0).part(0).hex().equals(PBES2)) {
      return decryptPbes2(whole.part(0).part(1), password, whole.part(1).content());
    }
    EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(block.bytes());
    Cipher cipher = Cipher.getInstance(info.getAlgName());
    cipher.init(
        Cipher.DECRYPT_MODE,
        SecretKeyFactory.getInstance(info.getAlgName())
            .generateSecret(new PBEKeySpec(password.toCharArray())),
        info.getAlgParameters());
    return cipher.doFinal(info.getEncryptedData());
  }

  /** The JDK's own PBES2 lacks Triple DES, which "openssl req" uses by default. */
  private static byte[] decryptPbes2(Der scheme, String password, byte[] data)
      throws GeneralSecurityException {
    if (!scheme.part(0).part(0).hex().equals(PBKDF2)) {
      throw new NoSuchAlgorithmException();
    }
    Encryption encryption = Encryption.of(scheme.part(1).part(0).hex());
    Der derivation = scheme.part(0).part(1);
    List<Der> named = derivation.parts().stream().filter(Der::isSequence).toList();
    String digest =
        Optional.ofNullable(named.isEmpty() ? "SHA1" : DIGESTS.get(named.get(0).part(0).hex()))
            .orElseThrow(NoSuchAlgorithmException::new);
    PBEKeySpec recipe =
        new PBEKeySpec(
            password.toCharArray(),
            derivation.part(0).content(),
            new BigInteger(derivation.part(1).content()).intValue(),
            encryption.keyBytes * 8);
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmac" + digest).generateSecret(recipe).getEncoded();
    return encryption.decrypt(key, scheme.part(1).part(1).content(), data);
  }

  /** OpenSSL's EVP_BytesToKey: a chain of MD5 sums, salted with the start of the vector. */
  private static byte[] oldKey(String password, byte[] vector) throws GeneralSecurityException {
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    byte[] key = new byte[32];
    for (int done = 0; done < key.length; done += 16) {
      md5.update(key, 0, done);
      md5.update(password.getBytes(UTF_8));
      md5.update(vector, 0, 8);
      md5.digest(key, done, 16);
    }
    return key;
  }
}
