package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.text.Resources;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each statement of kinds.sql runs, and must get the indexes that the comment above it names. */
class StatementKindsIT {
  /** The indexes are given by their table and their first keys. */
  record Kind(String name, List<String> indexes, String sql) {
    boolean runsOn(int version) {
      return version >= 15 || !sql.startsWith("MERGE");
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static int version;
  private static List<String> advice;
  private static List<Map<String, String>> skipped;

  static Stream<Kind> kinds() {
    return Arrays.stream(Resources.text(StatementKindsIT.class, "kinds.sql").split("(?m)^-- "))
        .skip(1)
        .map(entry -> entry.split(": |\n", 3))
        .map(parts -> new Kind(parts[0], List.of(parts[1].split("; ")), parts[2]));
  }

  @BeforeAll
  static void runThemAllAndAsk() {
    try (Client dba = Client.withAmaze(Resources.sql(StatementKindsIT.class, "kinds-schema.sql"))) {
      version = dba.serverVersion();
      kinds().filter(kind -> kind.runsOn(version)).forEach(kind -> dba.repeat(3, kind.sql()));
      advice = dba.advice("'2GB', options => '{\"min_saving_pct\": 0}'");
      skipped =
          dba.rows(
              "SELECT query, skipped_because FROM amaze_explain()"
                  + " WHERE skipped_because IS NOT NULL AND query NOT LIKE '%pg\\_%'");
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void advisesTheIndex(Kind kind) {
    assumeTrue(kind.runsOn(version), "this server has no MERGE");

    for (String wanted : kind.indexes()) {
      assertThat(advice)
          .as(kind.name())
          .anyMatch(index -> index.replaceFirst(" USING \\w+", "").startsWith(wanted), wanted);
    }
  }

  @Test
  void skipsNone() {
    assertThat(skipped).isEmpty();
  }
}
