package amaze.apply;

import amaze.history.RunRecord;
import amaze.history.statements.StatementHistory;
import amaze.history.statements.StatementHistoryStore;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.trial.Change;
import amaze.trial.IndexTrial;
import amaze.trial.ProvedSavings;
import amaze.trial.TimedStatement;
import amaze.trial.TrialResult;
import amaze.trial.TrialStatement;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a finished trial says of each index, in words and as columns of amaze.builds. */
final class TrialReport {
  private static final String UNSEEN =
      ". Other roles' statements on its table were not timed, because you may not see them, so it is verified over the next days";

  private final IndexTrial trial;
  private final List<TimedStatement> statements;
  private final Set<Long> unseen;
  private final ProvedSavings savings;
  private final StatementHistoryStore history;

  /**
   * @param unseen the indexes that may affect a statement which the caller may not see
   */
  TrialReport(
      IndexTrial trial,
      List<TimedStatement> statements,
      Set<Long> unseen,
      StatementHistoryStore history) {
    this.unseen = unseen;
    this.history = history;
    this.trial = trial;
    this.statements = statements;
    this.savings = new ProvedSavings(trial, statements);
  }

  /** An index is not proved by a trial that has left out other roles' statements. */
  IndexTrial.Finding finding(Build build) {
    IndexTrial.Finding finding = trial.finding(build.id());
    return finding == IndexTrial.Finding.PROVED && unseen.contains(build.id())
        ? IndexTrial.Finding.UNTRIED
        : finding;
  }

  /** The statements that must not use it, each with the comparison that showed why. */
  Map<TimedStatement, TrialResult> hiddenFrom(Build build) {
    Map<TimedStatement, TrialResult> hidden = new LinkedHashMap<>();
    for (TimedStatement each : statements) {
      Optional.ofNullable(trial.outcome(each).hidden().get(build.id()))
          .ifPresent(why -> hidden.put(each, why));
    }
    return hidden;
  }

  /** A rejected index gains 0 for each statement that has judged it. */
  ObjectNode columns(Build build) {
    IndexTrial.Finding finding = finding(build);
    Map<String, Double> gains = build.gains();
    if (finding == IndexTrial.Finding.REJECTED) {
      gains.replaceAll((key, gain) -> 0.0);
    }
    for (TimedStatement each : statements) {
      boolean untried = isUntried(each, build);
      Optional<Double> gain = savings.gain(build.id(), each.statement());
      for (String key :
          each.indexes().contains(build.id()) ? keys(each.statement()) : List.<String>of()) {
        if (gain.isPresent() || finding == IndexTrial.Finding.REJECTED) {
          gains.put(key, gain.orElse(0.0));
        } else if (!untried) {
          gains.remove(key);
        }
      }
    }
    ObjectNode columns = Json.object().set("gains", BuildStore.gains(gains));
    return finding == IndexTrial.Finding.UNTRIED
        ? columns
        : columns.put("proved_pct", RunRecord.percent(savings.share(build.id(), build.runId())));
  }

  String describe(Build build) {
    List<TimedStatement> untried =
        statements.stream().filter(each -> isUntried(each, build)).toList();
    String obstacle =
        untried.stream()
            .findFirst()
            .map(
                first ->
                    "%s could not be timed (%s: %s)"
                        .formatted(
                            Phrases.statements(untried.size()),
                            first.statement(),
                            trial.outcome(first).result().obstacle()))
            .orElse("");
    return switch (trial.finding(build.id())) {
      case PROVED ->
          gain(build)
              + (untried.isEmpty() ? "" : ". " + obstacle)
              + (unseen.contains(build.id()) ? UNSEEN : "");
      case REJECTED ->
          trial
              .harm(build.id())
              .map(
                  harm ->
                      "a statement "
                          + harm.describe()
                          + " with it, and it cannot be kept for another")
              .orElse("it made no statement faster");
      default ->
          (untried.isEmpty() ? "no call that reads it could be timed" : obstacle)
              + ", so it is verified over the next days";
    };
  }

  private String gain(Build build) {
    List<TimedStatement> faster =
        statements.stream()
            .filter(each -> savings.gain(build.id(), each.statement()).orElse(0.0) > 0)
            .toList();
    TimedStatement best =
        Collections.max(
            faster,
            Comparator.comparingDouble(each -> each.calls() * trial.outcome(each).result().gain()));
    return best.statement()
        + " "
        + trial.outcome(best).result().describe()
        + (faster.size() > 1 ? ", and " + (faster.size() - 1) + " more gained" : "");
  }

  /** The history may know a statement by another length of its lists. */
  private List<String> keys(TrialStatement statement) {
    return statement.keys().stream()
        .map(
            key ->
                history.key(
                    StatementHistory.queryIdIn(key),
                    StatementHistory.roleIn(key),
                    statement.text()))
        .toList();
  }

  /** One without a plan may read any index on its tables. */
  private boolean isUntried(TimedStatement statement, Build build) {
    IndexTrial.Outcome outcome = trial.outcome(statement);
    return outcome.result().is(Change.UNKNOWN)
        && statement.indexes().contains(build.id())
        && (outcome.used().contains(build.id()) || statement.statement().replayed().isEmpty());
  }
}
