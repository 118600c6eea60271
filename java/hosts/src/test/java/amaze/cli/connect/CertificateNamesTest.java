package amaze.cli.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificateNamesTest {
  @ParameterizedTest
  @CsvSource({
    // host, alternative name, alternative address, common name
    "db.test, , , db.test, true",
    "db.test, , 127.0.0.1, db.test, true",
    "db.test, other.test, , db.test, false",
    "127.0.0.1, other.test, , 127.0.0.1, true",
    "127.0.0.1, , 127.0.0.2, 127.0.0.1, false",
    "127.0.0.1, 127.0.0.1, , , true",
    "::1, , 0:0:0:0:0:0:0:1, , true",
    "localhost, , 127.0.0.1, , false",
    "a.db.test, *.DB.test, , , true",
    "db.test, *.db.test, , , false",
    "adb.test, *db.test, , , false"
  })
  void followsLibpq(String host, String name, String ip, String commonName, boolean covered) {
    CertificateNames names =
        new CertificateNames(
            Stream.ofNullable(name).toList(),
            Stream.ofNullable(ip).toList(),
            Optional.ofNullable(commonName));

    assertThat(names.cover(host)).isEqualTo(covered);
  }
}
