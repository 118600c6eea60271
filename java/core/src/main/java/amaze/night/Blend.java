package amaze.night;

import static java.util.Objects.requireNonNull;

import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.Works;
import amaze.db.Session;
import amaze.traffic.Figures;
import amaze.traffic.Traffic;
import amaze.traffic.TrafficLog;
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
public final class Blend {
  /** However much an index is said to save, this share of a call's time is left. */
  private static final double LEAST_LEFT = 0.01;

  private Blend() {}

  /**
   * The statements that the caller may read, those that take most time first. Each has the calls of
   * several nights, and the time that one call takes with the indexes of today.
   */
  public static List<Statement> statements(Works works, Traffic traffic) {
    Map<String, Double> calls = traffic.blendedCalls();
    calls.keySet().removeIf(isReadable(works.session()).negate());
    Map<String, Traffic.Stretch> latest = new HashMap<>();
    calls.keySet().forEach(key -> latest.put(key, traffic.latestOfAnyKind(key)));
    Comparator<String> byTime =
        Comparator.comparingDouble(
            key ->
                -calls.getOrDefault(key, 0.0)
                    * requireNonNull(latest.get(key)).figures().millisecondsPerCall());
    Map<String, TrafficLog.Text> texts =
        works.trafficLog().texts(calls.keySet().stream().sorted(byTime).toList());
    Map<Build, Map<String, Double>> gains = new LinkedHashMap<>();
    works.ledger().all().stream()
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
  public static List<Statement> calledSince(Instant since, Works works, Traffic traffic) {
    Set<String> called =
        traffic.periods().stream()
            .filter(period -> period.ended().isAfter(since))
            .flatMap(period -> period.figures().keySet().stream())
            .collect(Collectors.toSet());
    return statements(works, traffic).stream()
        .filter(statement -> Traffic.key(statement).filter(called::contains).isPresent())
        .toList();
  }

  /** The role of each statement that is left out. */
  public static List<String> hidden(Works works, Traffic traffic) {
    Stream<String> stored =
        traffic.blendedCalls().keySet().stream()
            .filter(isReadable(works.session()).negate())
            .map(Traffic::roleIn);
    return Stream.concat(stored, works.trafficLog().hidden().stream()).toList();
  }

  /** The share of the time that goes to statements which the caller may read. */
  static double readableShare(Works works, Traffic traffic) {
    Predicate<String> isReadable = isReadable(works.session());
    double all = 0;
    double readable = 0;
    for (Map.Entry<String, Double> calls : traffic.blendedCalls().entrySet()) {
      double time =
          calls.getValue()
              * traffic.latestOfAnyKind(calls.getKey()).figures().millisecondsPerCall();
      all += time;
      readable += isReadable.test(calls.getKey()) ? time : 0;
    }
    return (all > 0 ? readable / all : 1) * (1 - works.trafficLog().hiddenShare());
  }

  /** By the rule of pg_stat_statements. */
  private static Predicate<String> isReadable(Session session) {
    String caller = session.caller().role();
    boolean all = session.hasRightsOf(caller, "pg_read_all_stats");
    return key -> all || Traffic.roleIn(key).equals(caller);
  }

  private static Statement statement(
      String key,
      TrafficLog.Text text,
      double calls,
      Traffic.Stretch latest,
      Map<Build, Map<String, Double>> gains) {
    double change = 0;
    for (Map.Entry<Build, Map<String, Double>> entry : gains.entrySet()) {
      Build build = entry.getKey();
      boolean then =
          build.built().orElseThrow().isBefore(latest.ended())
              && build.ended().filter(latest.ended()::isAfter).isEmpty();
      boolean now = build.state() != Build.State.GONE;
      if (then != now && !build.has(Fate.HANDED_OVER)) {
        change += (then ? 1 : -1) * entry.getValue().getOrDefault(key, 0.0);
      }
    }
    Figures figures = latest.figures();
    double each =
        Math.max(
            LEAST_LEFT * figures.millisecondsPerCall(), figures.millisecondsPerCall() + change);
    long whole = Math.max(1, Math.round(calls));
    Optional<Double> blocks =
        change == 0 ? Optional.of(figures.blocksPerCall() * whole) : Optional.empty();
    Statement.Measured measured =
        new Statement.Measured(
            Optional.of(Traffic.queryIdIn(key)),
            each * calls,
            Optional.of(figures.rowsPerCall() * whole),
            blocks,
            !text.toplevel());
    return new Statement(
        text.query(),
        Traffic.roleIn(key),
        whole,
        Optional.of(measured),
        Optional.empty(),
        Optional.empty());
  }
}
