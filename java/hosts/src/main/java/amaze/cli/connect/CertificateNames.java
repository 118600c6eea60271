package amaze.cli.connect;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;

/**
 * The hosts that a certificate is for, by libpq's rules. The driver's differ both ways: it takes a
 * common name that an IP address among the alternative names overrules, and compares IPv6 as text.
 */
record CertificateNames(List<String> names, List<String> ips, Optional<String> commonName) {
  private static final int DNS_NAME = 2;
  private static final int IP_ADDRESS = 7;
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";

  static CertificateNames of(X509Certificate certificate) throws CertificateParsingException {
    Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
    alternatives = alternatives == null ? List.of() : alternatives;
    try {
      return new CertificateNames(
          ofType(alternatives, DNS_NAME),
          ofType(alternatives, IP_ADDRESS),
          new LdapName(certificate.getSubjectX500Principal().getName())
              .getRdns().stream()
                  .filter(part -> part.getType().equals("CN"))
                  .map(part -> part.getValue().toString())
                  .findFirst());
    } catch (InvalidNameException malformed) {
      throw new CertificateParsingException(malformed);
    }
  }

  static boolean isIp(String host) {
    return host.contains(":") || host.matches(OCTET + "(\\." + OCTET + "){3}");
  }

  boolean cover(String host) {
    return namesFor(host).anyMatch(name -> matches(name, host))
        || (isIp(host) && ips.stream().anyMatch(ip -> isSameIp(ip, host)));
  }

  /** For a message: what the host was compared with. */
  List<String> comparedWith(String host) {
    return Stream.concat(namesFor(host), ips.stream()).distinct().toList();
  }

  /** The common name counts only if no alternative name is of the host's kind. */
  private Stream<String> namesFor(String host) {
    boolean overruled = !(isIp(host) ? ips : names).isEmpty();
    return Stream.concat(names.stream(), overruled ? Stream.empty() : commonName.stream());
  }

  /** A star stands for the whole first label, and for nothing else. */
  private static boolean matches(String name, String host) {
    int dot = host.indexOf('.');
    return name.equalsIgnoreCase(host)
        || (dot > 0 && name.length() > 2 && name.equalsIgnoreCase("*" + host.substring(dot)));
  }

  private static boolean isSameIp(String one, String other) {
    try {
      return isIp(one) && InetAddress.getByName(one).equals(InetAddress.getByName(other));
    } catch (UnknownHostException malformed) {
      return false;
    }
  }

  private static List<String> ofType(Collection<List<?>> alternatives, int type) {
    return alternatives.stream()
        .filter(name -> name.get(0).equals(type))
        .map(name -> name.get(1).toString())
        .toList();
  }
}
