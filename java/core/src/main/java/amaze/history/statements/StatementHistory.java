package amaze.history.statements;

import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.TableScans;
import amaze.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The statements' figures over the last periods between tuning runs.
 *
 * @param periods oldest first
 */
public record StatementHistory(List<SnapshotDelta> periods) {
  /** So a statement that was called once is remembered for eight periods. */
  private static final double FORGOTTEN_CALLS = 0.1;

  /** A longer period counts as this long. The first may reach back for years. */
  static final Duration LONGEST = Duration.ofDays(3);

  /** So many calls stand for a statement, and so few will do across a change of indexes. */
  public static final double PLENTY = 30;

  public static final double ENOUGH = 5;

  /** The quiet periods after a change in which a statement's figures still count for it. */
  private static final int SETTLING = 3;

  /** Figures, and the end of the last period in them. */
  public record Stretch(ExecutionStats figures, Instant ended) {}

  /** What stands for a statement from one reading to the next. */
  public static String key(long queryId, String role) {
    return queryId + " " + role;
  }

  public static long queryIdIn(String key) {
    return Long.parseLong(key.substring(0, key.indexOf(' ')));
  }

  public static String roleIn(String key) {
    return key.substring(key.indexOf(' ') + 1);
  }

  /** A foreign key's check has none: it is amaze that makes a statement of it. */
  public static Optional<String> key(Statement statement) {
    return statement
        .measured()
        .flatMap(Statement.Measured::queryId)
        .filter(any -> !statement.isForeignKeyCheck())
        .map(id -> key(id, statement.role()));
  }

  /** By key, the texts of a workload's statements, planned or not. */
  public static Map<String, String> texts(Workload workload) {
    Map<String, String> texts = new HashMap<>();
    Stream.concat(
            workload.planned().stream().map(PlannedStatement::statement),
            workload.missed().stream().map(SkippedStatement::statement))
        .forEach(statement -> key(statement).ifPresent(key -> texts.put(key, statement.text())));
    return texts;
  }

  /** Without what came after a moment. */
  public StatementHistory until(Instant moment) {
    return new StatementHistory(
        periods.stream().filter(period -> !period.ended().isAfter(moment)).toList());
  }

  /** The periods that ended after a moment. */
  public List<SnapshotDelta> periodsSince(Instant moment) {
    return periods.stream().filter(period -> period.ended().isAfter(moment)).toList();
  }

  /** The keys of the statements that were called in those periods. */
  public Set<String> calledSince(Instant moment) {
    Set<String> keys = new HashSet<>();
    periodsSince(moment).forEach(period -> keys.addAll(period.figures().keySet()));
    return keys;
  }

  public Stream<SnapshotDelta> quietPeriodsSince(Instant moment) {
    return periods.stream().filter(period -> period.quiet() && !period.began().isBefore(moment));
  }

  /** Each statement's calls, those of earlier periods counting less and less. */
  public Map<String, Double> decayedCalls() {
    Map<String, Double> calls = new TreeMap<>();
    for (SnapshotDelta period : periods) {
      if (period.quiet()) {
        calls.replaceAll((key, count) -> count * TableScans.FADING);
      }
      double seconds = Math.max(1, Duration.between(period.began(), period.ended()).toSeconds());
      double weight = Math.min(1, LONGEST.toSeconds() / seconds);
      period.figures().forEach((key, its) -> calls.merge(key, weight * its.calls(), Double::sum));
    }
    calls.values().removeIf(count -> count < FORGOTTEN_CALLS);
    return calls;
  }

  /** The time that those calls stand for. */
  public Duration decayedTime() {
    double seconds = 0;
    for (SnapshotDelta period : periods) {
      long length = Duration.between(period.began(), period.ended()).toSeconds();
      seconds *= period.quiet() ? TableScans.FADING : 1;
      seconds += (double) Math.max(1, Math.min(length, LONGEST.toSeconds()));
    }
    return Duration.ofSeconds(Math.round(seconds));
  }

  /** A statement's calls in the last periods, each counting in full. */
  public double callsOfLast(int periodCount, String key) {
    List<SnapshotDelta> quiet = periods.stream().filter(SnapshotDelta::quiet).toList();
    return quiet.stream()
        .skip(Math.max(0, quiet.size() - periodCount))
        .mapToDouble(period -> period.of(key).calls())
        .sum();
  }

  /** A statement's last calls, all under the same indexes. */
  public Optional<Stretch> latest(String key) {
    List<SnapshotDelta> called = quietWith(key);
    if (called.isEmpty()) {
      return Optional.empty();
    }
    SnapshotDelta last = called.get(called.size() - 1);
    ExecutionStats sum = ExecutionStats.NONE;
    for (int i = called.size() - 1;
        i >= 0 && called.get(i).era() == last.era() && sum.calls() < PLENTY;
        i--) {
      sum = sum.plus(called.get(i).of(key));
    }
    return Optional.of(new Stretch(sum, last.ended()));
  }

  /** The same, or else its calls while indexes were being changed. */
  public Stretch latestOfAnyKind(String key) {
    Optional<Stretch> quiet = latest(key);
    if (quiet.isPresent()) {
      return quiet.get();
    }
    ExecutionStats all =
        periods.stream()
            .map(period -> period.of(key))
            .reduce(ExecutionStats.NONE, ExecutionStats::plus);
    return new Stretch(all, periods.get(periods.size() - 1).ended());
  }

  public double millisecondsPerCall(String key) {
    return latestOfAnyKind(key).figures().millisecondsPerCall();
  }

  /** Its first calls after a change. Later ones would tell of later changes, and of growth. */
  public Optional<ExecutionStats> firstAfter(String key, Instant change) {
    List<SnapshotDelta> called =
        quietWith(key).stream().filter(period -> !period.began().isBefore(change)).toList();
    ExecutionStats sum = ExecutionStats.NONE;
    for (int i = 0; i < called.size(); i++) {
      boolean changedAgain = i > 0 && called.get(i).era() != called.get(i - 1).era();
      if ((changedAgain && sum.calls() >= ENOUGH) || (i >= SETTLING && sum.calls() >= PLENTY)) {
        break;
      }
      sum = sum.plus(called.get(i).of(key));
    }
    return Optional.of(sum).filter(any -> !called.isEmpty());
  }

  /**
   * The logarithm of its time per call in each period in which it did the same work as these calls.
   */
  public List<Double> logTimesByPeriod(String key, ExecutionStats like) {
    return quietWith(key).stream()
        .map(period -> period.of(key))
        .filter(stats -> stats.calls() >= PLENTY && stats.worksLike(like))
        .map(stats -> Math.log(stats.millisecondsPerCall()))
        .toList();
  }

  private List<SnapshotDelta> quietWith(String key) {
    return periods.stream()
        .filter(period -> period.quiet() && period.figures().containsKey(key))
        .toList();
  }
}
