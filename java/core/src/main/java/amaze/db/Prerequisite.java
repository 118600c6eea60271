package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Resources;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Something that amaze needs, and the fix if it is missing. */
public record Prerequisite(String name, String detail, Optional<String> fix) {
  static List<Prerequisite> ofServer(Database database) {
    return Stream.of("prerequisites.sql", "extension-schemas.sql")
        .flatMap(file -> database.query(Resources.sql(Prerequisite.class, file)).stream())
        .map(
            row ->
                new Prerequisite(row.text("prerequisite"), row.text("detail"), row.optional("fix")))
        .toList();
  }

  public static Prerequisite met(String name, String detail) {
    return new Prerequisite(name, detail, Optional.empty());
  }

  public static Prerequisite missing(String name, AmazeException failure) {
    return new Prerequisite(name, failure.message(), Optional.of(failure.hint().orElse("")));
  }

  public boolean ok() {
    return fix.isEmpty();
  }

  public boolean isAboutRecording() {
    return name.startsWith("pg_stat_statements");
  }

  /** What was recorded before tracking was turned off is still a workload. */
  public boolean allowsReading() {
    return ok() || name.endsWith("tracking");
  }

  public void require() {
    if (fix.isPresent()) {
      throw new AmazeException(SqlState.MISSING_PREREQUISITE, detail, fix.get());
    }
  }
}
