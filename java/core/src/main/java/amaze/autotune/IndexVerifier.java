package amaze.autotune;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.BuildStore;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.apply.Verdict;
import amaze.history.RunRecord;
import amaze.history.TrainingDataStore;
import amaze.history.statements.StatementHistory;
import amaze.text.Json;
import amaze.whatif.WhatIf;
import amaze.workload.TableScans;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Weighs what each new index has done to the statements, and drops those that have done harm. */
public final class IndexVerifier {
  /** An index that has passed is watched for this many nights, for statements that run seldom. */
  private static final int WATCHED_NIGHTS = 14;

  private static final int LONGEST_WAIT = 45;

  /** A pass needs the statements behind this share of the predicted saving. */
  private static final double COVERAGE = 0.8;

  /** Users mind a millisecond lost more than they value one gained. */
  private static final double LOSS_WEIGHT = 2;

  /**
   * A statement that only may touch an index must have slowed this much, beyond its table's growth.
   */
  private static final double SUSPECT_RATIO = 2;

  private static final String NOT_SCANNED = "nothing has scanned it";

  private final DdlJob job;
  private final StatementHistory statementHistory;

  private final Map<String, Double> calls;
  private final Set<String> workload;
  private final Instant countedSince;
  private final List<BeforeAfterStats> trials;

  public IndexVerifier(DdlJob job, StatementHistory statementHistory, WhatIf whatIf) {
    this.job = job;
    this.statementHistory = statementHistory;

    this.calls = statementHistory.blendedCalls();
    this.workload = StatementHistory.keys(whatIf.workload());
    this.countedSince = Scanned.countedSince(job.session().database());
    this.trials =
        job.ledger().owned().stream()
            .filter(this::isWatched)
            .map(
                index ->
                    new BeforeAfterStats(
                        index,
                        Scanned.of(index, countedSince),
                        whatIf,
                        statementHistory,
                        job.ledger().all()))
            .toList();
  }

  /** Judges the indexes of the caller's tables. */
  public void run(Predicate<ManagedIndex> changeable) {
    trials.stream()
        .filter(trial -> job.actsFor(trial.index().owner()))
        .forEach(trial -> judge(trial, changeable.test(trial.index())));
    job.ledger().owned().stream()
        .filter(index -> job.actsFor(index.owner()) && !isWatched(index))
        .forEach(this::withdrawIfNeverScanned);
    if (!job.care().dryRun()) {
      TableScans.store(job.session().database());
    }
  }

  private boolean isWatched(ManagedIndex index) {
    return index.build().has(Verdict.WAITING) || nights(index.build()) <= WATCHED_NIGHTS;
  }

  /** Version 0.3.0 gave this verdict without looking at the scans. */
  private void withdrawIfNeverScanned(ManagedIndex index) {
    Build build = index.build();
    if (build.has(Verdict.HELPED) && Scanned.of(index, countedSince) == Scanned.NO) {
      String verdict = Verdict.NO_EFFECT.toString();
      job.ledger().update(build, Json.object().put("verdict", verdict).put("verified_pct", 0));
      job.journal().tell(Journal.Subject.of(build), verdict, NOT_SCANNED);
    }
  }

  private void judge(BeforeAfterStats trial, boolean changeable) {
    Build build = trial.index().build();
    Map<String, Double> measured = measure(trial);
    Map<String, Double> gains = trial.gains();
    double hoped = total(gains, key -> true, 1);
    double covered = total(gains, key -> hasEnough(trial, key), 1);
    gains.putAll(measured);
    double loss = total(gains, key -> true, -1);
    Optional<String> worst =
        measured.keySet().stream()
            .filter(key -> gains.getOrDefault(key, 0.0) < 0)
            .min(Comparator.comparingDouble(key -> weighted(gains, key)));
    ObjectNode changes = Json.object().set("gains", BuildStore.gains(gains));
    boolean seen =
        trial.shifts().keySet().stream()
            .anyMatch(
                key -> hasEnough(trial, key) && trial.tie(key) == AffectedStatements.Kind.READS);
    boolean enough =
        !trial.awaitsScans()
            && ((covered >= COVERAGE * hoped && (seen || covered > 0))
                || (trial.scanned() == Scanned.NO && build.has(Verdict.HELPED)));
    if (worst.isPresent() && LOSS_WEIGHT * loss > total(gains, key -> true, 1)) {
      conclude(trial, changes, Verdict.HARMED, measured);
      revert(trial.index(), story(trial, worst.get()), changeable);
    } else if (enough) {
      pass(trial, changes, measured, worst);
    } else if (build.has(Verdict.WAITING)) {
      Verdict verdict = nights(build) > LONGEST_WAIT ? Verdict.UNKNOWN : Verdict.WAITING;
      job.ledger().update(build, changes.put("verdict", verdict.toString()));
      job.journal()
          .tell(
              Journal.Subject.of(build),
              verdict.toString(),
              trial.awaitsScans()
                  ? "a statement is faster, but no scan of the index has been counted"
                  : "its statements have had too few calls, before the build or since");
    }
  }

