package amaze.autotune;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.db.Session;
import amaze.history.statements.ExecutionStats;
import amaze.history.statements.StatementHistory;
import amaze.history.statements.StatementHistoryStore;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.WorkloadSource;
import amaze.workload.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes one workload of the statements of the last periods, of which the older count less. */
final class DecayedWorkload {
  /** However much an index is said to save, this share of a call's time is left. */
  private static final double LEAST_LEFT = 0.01;

  private final DdlJob job;
  private final StatementHistory history;

  /** Gives a notice if the caller may not read all statements. */
  DecayedWorkload(DdlJob job) {
    this.job = job;
    this.history = job.statementStore().history();
    WorkloadSource.reportHidden(hidden(), job.session(), job.events());
  }

  StatementHistory history() {
    return history;
  }

  /**
   * The statements that the caller may read, those that take most time first. Each has the calls of
   * several periods, and the time that one call takes with the indexes of today.
   */
  InputWorkload all() {
    Map<String, Double> calls = history.decayedCalls();
    calls.keySet().removeIf(key -> !isReadable(key));
    Map<String, Double> times = new HashMap<>();
    calls.forEach((key, count) -> times.put(key, count * history.millisecondsPerCall(key)));
    Comparator<String> byTime = Comparator.comparingDouble(key -> -times.getOrDefault(key, 0.0));
    Map<String, StatementHistoryStore.Text> texts =
        job.statementStore().texts(calls.keySet().stream().sorted(byTime).toList());
    Map<Build, Map<String, Double>> gains = new LinkedHashMap<>();
    job.builds().all().stream()
        .filter(build -> build.built().isPresent())
        .forEach(build -> gains.put(build, build.gains()));
    List<Statement> statements = new ArrayList<>();
    calls.forEach(
        (key, count) -> {
          if (texts.containsKey(key)) {
            statements.add(statement(key, requireNonNull(texts.get(key)), count, gains));
          }
        });
    statements.sort(
        Comparator.comparingDouble(each -> -each.measured().orElseThrow().milliseconds()));
    String hint = "Let the application run against this database for a while.";
    return new InputWorkload(
        statements, Optional.empty(), Optional.of(history.decayedTime()), Optional.of(hint));
  }

  /** Without the statements that have had no call since then. */
  InputWorkload calledSince(Instant since, InputWorkload all) {
    Set<String> called = history.calledSince(since);
    List<Statement> statements =
        all.statements().stream()
            .filter(each -> StatementHistory.key(each).filter(called::contains).isPresent())
            .toList();
    return new InputWorkload(statements, all.age(), all.period(), all.hintIfEmpty());
  }

  /** The role of each statement that is left out. */
  List<String> hidden() {
    Stream<String> stored =
        history.decayedCalls().keySet().stream()
            .filter(key -> !isReadable(key))
            .map(StatementHistory::roleIn);
    return Stream.concat(stored, job.statementStore().hidden().stream()).toList();
  }

  /** The share of the time that goes to statements which the caller may read. */
  double readableShare() {
    double all = 0;
    double readable = 0;
    for (Map.Entry<String, Double> calls : history.decayedCalls().entrySet()) {
      double time = calls.getValue() * history.millisecondsPerCall(calls.getKey());
      all += time;
      readable += isReadable(calls.getKey()) ? time : 0;
    }
    return (all > 0 ? readable / all : 1) * (1 - job.statementStore().hiddenShare());
  }

  /** By the rule of pg_stat_statements. */
  private boolean isReadable(String key) {
    Session session = job.session();
    return session.actsFor("pg_read_all_stats")
        || StatementHistory.roleIn(key).equals(session.caller().role());
  }

  private Statement statement(
      String key,
      StatementHistoryStore.Text text,
      double calls,
      Map<Build, Map<String, Double>> gains) {
    StatementHistory.Stretch latest = history.latestOfAnyKind(key);
    double change = 0;
    for (Map.Entry<Build, Map<String, Double>> entry : gains.entrySet()) {
      Build build = entry.getKey();
      boolean then =
          build.built().orElseThrow().isBefore(latest.ended())
              && build.ended().filter(latest.ended()::isAfter).isEmpty();
      boolean now = build.state() != Build.State.GONE || build.isMigrated();
      if (then != now && !build.has(DropReason.HANDED_OVER)) {
        change += (then ? 1 : -1) * entry.getValue().getOrDefault(key, 0.0);
      }
    }
    ExecutionStats stats = latest.figures();
    double each =
        Math.max(LEAST_LEFT * stats.millisecondsPerCall(), stats.millisecondsPerCall() + change);
    long whole = Math.max(1, Math.round(calls));
    Optional<Double> blocks =
        change == 0 ? Optional.of(stats.blocksPerCall() * whole) : Optional.empty();
    Statement.Measured measured =
        new Statement.Measured(
            Optional.of(StatementHistory.queryIdIn(key)),
            each * calls,
            Optional.of(stats.rowsPerCall() * whole),
            blocks,
            Optional.empty(),
            !text.toplevel());
    return new Statement(
        text.query(),
        StatementHistory.roleIn(key),
        whole,
        Optional.of(measured),
        Optional.empty(),
        List.of());
  }
}
