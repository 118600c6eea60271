package amaze.index.unused;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.Replica;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** For how long the server and its replicas have all been counting the scans of its indexes. */
public final class StatsAge {
  /** For how long an index must have had no scan to be unused: a quarter, and a week to spare. */
  public static final Duration LONG_ENOUGH = Duration.ofDays(100);

  /** The age of the transaction of a table's last ANALYZE, which only a superuser may read. */
  private static final String ANALYZED =
      "SELECT min(age(s.xmin)) FROM pg_statistic s WHERE s.starelid = i.indrelid";

  private final Row facts;
  private final Map<Long, Duration> indexAges = new HashMap<>();
  private final Duration age;
  private final boolean coversDatabase;
  private final List<String> replicas;
  private final Optional<String> whyNotCounting;

  /** Only a superuser can see whether the database is younger than the server's counters. */
  private final boolean isUpperBound;

  public StatsAge(Session session) {
    Database database = session.database();
    facts = state(database);
    Duration counted = age(facts);
    Optional<Duration> ofDatabase = Optional.empty();
    if (!facts.isTrue("was_reset") && session.isSuperuser()) {
      for (Row created : database.query(Resources.sql(StatsAge.class, "database-age.sql"))) {
        counted = age(created);
        ofDatabase = Optional.of(counted);
      }
    }
    for (Row replica : session.replicas().read(its -> state(its.database()))) {
      counted = Collections.min(List.of(counted, age(replica)));
    }
    age = counted;
    coversDatabase = ofDatabase.equals(Optional.of(age));
    List<Replica> read = session.replicas().all().stream().filter(Replica::isReadable).toList();
    replicas = read.stream().map(Replica::name).toList();
    whyNotCounting =
        Optional.of("track_counts is off")
            .filter(
                any -> !facts.isTrue("counting") || !read.stream().allMatch(Replica::isCounting))
            .or(session.replicas()::whyIncomplete);
    isUpperBound = !facts.isTrue("was_reset") && !session.isSuperuser();
    database
        .query(
            Resources.sql(StatsAge.class, "index-ages.sql")
                .replace(":analyzed", session.isSuperuser() ? ANALYZED : "0"))
        .forEach(row -> indexAges.put(row.integer("oid"), age(row)));
  }

  /** Its "identity" changes whenever counts are lost, and "counting" covers every role. */
  public static Row state(Database database) {
    String sql = Resources.sql(StatsAge.class, "counters.sql");
    return PartCounters.ofCluster(database, sql, database.row(sql));
  }

  public Duration age() {
    return age;
  }

  /** The age that they are known to have: where it is in doubt, that of their oldest entry. */
  public Duration certainAge() {
    Duration oldest =
        Duration.ofMillis(facts.optional("oldest_entry").map(Long::parseLong).orElse(0L));
    return isUpperBound ? Collections.min(List.of(oldest, age)) : age;
  }

  /**
   * For a redesign, which a person applies. If no scan since the database's creation was lost,
   * there is no more evidence to be had today about an index that dates from its first day.
   */
  public Duration enoughForRedesign() {
    return coversDatabase ? Collections.min(List.of(LONG_ENOUGH, age.minusDays(1))) : LONG_ENOUGH;
  }

  public boolean areCounting() {
    return whyNotCounting.isEmpty();
  }

  public Optional<String> whyNotCounting() {
    return whyNotCounting;
  }

  /** Two sentences: how far back they go, and whose scans they miss. */
  public String describe() {
    long connected = facts.integer("replicas");
    if (!replicas.isEmpty()) {
      return "The scan counters of this server and of "
          + Phrases.some(replicas, 5)
          + " all cover "
          + (isUpperBound ? "at most " : "")
          + "the last "
          + Phrases.duration(age)
          + ".";
    }
    return (facts.isTrue("was_reset")
            ? "The scan counters cover the last "
            : "The scan counters were never reset, and cover "
                + (isUpperBound ? "at most" : "about")
                + " the last ")
        + Phrases.duration(age)
        + (facts.isTrue("standby")
            ? ". This is a replica: the primary and other replicas keep their own counters."
            : ". Replicas keep their own counters"
                + (connected == 0 ? "." : ", and this server has " + connected + " connected."));
  }

  /** The most that its age can be, where it is known to be younger than the counters. */
  public Optional<Duration> ageIfYounger(BuiltIndex index) {
    // Nothing tells when a shard was moved, or whether a secondary node reads it.
    if (index.isDistributed()
        && (index.row().isTrue("moved") || facts.optional("secondaries").isPresent())) {
      return Optional.of(Duration.ZERO);
    }
    return index.leaves().stream()
        .map(leaf -> indexAges.getOrDefault(leaf.oid(), age))
        .max(Comparator.naturalOrder())
        .filter(oldest -> oldest.compareTo(age) < 0);
  }

  private static Duration age(Row row) {
    return Duration.ofMillis(Math.max(0, row.integer("age")));
  }
}
