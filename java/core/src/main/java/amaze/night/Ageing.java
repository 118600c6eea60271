package amaze.night;

import amaze.apply.Bars;
import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.Journal;
import amaze.apply.Owned;
import amaze.apply.Works;
import amaze.db.Row;
import amaze.history.TableState;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.traffic.Traffic;
import amaze.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What time does to amaze's indexes: it retires the unused, and lifts the bars that have lost their
 * reason.
 */
public final class Ageing {
  /** Long enough to hold a statement that runs once a month. */
  private static final int EVIDENCE_NIGHTS = 35;

  /** Twice the ratio below which an index is reverted, so that it does not come and go. */
  private static final double OUTWEIGHS = 4;

  private final Works works;
  private final Traffic traffic;

  public Ageing(Works works, Traffic traffic) {
    this.works = works;
    this.traffic = traffic;
  }

  /** Notes which indexes are in use, and gives each one's scans since the last night. */
  public Map<Build, Long> noteUse(Workload workload) {
    Map<Build, Long> scans = new HashMap<>();
    String now = works.ledger().now().toString();
    for (Owned index : works.ledger().owned()) {
      Build build = index.build();
      // A counter that has fallen was reset, and what it had counted until then is not known.
      scans.put(
          build, index.scans() < build.scans() ? index.scans() : index.scans() - build.scans());
      boolean planned =
          Ties.readers(index, workload)
              .flatMap(each -> Traffic.key(each.statement()).stream())
              .anyMatch(key -> traffic.callsOfLast(1, key) > 0);
      if (planned || index.scans() != build.scans()) {
        works.ledger().update(build, Json.object().put("scans", index.scans()).put("used_at", now));
      }
    }
    return scans;
  }

  /** After {@link #noteUse}. */
  public void retire(Predicate<Owned> droppable, Duration after) {
    Instant now = works.ledger().now();
    Row server =
        works
            .session()
            .database()
            .row(
                "SELECT current_setting('track_counts') = 'on' AS counts, EXISTS (SELECT FROM pg_stat_replication) AS replicated");
    for (Owned index : works.ledger().owned()) {
      Build build = index.build();
      Duration idle = Duration.between(build.lastUsed(), now);
      // A replica's scans are not counted here, so an index that was never used here may be for
      // one.
      boolean unseen =
          server.isTrue("replicated") && build.built().equals(Optional.of(build.lastUsed()));
      if (server.isTrue("counts")
          && !unseen
          && droppable.test(index)
          && idle.compareTo(after) > 0) {
        works
            .dropper()
            .drop(build, Fate.RETIRED, "nothing has used it for " + Phrases.duration(idle));
      }
    }
  }

  /**
   * A reverted index may be tried again once its table or its statements are no longer those that
   * judged it.
   */
  public void liftBars(Workload workload) {
    for (Build build : Bars.of(works.ledger()).forHarm().builds()) {
      if (build.state() == Build.State.GONE
          && traffic.quietPeriodsSince(build.ended().orElseThrow()) > 0) {
        newEvidence(build, workload)
            .ifPresent(
                why -> {
                  works.ledger().liftBar(build);
                  works.journal().tell(Journal.Subject.of(build), "allowed", why);
                });
      }
    }
  }

  private Optional<String> newEvidence(Build build, Workload workload) {
    if (workload.tables().stream()
        .anyMatch(
            table ->
                table.sql().equals(build.table())
                    && TableState.hasResized(build.tableRows(), table.storage().rows()))) {
      return Optional.of("its table has another size than when it did harm");
    }
    double gain = 0;
    double loss = 0;
    for (Map.Entry<String, Double> each : build.gains().entrySet()) {
      double total = each.getValue() * traffic.callsOfLast(EVIDENCE_NIGHTS, each.getKey());
      gain += Math.max(0, total);
      loss += Math.max(0, -total);
    }
    if (loss == 0) {
      return Optional.of("the statements that it slowed are no longer called");
    }
    return gain >= OUTWEIGHS * loss
        ? Optional.of("the statements that it sped up now far outweigh those that it slowed")
        : Optional.empty();
  }
}
