package amaze.cli.connect;

import amaze.spi.AmazeException;
import java.util.List;

/** libpq's require_auth: the ways in which a server may ask amaze to log in. */
final class AuthenticationMethods {
  private static final List<String> ALL =
      List.of("password", "md5", "gss", "sspi", "scram-sha-256", "oauth", "none");

  private AuthenticationMethods() {}

  /** Never empty, because the driver takes a list that forbids everything for no list at all. */
  static List<String> allowedBy(String value) {
    boolean negated = value.startsWith("!");
    List<String> parts = List.of(value.split(",", -1));
    String prefix = negated ? "!" : "";
    if (ALL.stream().filter(method -> parts.contains(prefix + method)).count() != parts.size()) {
      throw Keywords.invalid(
          "require_auth",
          value,
          "List some of " + String.join(", ", ALL) + " once each, all or none of them after a !");
    }
    List<String> allowed =
        ALL.stream()
            .filter(method -> parts.contains(prefix + method) != negated && !method.equals("oauth"))
            .toList();
    if (allowed.isEmpty()) {
      throw AmazeException.invalid(
          "require_auth leaves amaze no way to log in",
          "amaze has no OAuth. Allow another method, such as scram-sha-256.");
    }
    return allowed;
  }
}
