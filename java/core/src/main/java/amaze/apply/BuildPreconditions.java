package amaze.apply;

import amaze.catalog.Bytes;
import amaze.db.Database;
import amaze.db.Row;
import amaze.text.Resources;
import java.io.File;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the server can take a build now. */
final class BuildPreconditions {
  /** The index, the files that sort it, and its WAL. */
  private static final double TIMES_ITS_SIZE = 3;

  private final Database database;
  private final DdlOptions ddlOptions;

  BuildPreconditions(Database database, DdlOptions ddlOptions) {
    this.database = database;
    this.ddlOptions = ddlOptions;
  }

  /** Throws {@link RetryPolicy#notNow}. */
  void require(long tableOid, Bytes size) {
    Row found =
        database.row(
            Resources.sql(BuildPreconditions.class, "obstacles.sql"),
            tableOid,
            ddlOptions.maxLag().toMillis(),
            ddlOptions.patience().toMillis(),
            ddlOptions.lockTimeout().toMillis());
    Optional<String> obstacle =
        found.optional("lag").or(() -> found.optional("transaction")).or(() -> shortage(size));
    if (obstacle.isPresent()) {
      throw RetryPolicy.notNow(obstacle.get());
    }
  }

  private Optional<String> shortage(Bytes size) {
    Bytes needed = size.times(TIMES_ITS_SIZE).plus(ddlOptions.minFree());
    return database.query(Resources.sql(BuildPreconditions.class, "disk.sql")).stream()
        .filter(row -> row.isTrue("local"))
        .flatMap(
            row ->
                Stream.of(row.text("file"), "pg_wal")
                    .flatMap(file -> free(row.text("folder"), file).stream()))
        .min(Comparator.naturalOrder())
        .filter(needed::exceeds)
        .map(free -> "the disk has " + free + " free, and the build and min_free need " + needed);
  }

  /** None where this process cannot see the server's files. */
  private static Optional<Bytes> free(String folder, String file) {
    // Files.getFileStore needs a mount point, which a chroot may lack.
    File place = new File(folder, file);
    return place.getTotalSpace() > 0
        ? Optional.of(new Bytes(place.getUsableSpace()))
        : Optional.empty();
  }
}
