package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.BuildStore;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.apply.Servers;
import amaze.apply.Verdict;
import amaze.autotune.AffectedStatements.IndexUse;
import amaze.history.RunRecord;
import amaze.history.TrainingDataStore;
import amaze.history.statements.StatementHistory;
import amaze.sql.StatementLabel;
import amaze.text.Json;
import amaze.whatif.WhatIf;
import amaze.workload.TableScans;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Weighs what each new index has done to the statements, and drops those that have done harm. */
final class IndexVerifier {
  /** An index that has passed is watched for this many periods, for statements that run seldom. */
  private static final int WATCHED_PERIODS = 14;

  private static final int LONGEST_WAIT = 45;

  /** A pass needs the statements behind this share of the predicted saving. */
  private static final double COVERAGE = 0.8;

  /** A millisecond lost weighs more with users than one gained. */
  private static final double LOSS_WEIGHT = 2;

  /**
   * A statement that only may touch an index must have slowed this much, beyond its table's growth.
   */
  private static final double SUSPECT_RATIO = 2;

  private static final String NOT_SCANNED = "no statement has used it";

  private final DdlJob job;
  private final StatementHistory history;
  private final Map<String, Double> calls;

  /** By key, the texts of the statements that the caller may see. */
  private final Map<String, String> workload;

  private final Instant countedSince;
  private final List<BeforeAfterStats> trials = new ArrayList<>();

  IndexVerifier(DdlJob job, StatementHistory history, WhatIf whatIf) {
    this.job = job;
    this.history = history;
    this.calls = history.decayedCalls();
    this.workload = StatementHistory.texts(whatIf.workload());
    this.countedSince = Scanned.countedSince(job.session());
    List<ManagedIndex> indexes = new ArrayList<>(job.builds().owned());
    indexes.addAll(job.builds().migrated());
    for (ManagedIndex index : indexes) {
      if (isWatched(index) && !index.isInherited()) {
        Scanned scanned = Scanned.of(index, countedSince);
        trials.add(new BeforeAfterStats(index, scanned, whatIf, history, job.builds().all()));
      }
    }
  }

  /** Judges the indexes of the caller's tables. */
  void run(Predicate<ManagedIndex> changeable) {
    trials.stream()
        .filter(trial -> job.actsFor(trial.index().owner()))
        .forEach(trial -> judge(trial, changeable.test(trial.index())));
    List<ManagedIndex> own =
        job.builds().owned().stream().filter(index -> job.actsFor(index.owner())).toList();
    own.stream().filter(index -> !isWatched(index)).forEach(this::withdrawIfNeverScanned);
    InheritedIndexes.judge(
        job, own.stream().filter(ManagedIndex::isInherited).toList(), changeable);
    InheritedIndexes.judge(
        job,
        job.builds().migrated().stream().filter(ManagedIndex::isInherited).toList(),
        any -> false);
    if (!job.isDryRun()) {
      TableScans.store(job.session());
    }
  }

  private boolean isWatched(ManagedIndex index) {
    if (index.build().isMigrated() && index.build().has(Verdict.UNKNOWN)) {
      return false;
    }
    return index.build().has(Verdict.WAITING) || periodCount(index.build()) <= WATCHED_PERIODS;
  }

  /** Version 0.3.0 gave this verdict without looking at the scans. */
  private void withdrawIfNeverScanned(ManagedIndex index) {
    Build build = index.build();
    if (build.has(Verdict.HELPED) && Scanned.of(index, countedSince) == Scanned.NO) {
      String verdict = Verdict.NO_EFFECT.toString();
      job.builds().update(build, Json.object().put("verdict", verdict).put("verified_pct", 0));
      job.journal().tell(build, verdict, NOT_SCANNED);
    }
  }

  private void judge(BeforeAfterStats trial, boolean changeable) {
    Build build = trial.index().build();
    Map<String, Double> measured = measure(trial);
    Map<String, Double> gains = trial.gains();
    double predicted = total(gains, key -> true, 1);
    double covered = total(gains, key -> hasEnough(trial, key), 1);
    gains.putAll(measured);
    double loss = total(gains, key -> true, -1);
    Optional<String> worst =
        measured.keySet().stream()
            .filter(key -> gains.getOrDefault(key, 0.0) < 0)
            .min(Comparator.comparingDouble(key -> weighted(gains, key)));
    ObjectNode changes = Json.object().set("gains", BuildStore.gains(gains));
    boolean seen =
        trial.tests().keySet().stream()
            .anyMatch(key -> hasEnough(trial, key) && trial.use(key) == IndexUse.READS);
    boolean enough =
        !trial.awaitsScans()
            && ((covered >= COVERAGE * predicted && (seen || covered > 0))
                || (trial.scanned() == Scanned.NO && build.has(Verdict.HELPED)));
    if (worst.isPresent() && LOSS_WEIGHT * loss > total(gains, key -> true, 1)) {
      conclude(trial, changes, Verdict.HARMED, measured);
      revert(trial.index(), describeChange(trial, worst.get()), changeable);
    } else if (enough) {
      pass(trial, changes, measured, worst);
    } else if (build.has(Verdict.WAITING)) {
      Verdict verdict = periodCount(build) > LONGEST_WAIT ? Verdict.UNKNOWN : Verdict.WAITING;
      job.builds().update(build, changes.put("verdict", verdict.toString()));
      String why =
          trial.awaitsScans()
              ? "a statement is faster, but no scan of the index has been counted"
              : "the statements that it affects have too few calls before or after the build";
      job.journal().tell(build, verdict, why);
    }
  }

