package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.HiddenIndexes;
import amaze.apply.IndexBlocklist;
import amaze.catalog.Bytes;
import amaze.history.statements.ExecutionStats;
import amaze.history.statements.StatementHistory;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.whatif.IndexOwnCost;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The workload and its circumstances at the last full search. While they hold, a tuning run does
 * not search: times are noisy, and a search on noise would sooner or later change something.
 *
 * <pre>
 * circumstances  a digest of all else that the answer depends on
 * statements     by {@link StatementHistory#key}: calls, milliseconds and pages per call
 * </pre>
 */
public record WorkloadFingerprint(ObjectNode json) {
  /** By this factor a statement's share of the calls, or its pages per call, must have moved. */
  private static final double NOTABLE_FACTOR = 1.5;

  /** Standard deviations of a count of random calls. */
  private static final double BEYOND_CHANCE = 3;

  public static WorkloadFingerprint of(Workload workload, StatementHistory statementHistory) {
    ObjectNode json = Json.object();
    ObjectNode statements = json.putObject("statements");
    Map<String, Double> calls = statementHistory.decayedCalls();
    for (PlannedStatement planned : workload.planned()) {
      Optional<String> key = StatementHistory.key(planned.statement());
      if (key.isPresent()) {
        ExecutionStats stats = statementHistory.latestOfAnyKind(key.get()).figures();
        double count = calls.getOrDefault(key.get(), 0.0);
        statements
            .putArray(key.get())
            .add((float) count)
            .add((float) (count * stats.millisecondsPerCall()))
            .add((float) stats.blocksPerCall());
      }
    }
    return new WorkloadFingerprint(json);
  }

  /** With the indexes, what they are hidden from and the blocklist as they are now. */
  public WorkloadFingerprint under(DdlJob job, JsonNode arguments, Bytes budget) {
    long roughBudget = Math.round(8 * Math.log((double) budget.value() + 1));
    List<Long> blocked = IndexBlocklist.of(job.builds()).builds().stream().map(Build::id).toList();
    List<String> hidden =
        new HiddenIndexes(job.session())
            .all().stream()
                .map(each -> each.buildId() + " " + each.queryId() + " " + each.exposedBecause())
                .sorted()
                .toList();
    String sql = Resources.sql(WorkloadFingerprint.class, "circumstances.sql");
    String digest =
        job.database()
            .row(sql, arguments + " " + roughBudget + " " + blocked + String.join("", hidden))
            .text("digest");
    return new WorkloadFingerprint(json.deepCopy().put("circumstances", digest));
  }

  /**
   * Whether a search could end otherwise now than it did then.
   *
   * @param notable the share of the time below which a statement matters only together with many
   *     others
   */
  public boolean differsFrom(WorkloadFingerprint earlier, double notable) {
    if (!json.path("circumstances").equals(earlier.json.path("circumstances"))) {
      return true;
    }
    JsonNode now = json.path("statements");
    JsonNode then = earlier.json.path("statements");
    double scale = scale(now, then);
    double all = now.valueStream().mapToDouble(each -> each.path(1).asDouble()).sum();
    double least = notable * all;
    Set<String> keys = new HashSet<>();
    List.of(now, then).forEach(each -> each.fieldNames().forEachRemaining(keys::add));
    double smallChanges =
        keys.stream()
            .filter(key -> differs(now.path(key), then.path(key), scale, 0))
            .mapToDouble(key -> now.path(key).path(1).asDouble())
            .sum();
    return smallChanges > Math.max(least, IndexOwnCost.SMALL_STATEMENTS_TOGETHER * all)
        || keys.stream().anyMatch(key -> differs(now.path(key), then.path(key), scale, least));
  }

  /** For one statement. It matters if it is slow, or takes the least time that is notable. */
  private static boolean differs(JsonNode now, JsonNode then, double scale, double least) {
    double calls = now.path(0).asDouble();
    double usual = scale * then.path(0).asDouble();
    double time = now.path(1).asDouble();
    double chance = BEYOND_CHANCE * Math.sqrt(Math.max(1, scale) * usual);
    boolean moved =
        Math.max(calls, usual) > NOTABLE_FACTOR * Math.min(calls, usual)
            && Math.abs(calls - usual) > chance;
    boolean heavier = now.path(2).asDouble() > NOTABLE_FACTOR * then.path(2).asDouble() + 10;
    boolean slow = calls > 0 && time / calls >= PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS;
    return (then.isMissingNode() || moved || heavier)
        && (slow || Math.max(time, scale * then.path(1).asDouble()) >= least);
  }

  /** By how much the traffic as a whole has grown: the median over all calls. */
  private static double scale(JsonNode now, JsonNode then) {
    NavigableMap<Double, Double> weights = new TreeMap<>();
    then.forEachEntry(
        (key, figures) -> {
          double calls = figures.path(0).asDouble();
          if (now.has(key)) {
            weights.merge(now.path(key).path(0).asDouble() / calls, calls, Double::sum);
          }
        });
    double half = weights.values().stream().mapToDouble(weight -> weight).sum() / 2;
    for (Map.Entry<Double, Double> entry : weights.entrySet()) {
      half -= entry.getValue();
      if (half <= 0) {
        return entry.getKey();
      }
    }
    return 1;
  }
}
