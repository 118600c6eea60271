package amaze.migration;

import java.math.BigInteger;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The number of a migration that runs after all of a project's others. */
final class Versions {
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Versions() {}

  static String timestampAfter(Project project) {
    BigInteger now = new BigInteger(TIMESTAMP.format(project.now()));
    return last(project).map(parts -> now.max(parts[0].add(BigInteger.ONE))).orElse(now).toString();
  }

  /** 4.2 is followed by 4.3, and a timestamp by the present one. */
  static String next(Project project) {
    BigInteger[] parts = last(project).orElse(new BigInteger[] {BigInteger.ZERO});
    if (parts.length == 1 && parts[0].toString().matches("20\\d{12}")) {
      return timestampAfter(project);
    }
    parts[parts.length - 1] = parts[parts.length - 1].add(BigInteger.ONE);
    return Stream.of(parts).map(BigInteger::toString).collect(Collectors.joining("."));
  }

  private static Optional<BigInteger[]> last(Project project) {
    return project.earlier().stream()
        .map(it -> Stream.of(it.split("[._]")).map(BigInteger::new).toArray(BigInteger[]::new))
        .max(Arrays::compare);
  }
}