  /** This index's part of each statement's change. A loss that may be noise counts as none. */
  private Map<String, Double> measure(BeforeAfterStats trial) {
    int tests = trials.stream().mapToInt(each -> each.tests().size()).sum();
    boolean scanned = trial.scanned() == Scanned.YES;
    boolean awaitsScans = trial.awaitsScans();
    Map<String, Double> recorded = trial.gains();
    Map<String, Double> measured = new TreeMap<>();
    for (String key : trial.tests().keySet()) {
      LatencyChangeTest test = trial.test(key);
      IndexUse use = trial.use(key);
      List<BeforeAfterStats> sharing =
          trials.stream().filter(other -> trial.shares(key, other)).toList();
      boolean closest = sharing.stream().allMatch(other -> other.use(key).compareTo(use) >= 0);
      double part =
          trial.weight(key)
              / sharing.stream()
                  .filter(other -> other.use(key) == use)
                  .mapToDouble(other -> other.weight(key))
                  .sum();
      double leastRatio =
          use == IndexUse.MAY_TOUCH ? SUSPECT_RATIO * Math.max(1, trial.index().growth()) : 1;
      boolean otherWork = use == IndexUse.MAY_TOUCH && !test.after().worksLike(test.before());
      boolean faster = scanned && trial.isFaster(key) && (use == IndexUse.READS || otherWork);
      if (closest && (faster || test.isSlower(tests, leastRatio))) {
        measured.put(key, test.gain() * part);
      } else if (!awaitsScans && hasEnough(trial, key) && recorded.containsKey(key)) {
        boolean read = scanned && use == IndexUse.READS;
        measured.put(key, read ? Math.max(0, test.gain()) * part : 0);
      }
    }
    return measured;
  }

  private void pass(
      BeforeAfterStats trial,
      ObjectNode changes,
      Map<String, Double> measured,
      Optional<String> worst) {
    Build build = trial.index().build();
    Optional<String> best =
        measured.keySet().stream()
            .filter(key -> weighted(measured, key) > 0 && trial.isFaster(key))
            .max(Comparator.comparingDouble(key -> weighted(measured, key)));
    Verdict verdict = best.isPresent() ? Verdict.HELPED : Verdict.NO_EFFECT;
    boolean changed = !build.has(verdict);
    Optional<String> newLoss =
        worst.filter(
            key -> build.gains().getOrDefault(key, 0.0) >= 0 && trial.use(key) != IndexUse.WRITES);
    String none = trial.scanned() == Scanned.NO ? NOT_SCANNED : "no statement is measurably faster";
    String detail = best.map(key -> describeChange(trial, key)).orElse(none);
    conclude(trial, changes, verdict, measured);
    if (changed) {
      job.journal().tell(build, verdict, detail);
    }
    if (newLoss.isPresent()) {
      String why = "it saves time overall, but " + describeChange(trial, newLoss.get());
      job.journal()
          .warn(build, Journal.KEPT, why, build.isMigrated() ? null : Journal.revertHint(build));
    }
  }

  private void conclude(
      BeforeAfterStats trial, ObjectNode changes, Verdict verdict, Map<String, Double> measured) {
    Build build = trial.index().build();
    changes.put("verdict", verdict.toString());
    changes.put("verified_pct", RunRecord.percent(trial.share(measured, workload.keySet())));
    job.builds().update(build, changes);
    if (job.isDryRun() || trial.scanned() != Scanned.YES) {
      return;
    }
    TrainingDataStore training = new TrainingDataStore(job.session());
    for (String key : trial.tests().keySet()) {
      if (trial.use(key) == IndexUse.READS
          && (hasEnough(trial, key) || measured.containsKey(key))) {
        training.record(build.runId(), key, trial.test(key).ratio(), List.of());
      }
    }
  }

  /** An index that has harmed the primary is left to the DBA if a replica may gain from it. */
  private void revert(ManagedIndex index, String why, boolean changeable) {
    Build build = index.build();
    String hint = Journal.revertHint(build);
    if (build.isMigrated()) {
      job.journal()
          .warn(
              build,
              Verdict.HARMED,
              why + ". It stays, because amaze has not built it",
              "Take its migration back.");
    } else if (!changeable) {
      job.journal()
          .warn(
              build,
              Verdict.HARMED,
              why + ". It stays, because the option tables or skip_tables excludes its table",
              hint);
    } else if (index.isUnique()) {
      job.journal()
          .warn(build, Verdict.HARMED, why + ". It stays, because it enforces uniqueness", hint);
    } else if (job.servers().mayHelpReplica(build)) {
      String stays = ". It stays, because amaze cannot measure what it saves on a replica";
      job.journal().warn(build, Verdict.HARMED, why + stays, hint + " " + Servers.HINT);
    } else {
      job.dropper().drop(build, DropReason.REVERTED, why);
    }
  }

  private String describeChange(BeforeAfterStats trial, String key) {
    String text = workload.get(key);
    return (text == null
            ? "a statement"
            : StatementLabel.named(text, trial.use(key) == IndexUse.WRITES))
        + " "
        + trial.test(key).describe();
  }

  private static boolean hasEnough(BeforeAfterStats trial, String key) {
    LatencyChangeTest test = trial.tests().get(key);
    return test != null && (test.after().calls() >= StatementHistory.ENOUGH || trial.isFaster(key));
  }

  /** The gains over all calls, or with a sign of -1 the losses. */
  private double total(Map<String, Double> gains, Predicate<String> counted, int sign) {
    return gains.keySet().stream()
        .filter(counted)
        .mapToDouble(key -> Math.max(0, sign * weighted(gains, key)))
        .sum();
  }

  private double weighted(Map<String, Double> gains, String key) {
    return gains.getOrDefault(key, 0.0) * calls.getOrDefault(key, 0.0);
  }

  private long periodCount(Build build) {
    return history.quietPeriodsSince(build.built().orElseThrow()).count();
  }
}
