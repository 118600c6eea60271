package amaze.autotune;

import amaze.apply.ManagedIndex;
import amaze.db.Session;
import amaze.text.Resources;
import java.time.Instant;
import java.util.Collections;
import java.util.function.Function;

/** Whether any statement has scanned an index since it was built. */
enum Scanned {
  YES,
  NO,
  /** No scan shows, but the counters may have missed some. */
  UNKNOWN;

  static Scanned of(ManagedIndex index, Instant countedSince) {
    if (index.scans() > 0 || index.build().scans() > 0) {
      return YES;
    }
    return countedSince.isAfter(index.build().started()) ? UNKNOWN : NO;
  }

  /** The moment from which the counters of the server and its replicas hold every scan. */
  static Instant countedSince(Session session) {
    Function<Session, Instant> since =
        server ->
            server
                .database()
                .row(Resources.sql(Scanned.class, "counted-since.sql"))
                .instant("since");
    Instant latest = Collections.max(session.replicas().readWithPrimary(since));
    return session.replicas().whyIncomplete().isPresent() ? Instant.MAX : latest;
  }
}
