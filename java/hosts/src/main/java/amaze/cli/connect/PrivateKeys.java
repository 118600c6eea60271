package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCS12PBEParams;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.io.pem.PemHeader;
import org.bouncycastle.util.io.pem.PemObject;

/**
 * Private keys as OpenSSL writes them. The JDK reads only PKCS #8, and few of its encryptions.
 * Bouncy Castle parses and the JDK decrypts, since Oracle's JDK refuses a provider in an unsigned
 * jar.
 */
final class PrivateKeys {
  private enum Encryption {
    DES_EDE3_CBC(PKCSObjectIdentifiers.des_EDE3_CBC, "DESede", 24),
    AES_128_CBC(NISTObjectIdentifiers.id_aes128_CBC, "AES", 16),
    AES_192_CBC(NISTObjectIdentifiers.id_aes192_CBC, "AES", 24),
    AES_256_CBC(NISTObjectIdentifiers.id_aes256_CBC, "AES", 32);

    private final String oid;
    private final String algorithm;
    private final int keyBytes;

    Encryption(ASN1ObjectIdentifier oid, String algorithm, int keyBytes) {
      this.oid = oid.getId();
      this.algorithm = algorithm;
      this.keyBytes = keyBytes;
    }

    static Encryption of(String nameOrOid) throws NoSuchAlgorithmException {
      return Stream.of(values())
          .filter(known -> List.of(known.oid, known.name().replace('_', '-')).contains(nameOrOid))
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

  static boolean isEncrypted(PemObject block) throws IOException {
    return !block.getHeaders().isEmpty()
        || (ASN1Primitive.fromByteArray(block.getContent()) instanceof ASN1Sequence parts
            && parts.size() > 0
            && parts.getObjectAt(0) instanceof ASN1Sequence);
  }

  /** The public key says which kind it is, and on which curve. */
  static PrivateKey read(PemObject block, String password, PublicKey publicKey)
      throws GeneralSecurityException, IOException {
    AlgorithmIdentifier algorithm =
        SubjectPublicKeyInfo.getInstance(publicKey.getEncoded()).getAlgorithm();
    try {
      ASN1Sequence key =
          ASN1Sequence.getInstance(
              isEncrypted(block) ? decrypt(block, password) : block.getContent());
      // Otherwise it is RSA's PKCS #1 or EC's SEC 1, which PKCS #8 wraps with the algorithm.
      boolean isPkcs8 = key.getObjectAt(1) instanceof ASN1Sequence;
      byte[] pkcs8 = (isPkcs8 ? key : new PrivateKeyInfo(algorithm, key)).getEncoded();
      return KeyFactory.getInstance(publicKey.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    } catch (RuntimeException malformed) {
      throw new InvalidKeySpecException(malformed);
    }
  }

  private static byte[] decrypt(PemObject block, String password) throws GeneralSecurityException {
    for (Object each : block.getHeaders()) {
      if (each instanceof PemHeader header && header.getName().equals("DEK-Info")) {
        String[] nameAndVector = header.getValue().split(",", 2);
        byte[] vector = HexFormat.of().parseHex(nameAndVector[1]);
        return Encryption.of(nameAndVector[0])
            .decrypt(traditionalKey(password, vector), vector, block.getContent());
      }
    }
    EncryptedPrivateKeyInfo info = EncryptedPrivateKeyInfo.getInstance(block.getContent());
    AlgorithmIdentifier scheme = info.getEncryptionAlgorithm();
    if (scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)) {
      return decryptPbes2(
          PBES2Parameters.getInstance(scheme.getParameters()), password, info.getEncryptedData());
    }
    String name = scheme.getAlgorithm().getId();
    Cipher cipher = Cipher.getInstance(name);
    PKCS12PBEParams parameters = PKCS12PBEParams.getInstance(scheme.getParameters());
    cipher.init(
        Cipher.DECRYPT_MODE,
        SecretKeyFactory.getInstance(name).generateSecret(new PBEKeySpec(password.toCharArray())),
        new PBEParameterSpec(parameters.getIV(), parameters.getIterations().intValue()));
    return cipher.doFinal(info.getEncryptedData());
  }

  /** The JDK's own PBES2 lacks Triple DES, which "openssl req" uses by default. */
  private static byte[] decryptPbes2(PBES2Parameters scheme, String password, byte[] data)
      throws GeneralSecurityException {
    if (!scheme.getKeyDerivationFunc().getAlgorithm().equals(PKCSObjectIdentifiers.id_PBKDF2)) {
      throw new NoSuchAlgorithmException();
    }
    Encryption encryption = Encryption.of(scheme.getEncryptionScheme().getAlgorithm().getId());
    PBKDF2Params derivation =
        PBKDF2Params.getInstance(scheme.getKeyDerivationFunc().getParameters());
    PBEKeySpec spec =
        new PBEKeySpec(
            password.toCharArray(),
            derivation.getSalt(),
            derivation.getIterationCount().intValue(),
            encryption.keyBytes * 8);
    // The provider knows the name that belongs to the identifier, such as HmacSHA256.
    String prf = derivation.getPrf().getAlgorithm().getId();
    String hmac = Mac.getInstance(prf).getProvider().getService("Mac", prf).getAlgorithm();
    return encryption.decrypt(
        SecretKeyFactory.getInstance("PBKDF2With" + hmac).generateSecret(spec).getEncoded(),
        ASN1OctetString.getInstance(scheme.getEncryptionScheme().getParameters()).getOctets(),
        data);
  }

  /** OpenSSL's EVP_BytesToKey: a chain of MD5 sums, salted with the start of the vector. */
  private static byte[] traditionalKey(String password, byte[] vector)
      throws GeneralSecurityException {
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