  /** This index's part of each statement's change. A loss that may be noise counts as none. */
  private Map<String, Double> measure(BeforeAfterStats trial) {
    int tests = trials.stream().mapToInt(each -> each.shifts().size()).sum();
    boolean scanned = trial.scanned() == Scanned.YES;
    boolean awaitsScans = trial.awaitsScans();
    Map<String, Double> recorded = trial.gains();
    Map<String, Double> measured = new TreeMap<>();
    trial
        .shifts()
        .forEach(
            (key, test) -> {
              AffectedStatements.Kind tie = trial.tie(key);
              List<BeforeAfterStats> rivals =
                  trials.stream().filter(other -> trial.shares(key, other)).toList();
              boolean closest =
                  rivals.stream().allMatch(other -> other.tie(key).compareTo(tie) >= 0);
              double part =
                  trial.weight(key)
                      / rivals.stream()
                          .filter(other -> other.tie(key) == tie)
                          .mapToDouble(other -> other.weight(key))
                          .sum();
              double leastRatio =
                  tie == AffectedStatements.Kind.MAY_TOUCH
                      ? SUSPECT_RATIO * Math.max(1, trial.index().growth())
                      : 1;
              boolean faster =
                  scanned
                      && test.isFaster()
                      && (tie == AffectedStatements.Kind.READS
                          || (tie == AffectedStatements.Kind.MAY_TOUCH
                              && !test.after().worksLike(test.before())));
              if (closest && (faster || test.isSlower(tests, leastRatio))) {
                measured.put(key, test.gain() * part);
              } else if (!awaitsScans && hasEnough(trial, key) && recorded.containsKey(key)) {
                measured.put(
                    key,
                    scanned && tie == AffectedStatements.Kind.READS
                        ? Math.max(0, test.gain()) * part
                        : 0);
              }
            });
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
            .filter(
                key ->
                    weighted(measured, key) > 0
                        && requireNonNull(trial.shifts().get(key)).isFaster())
            .max(Comparator.comparingDouble(key -> weighted(measured, key)));
    Verdict verdict = best.isPresent() ? Verdict.HELPED : Verdict.NO_EFFECT;
    boolean news = !build.has(verdict);
    boolean newLoss =
        worst
            .filter(
                key ->
                    build.gains().getOrDefault(key, 0.0) >= 0
                        && trial.tie(key) != AffectedStatements.Kind.WRITES)
            .isPresent();
    String detail =
        best.map(key -> story(trial, key))
            .orElse(
                trial.scanned() == Scanned.NO ? NOT_SCANNED : "no statement is measurably faster");
    conclude(trial, changes, verdict, measured);
    if (news) {
      job.journal().tell(Journal.Subject.of(build), verdict.toString(), detail);
    }
    if (newLoss) {
      job.journal()
          .warn(
              Journal.Subject.of(build),
              "kept",
              "it saves more than it costs, but " + story(trial, worst.orElseThrow()),
              "CALL amaze_revert(" + build.runId() + ") drops the indexes of its run.");
    }
  }

  private void conclude(
      BeforeAfterStats trial, ObjectNode changes, Verdict verdict, Map<String, Double> measured) {
    job.ledger()
        .update(
            trial.index().build(),
            changes
                .put("verdict", verdict.toString())
                .put("verified_pct", RunRecord.percent(trial.share(measured, workload))));
    if (!job.care().dryRun() && trial.scanned() == Scanned.YES) {
      trial
          .shifts()
          .forEach(
              (key, test) -> {
                if (trial.tie(key) == AffectedStatements.Kind.READS
                    && (hasEnough(trial, key) || measured.containsKey(key))) {
                  new TrainingDataStore(job.session())
                      .record(
                          trial.index().build().runId(),
                          StatementHistory.queryIdIn(key),
                          StatementHistory.roleIn(key),
                          test.ratio());
                }
              });
    }
  }

  private void revert(ManagedIndex index, String why, boolean changeable) {
    if (changeable && !index.isUnique()) {
      job.dropper().drop(index.build(), DropReason.REVERTED, why);
    } else {
      job.journal()
          .warn(
              Journal.Subject.of(index.build()),
              Verdict.HARMED.toString(),
              why
                  + (changeable
                      ? ", but it keeps a column unique"
                      : ", but its table is to be left alone"),
              "CALL amaze_revert(" + index.build().runId() + ") drops the indexes of its run.");
    }
  }

  /**
   * The journal is for monitoring, so it names a statement as pg_stat_statements does and not by
   * its text.
   */
  private static String story(BeforeAfterStats trial, String key) {
    LatencyChangeTest test = requireNonNull(trial.shifts().get(key));
    return (trial.tie(key) == AffectedStatements.Kind.WRITES ? "the write" : "the statement")
        + " with queryid "
        + StatementHistory.queryIdIn(key)
        + " went "
        + test.describe();
  }

  private static boolean hasEnough(BeforeAfterStats trial, String key) {
    LatencyChangeTest test = trial.shifts().get(key);
    return test != null && (test.after().calls() >= StatementHistory.ENOUGH || test.isFaster());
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

  private long nights(Build build) {
    return statementHistory.quietPeriodsSince(build.built().orElseThrow());
  }
}
