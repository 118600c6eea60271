package amaze.trial;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a trial has measured, for each index. A statement's gain goes in equal parts to those that
 * it reads.
 */
public final class ProvedSavings {
  private final Map<TrialStatement, IndexTrial.Outcome> timed = new LinkedHashMap<>();

  public ProvedSavings(IndexTrial trial, List<TimedStatement> statements) {
    for (TimedStatement each : statements) {
      if (trial.outcome(each).result().calls() > 0) {
        timed.put(each.statement(), trial.outcome(each));
      }
    }
  }

  /** The milliseconds that it saves one call of a statement, if that was timed. */
  public Optional<Double> gain(long index, TrialStatement statement) {
    return Optional.ofNullable(timed.get(statement))
        .filter(outcome -> outcome.used().contains(index))
        .map(outcome -> Math.max(0, outcome.result().gain()) / outcome.used().size());
  }

  /** As a share of its run's workload time, like the prediction. */
  public double share(long index, long runId) {
    // The time of a run's given queries was only predicted, so they divide it as they were
    // measured.
    double givenShare = 0;
    double givenTime = 0;
    double givenGain = 0;
    double share = 0;
    for (TrialStatement statement : timed.keySet()) {
      double its = statement.shares().getOrDefault(runId, 0.0);
      double gain = gain(index, statement).orElse(0.0);
      if (!statement.keys().isEmpty()) {
        share += its * gain / timeBefore(statement);
      } else if (statement.shares().containsKey(runId)) {
        givenShare += its;
        givenTime += statement.calls() * timeBefore(statement);
        givenGain += statement.calls() * gain;
      }
    }
    return share + (givenTime > 0 ? givenShare * givenGain / givenTime : 0);
  }

  /** Of its mean call. Of a write only the search was timed. */
  private double timeBefore(TrialStatement statement) {
    TrialResult result = requireNonNull(timed.get(statement)).result();
    double time =
        result.share() * result.before()
            + Math.max(0, 1 - result.share()) * statement.milliseconds();
    return Math.max(time, statement.writes() ? statement.milliseconds() : Double.MIN_NORMAL);
  }
}
