package amaze.apply;

import amaze.advisor.Step;
import amaze.history.TrainingDataStore;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.trial.IndexTrial;
import amaze.trial.TimedStatement;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tries all indexes that wait for their trial, together, and then shows or drops each. Until then
 * they are hidden, so a call that dies here has changed nothing for the application.
 */
public final class TrialRunner {
  private static final String SAMPLES_SINCE =
      "SELECT (extract(epoch FROM greatest(pg_postmaster_start_time(), stats_reset)) * 1000000)::bigint AS since"
          + " FROM %s.pg_stat_statements_info";

  private final DdlJob job;
  private final HiddenIndexes hidden;

  public TrialRunner(DdlJob job) {
    this.job = job;
    this.hidden = new HiddenIndexes(job.session());
  }

  /** Says whether none of the caller's indexes is left waiting. */
  public boolean run() {
    return run(List.of());
  }

  /**
   * The same before some older indexes are dropped, after which no statement may fall back on a new
   * index that slows it down.
   */
  public boolean run(List<Build> leaving) {
    List<ManagedIndex> owned = job.isDryRun() ? List.of() : job.builds().owned();
    List<ManagedIndex> waiting =
        owned.stream()
            .filter(index -> index.build().awaitsTrial() && job.actsFor(index.owner()))
            .toList();
    if (waiting.isEmpty()) {
      return true;
    }
    try {
      if (!hidden.isAvailable()) {
        throw RetryPolicy.putOff("a trial needs a superuser's session");
      }
      tryAll(waiting, owned.stream().filter(index -> leaving.contains(index.build())).toList());
      return true;
    } catch (AmazeException failure) {
      String why = "it stays hidden, because " + failure.throwIfFatal().withoutValues();
      String hint = "The next amaze_apply, amaze_verify or amaze_tune finishes its trial.";
      waiting.forEach(index -> job.journal().warn(index.build(), DropReason.PUT_OFF, why, hint));
      return false;
    }
  }

  /** For a caller who has turned trials off. */
  void showUntried(Build build) {
    job.inOneTransaction(
        () -> {
          hidden.show(build);
          job.builds().update(build, shown(IndexTrial.Finding.UNTRIED));
        });
    job.journal().tell(build, IndexTrial.Finding.UNTRIED, "the option prove is off");
  }

  private void tryAll(List<ManagedIndex> waiting, List<ManagedIndex> leaving) {
    List<Build> builds = waiting.stream().map(ManagedIndex::build).toList();
    builds.forEach(build -> job.journal().step(build, "try", "time calls with and without it"));
    List<TimedStatement> statements;
    IndexTrial trial;
    Set<Long> unseen;
    try (TrialSession session = new TrialSession(job)) {
      statements = session.statements(Stream.concat(waiting.stream(), leaving.stream()).toList());
      unseen = session.withUnseenStatements(waiting);
      Set<Long> expected = new HashSet<>();
      statements.forEach(each -> expected.addAll(each.statement().expected()));
      trial = new IndexTrial(builds.stream().map(Build::id).toList(), expected, statements);
      Set<Long> strictly = new HashSet<>(withLostSamples(builds));
      builds.stream().filter(this::isLeftToTrial).forEach(build -> strictly.add(build.id()));
      trial.run(strictly);
      trial.protectWithout(
          leaving.stream().map(index -> index.build().id()).collect(Collectors.toSet()));
    }
    recordOutcomes(builds, trial, statements);
    conclude(builds, trial, new TrialReport(trial, statements, unseen, job.statementStore()));
  }

  /** They are what the regression indicator learns from. */
  private void recordOutcomes(
      List<Build> builds, IndexTrial trial, List<TimedStatement> statements) {
    TrainingDataStore training = new TrainingDataStore(job.session());
    List<Long> tried = builds.stream().map(Build::id).toList();
    for (TimedStatement each : statements) {
      Optional<Double> ratio = trial.ratioWithAll(each);
      if (ratio.isPresent()) {
        for (long run : each.statement().shares().keySet()) {
          each.statement().keys().forEach(key -> training.record(run, key, ratio.get(), tried));
        }
      }
    }
  }

  /**
   * A restart discards the samples. An index whose trial it has interrupted is not shown for want
   * of the calls that would have been timed.
   */
  private Set<Long> withLostSamples(List<Build> builds) {
    String sql = SAMPLES_SINCE.formatted(job.session().schemaOf("pg_stat_statements"));
    Optional<Instant> since =
        AmazeException.attempt(() -> job.database().row(sql).instant("since"));
    return builds.stream()
        .filter(build -> since.filter(build.started()::isBefore).isPresent())
        .filter(build -> build.started().isBefore(job.began()))
        .map(Build::id)
        .collect(Collectors.toSet());
  }

  /** Whether a model has chosen it, and no prediction speaks for it. */
  private boolean isLeftToTrial(Build build) {
    return job.database()
        .exists(
            "SELECT FROM amaze.run_steps WHERE run_id = ?::bigint AND agent = ?",
            build.runId(),
            Step.TRIAL);
  }

  private void conclude(List<Build> builds, IndexTrial trial, TrialReport report) {
    List<Build> kept = builds.stream().filter(build -> trial.keeps(build.id())).toList();
    StatementExemptions exemptions = new StatementExemptions(job);
    job.inOneTransaction(
        () -> {
          kept.forEach(
              build ->
                  report
                      .hiddenFrom(build)
                      .forEach((each, why) -> exemptions.add(build, each.statement(), why)));
          hidden.show(kept);
          kept.forEach(
              build ->
                  job.builds()
                      .update(build, shown(report.finding(build)).setAll(report.columns(build))));
        });
    for (Build build : kept) {
      job.journal().tell(build, report.finding(build), report.describe(build));
      report
          .hiddenFrom(build)
          .forEach((each, why) -> exemptions.announce(build, each.statement(), why));
    }
    for (Build build : builds) {
      if (trial.finding(build.id()) == IndexTrial.Finding.REJECTED) {
        job.builds()
            .update(build, report.columns(build).put("trial", DropReason.REJECTED.toString()));
        job.dropper().drop(build, DropReason.REJECTED, report.describe(build));
      } else if (!trial.keeps(build.id())) {
        String why =
            isLeftToTrial(build)
                ? "a model has proposed it, and its calls could not be timed"
                : "its trial was interrupted, and the sampled calls that it needs are lost";
        job.dropper().drop(build, DropReason.INTERRUPTED, why);
      }
    }
  }

  /** Verification compares the calls before and after this moment. */
  private ObjectNode shown(IndexTrial.Finding finding) {
    String now = job.builds().now().toString();
    return Json.object().put("trial", finding.toString()).put("built_at", now).put("used_at", now);
  }
}
