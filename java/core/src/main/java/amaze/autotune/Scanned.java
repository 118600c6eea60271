package amaze.autotune;

import amaze.apply.ManagedIndex;
import amaze.db.Database;
import amaze.text.Resources;
import java.time.Instant;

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

  /** The moment from which the server's counters hold every scan. */
  static Instant countedSince(Database database) {
    return database.row(Resources.sql(Scanned.class, "counted-since.sql")).instant("since");
  }
}
