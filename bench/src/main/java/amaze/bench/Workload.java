package amaze.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The queries of a run.
 *
 * @param seen those that the advisors get
 * @param unseen the same with other values
 */
record Workload(Queries seen, Optional<Queries> unseen, boolean onlyUnseen) {
  static Workload of(Flags flags) throws IOException {
    Path seen = flags.queries().orElse(null);
    if (seen == null) {
      seen = flags.folder().resolve("queries");
      Tpch.writeQueries(seen);
    }
    Optional<Path> unseen = flags.unseen();
    return new Workload(
        Queries.read(seen),
        unseen.isEmpty() ? Optional.empty() : Optional.of(Queries.read(unseen.get())),
        flags.onlyUnseen);
  }

  /** Those on which advisors are compared. */
  Queries headline() {
    return unseen.orElse(seen);
  }

  List<Queries> timed() {
    return unseen.isEmpty() || onlyUnseen ? List.of(headline()) : List.of(headline(), seen);
  }

  boolean hasWrites() {
    return seen.hasWrites() || headline().hasWrites();
  }
}
