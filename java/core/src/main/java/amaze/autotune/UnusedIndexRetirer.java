package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.IndexBlocklist;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.catalog.Table;
import amaze.history.TableFingerprint;
import amaze.history.statements.StatementHistory;
import amaze.history.statements.StatementHistoryStore;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.Statement;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Retires amaze's unused indexes, and unblocks reverted ones when the evidence changes. */
final class UnusedIndexRetirer {
  /** Long enough to hold a statement that runs once a month. */
  private static final int EVIDENCE_PERIODS = 35;

  /** Twice the ratio below which an index is reverted, so that it does not come and go. */
  private static final double OUTWEIGHS = 4;

  private final DdlJob job;
  private final DecayedWorkload recent;
  private final StatementHistory history;

  UnusedIndexRetirer(DdlJob job, DecayedWorkload recent) {
    this.job = job;
    this.recent = recent;
    this.history = recent.history();
  }

  /** Notes which indexes are in use, and gives each one's scans since the last tuning run. */
  Map<Build, Long> noteUse(Workload workload) {
    Map<Build, Long> scans = new HashMap<>();
    String now = job.builds().now().toString();
    List<ManagedIndex> owned = job.builds().owned();
    // Without a replica's part, a counter is no base for the next run.
    boolean complete = job.session().replicas().whyIncomplete().isEmpty();
    for (ManagedIndex index : owned) {
      Build build = index.build();
      Set<String> called = history.calledSince(build.counted());
      long scanned =
          complete ? newScans(index, workload, called) : Math.max(0, index.scans() - build.scans());
      scans.put(build, scanned);
      ObjectNode changes = Json.object();
      if (complete) {
        changes
            .put("scans", index.scans())
            .put("entries_read", index.entriesRead())
            .put("counted_at", now);
      }
      // A session reports its scans late, and one without track_counts never does.
      if (scanned > 0
          || AffectedStatements.readers(index, workload)
              .filter(each -> !PlannerProbes.readWholeTable(each))
              .flatMap(each -> StatementHistory.key(each.statement()).stream())
              .anyMatch(called::contains)) {
        changes.put("used_at", now);
      }
      if (!changes.isEmpty()) {
        job.builds().update(build, changes);
      }
    }
    return scans;
  }

  /** Drops those whose counters have missed no scan for this long, and have counted none. */
  void retire(Predicate<ManagedIndex> droppable, Duration after) {
    Instant now = job.builds().now();
    List<Build> unused = new ArrayList<>();
    for (ManagedIndex index : job.builds().owned()) {
      Build build = index.build();
      Duration idle = Duration.between(build.lastUsed(), now);
      if (!droppable.test(index) || index.awaitsRows() || idle.compareTo(after) <= 0) {
        continue;
      }
      // The counters were checked when this call began, which a very short time does not reach.
      Instant since = Collections.min(List.of(now.minus(after), job.began()));
      Optional<String> doubt = job.servers().whyUncounted().or(() -> build.uncountedSince(since));
      if (doubt.isPresent()) {
        String why = "no use was seen for %s, but scans may have been missed in that time: %s";
        job.journal().tell(build, Journal.KEPT, why.formatted(Phrases.duration(idle), doubt.get()));
        job.servers().explainOnce(job.events());
      } else {
        unused.add(build);
      }
    }
    job.dropper()
        .drop(
            unused,
            DropReason.RETIRED,
            build ->
                "nothing has used it for "
                    + Phrases.duration(Duration.between(build.lastUsed(), now)));
  }

  private long newScans(ManagedIndex index, Workload workload, Set<String> called) {
    Build build = index.build();
    if (index.scans() < build.scans()) {
      // Without a reset, it has lost a partition and that one's scans.
      if (build.uncountedSince(build.counted()).isEmpty()) {
        job.builds().noteUncounted(build, "its counter fell");
      }
      return index.scans();
    }
    long scans = index.scans() - build.scans();
    long entries = index.entriesRead();
    Predicate<Statement> ran =
        each -> StatementHistory.key(each).map(called::contains).orElse(true);
    boolean probes =
        build.entriesRead().filter(old -> PlannerProbes.couldBe(scans, entries - old)).isPresent()
            && isRecordedSince(build.counted())
            && new PlannerProbes(job.session(), workload, textsLeftOut(called))
                .explain(index.oid(), ran);
    return probes ? 0 : scans;
  }

  /** The workload leaves out a statement with very few calls in a long period. */
  private List<String> textsLeftOut(Set<String> called) {
    Set<String> keys = new HashSet<>(called);
    keys.removeAll(history.decayedCalls().keySet());
    return job.statementStore().texts(keys).values().stream()
        .map(StatementHistoryStore.Text::query)
        .toList();
  }

  /** Whether the periods since then leave out no statement. */
  private boolean isRecordedSince(Instant moment) {
    return history.periodsSince(moment).stream()
            .allMatch(period -> period.figures().size() < StatementHistoryStore.MOST_STATEMENTS)
        && recent.hidden().isEmpty();
  }

  /**
   * A reverted index may be tried again once its table or its statements are no longer those that
   * judged it.
   */
  void unblockReverted(Workload workload) {
    for (Build build : IndexBlocklist.of(job.builds()).forHarm().builds()) {
      if (build.state() == Build.State.GONE
          && history.quietPeriodsSince(build.ended().orElseThrow()).findAny().isPresent()) {
        newEvidence(build, workload)
            .ifPresent(
                why -> {
                  job.builds().unblock(build);
                  job.journal().tell(build, "allowed", why);
                });
      }
    }
  }

  private Optional<String> newEvidence(Build build, Workload workload) {
    for (Table table : workload.tables()) {
      if (table.sql().equals(build.table())
          && TableFingerprint.hasResized(build.tableRows(), table.storage().rows())) {
        return Optional.of("the size of its table has changed since it was reverted");
      }
    }
    double gain = 0;
    double loss = 0;
    for (Map.Entry<String, Double> each : build.gains().entrySet()) {
      double total = each.getValue() * history.callsOfLast(EVIDENCE_PERIODS, each.getKey());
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
