package amaze.autotune;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.db.Session;
import amaze.history.statements.ExecutionStats;
import amaze.history.statements.StatementHistory;
import amaze.history.statements.StatementHistoryStore;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one workload of the last nights' traffic. */
public final class DecayedWorkload {
  /** However much an index is said to save, this share of a call's time is left. */
  private static final double LEAST_LEFT = 0.01;

  private DecayedWorkload() {}

  /**
   * The statements that the caller may read, those that take most time first. Each has the calls of
   * several nights, and the time that one call takes with the indexes of today.
   */
  public static List<Statement> statements(DdlJob job, StatementHistory statementHistory) {
    Map<String, Double> calls = statementHistory.blendedCalls();
    calls.keySet().removeIf(isReadable(job.session()).negate());
    Map<String, StatementHistory.Stretch> latest = new HashMap<>();
    calls.keySet().forEach(key -> latest.put(key, statementHistory.latestOfAnyKind(key)));
    Comparator<String> byTime =
        Comparator.comparingDouble(
            key ->
                -calls.getOrDefault(key, 0.0)
                    * requireNonNull(latest.get(key)).figures().millisecondsPerCall());
    Map<String, StatementHistoryStore.Text> texts =
        job.trafficLog().texts(calls.keySet().stream().sorted(byTime).toList());
    Map<Build, Map<String, Double>> gains = new LinkedHashMap<>();
    job.ledger().all().stream()
        .filter(build -> build.built().isPresent())
        .forEach(build -> gains.put(build, build.gains()));
    List<Statement> statements = new ArrayList<>();
    calls.forEach(
        (key, count) ->
            Optional.ofNullable(texts.get(key))
                .ifPresent(
                    text ->
                        statements.add(
                            statement(key, text, count, requireNonNull(latest.get(key)), gains))));
    statements.sort(
        Comparator.comparingDouble(each -> -each.measured().orElseThrow().milliseconds()));
    return statements;
  }

  /** Without those that have had no call since then, whose index would be retired at once. */
  public static List<Statement> calledSince(
      Instant since, DdlJob job, StatementHistory statementHistory) {
    Set<String> called =
        statementHistory.periods().stream()
            .filter(period -> period.ended().isAfter(since))
            .flatMap(period -> period.figures().keySet().stream())
            .collect(Collectors.toSet());
    return statements(job, statementHistory).stream()
        .filter(statement -> StatementHistory.key(statement).filter(called::contains).isPresent())
        .toList();
  }

  /** The role of each statement that is left out. */
  public static List<String> hidden(DdlJob job, StatementHistory statementHistory) {
    Stream<String> stored =
        statementHistory.blendedCalls().keySet().stream()
            .filter(isReadable(job.session()).negate())
            .map(StatementHistory::roleIn);
    return Stream.concat(stored, job.trafficLog().hidden().stream()).toList();
  }

  /** The share of the time that goes to statements which the caller may read. */
  static double readableShare(DdlJob job, StatementHistory statementHistory) {
    Predicate<String> isReadable = isReadable(job.session());
    double all = 0;
    double readable = 0;
    for (Map.Entry<String, Double> calls : statementHistory.blendedCalls().entrySet()) {
      double time =
          calls.getValue()
              * statementHistory.latestOfAnyKind(calls.getKey()).figures().millisecondsPerCall();
      all += time;
      readable += isReadable.test(calls.getKey()) ? time : 0;
    }
    return (all > 0 ? readable / all : 1) * (1 - job.trafficLog().hiddenShare());
  }

  /** By the rule of pg_stat_statements. */
  private static Predicate<String> isReadable(Session session) {
    String caller = session.caller().role();
    boolean all = session.hasRightsOf(caller, "pg_read_all_stats");
    return key -> all || StatementHistory.roleIn(key).equals(caller);
  }

  private static Statement statement(
      String key,
      StatementHistoryStore.Text text,
      double calls,
      StatementHistory.Stretch latest,
      Map<Build, Map<String, Double>> gains) {
    double change = 0;
    for (Map.Entry<Build, Map<String, Double>> entry : gains.entrySet()) {
      Build build = entry.getKey();
      boolean then =
          build.built().orElseThrow().isBefore(latest.ended())
              && build.ended().filter(latest.ended()::isAfter).isEmpty();
      boolean now = build.state() != Build.State.GONE;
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
            !text.toplevel());
    return new Statement(
        text.query(),
        StatementHistory.roleIn(key),
        whole,
        Optional.of(measured),
        Optional.empty(),
        Optional.empty());
  }
}
