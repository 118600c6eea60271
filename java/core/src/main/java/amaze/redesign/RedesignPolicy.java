package amaze.redesign;

import amaze.catalog.Table;
import amaze.search.RiskPolicy;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.workload.PlannedStatement;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/**
 * When a step is worth taking. An index must do more to be created than to stay, so that a second
 * redesign finds nothing to change.
 */
final class RedesignPolicy {
  /** An index as large as its table must save this share of the time of that table's statements. */
  private static final double PRICE_OF_SPACE = 0.25;

  /** Without a budget, freed bytes are spent again only at this many times that price. */
  private static final double PRICE_OF_NEW_SPACE = 4;

  /** That does not hold for an index that cuts a statement's time to this share. */
  private static final double DECISIVE_RATIO = 0.05;

  /** Within a budget that the caller has set, a new index must save this share of that time. */
  private static final double LEAST_SHARE = 0.01;

  /**
   * A smaller change of a statement's time, as a share or for a call, is within the model's error.
   */
  private static final double NOTABLE_SHARE = 0.05;

  private static final double NOTABLE_MILLISECONDS = 0.1;

  /** A new index must take this share off some statement's time. */
  private static final double CONVINCING_SHARE = 0.25;

  /** A gain through other joins is in doubt, unless it cuts the time to this share. */
  private static final double SURE_RATIO = 0.4;

  /** A rebuild must free this share of the bytes that it replaces, and these many. */
  static final double WORTH_A_REBUILD = 0.25;

  static final long FEWEST_BYTES = 128 << 10;

  private final KnownStatements known;
  private final IndexSet set;
  private final RiskPolicy risk;
  private final double maxSlowdown;
  private final boolean hasBudget;
  private final double blockSize;
  private final double allBytes;
  private double allMilliseconds;

  RedesignPolicy(
      KnownStatements known, IndexSet set, double maxSlowdown, boolean hasBudget, int blockSize) {
    this.known = known;
    this.set = set;
    this.risk = new RiskPolicy(known.workload());
    this.maxSlowdown = maxSlowdown;
    this.hasBudget = hasBudget;
    this.blockSize = blockSize;
    this.allBytes = known.workload().workload().tables().stream().mapToDouble(this::bytes).sum();
    refresh();
  }

  /** Takes the workload's time under the set as it is now. */
  void refresh() {
    allMilliseconds = milliseconds(known.workload().workload().planned());
  }

  double maxSlowdown() {
    return maxSlowdown;
  }

  /** Half of the limit is a margin for the prediction's error, unless a plan can stay as it is. */
  double slowdown(boolean covered) {
    return covered ? maxSlowdown : maxSlowdown / 2;
  }

  /** For a drop that makes room. Only a budget of the caller's is worth giving up the margin. */
  double slowdownForRoom() {
    return slowdown(hasBudget);
  }

  double saving(List<Step> steps) {
    return steps.stream().mapToDouble(step -> set.saving(step, risk)).sum();
  }

  /** Whether the index that a step drops fails to earn its bytes and its writes, beyond doubt. */
  boolean isWorthDropping(Step step) {
    boolean notable =
        counted(step)
            .anyMatch(
                change ->
                    Step.ratio(change) >= 1 + NOTABLE_SHARE
                        && -gainOfCall(change) >= NOTABLE_MILLISECONDS);
    TableIndex dropped = step.dropped().get(0);
    return step.doubt().isEmpty()
        && (!notable
            || set.saving(step, PlanTimes.PREDICTED)
                    + price(dropped.rootTable(), dropped.size().value())
                >= 0);
  }

  /**
   * Whether the set makes a table's writes notably slower than today, and by more than the limit
   * less its margin.
   */
  boolean slowsWrites(long table) {
    Set<PlannedStatement> writers =
        known.table(table).map(known.workload().maintenance()::writers).orElse(Set.of());
    double added = set.writeChange(table);
    double after =
        added + writers.stream().mapToDouble(each -> each.milliseconds(set.plan(each))).sum();
    return after
            > (1 + slowdown(false))
                * writers.stream().mapToDouble(PlannedStatement::milliseconds).sum()
        && added
            > NOTABLE_MILLISECONDS
                * writers.stream().mapToDouble(each -> (double) each.statement().calls()).sum();
  }

  /** The planner must see a gain too, or it rests on the cost model alone. */
  boolean isConvincing(ConfigurationDelta.Change change) {
    return Step.ratio(change) <= 1 - CONVINCING_SHARE
        && gainOfCall(change) >= NOTABLE_MILLISECONDS
        && change.after().builtCost() <= (1 - NOTABLE_SHARE) * change.before().builtCost()
        && !isInDoubt(change);
  }

  private static boolean isInDoubt(ConfigurationDelta.Change change) {
    return Step.ratio(change) > SURE_RATIO && Step.hasOtherJoins(change);
  }

  boolean isConvincing(Step step) {
    return counted(step).anyMatch(this::isConvincing);
  }

  /** The milliseconds that new indexes must save, before their step is taken. */
  DoubleUnaryOperator leastSaving(Step step) {
    long table = step.added().get(0).rootTable();
    if (!hasBudget) {
      boolean decisive = counted(step).anyMatch(change -> Step.ratio(change) <= DECISIVE_RATIO);
      double perByte = price(table, 1) * (decisive ? 1 : PRICE_OF_NEW_SPACE);
      // Where the aim is to free bytes, a gain that is in doubt counts as a loss of that size.
      double doubtful =
          counted(step)
              .filter(RedesignPolicy::isInDoubt)
              .mapToDouble(change -> 2 * Math.max(0, change.saved()))
              .sum();
      return growth -> doubtful + perByte * Math.max(0, growth);
    }
    boolean awaited =
        counted(step)
            .anyMatch(
                change ->
                    change.saved() / (double) change.statement().statement().calls()
                        >= PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS);
    double least = awaited ? 0 : LEAST_SHARE * milliseconds(known.on(table));
    return any -> least;
  }

  /** By the table's own statements or by the whole workload, whichever asks less. */
  private double price(long table, long bytes) {
    double own =
        known.table(table).map(its -> milliseconds(known.on(table)) / bytes(its)).orElse(0.0);
    return PRICE_OF_SPACE * (double) bytes * Math.min(own, allMilliseconds / Math.max(1, allBytes));
  }

  private double milliseconds(List<PlannedStatement> statements) {
    return statements.stream()
        .filter(known::counts)
        .mapToDouble(each -> each.milliseconds(set.plan(each)))
        .sum();
  }

  private double bytes(Table table) {
    return blockSize * (double) Math.max(1, table.storage().pages());
  }

  private Stream<ConfigurationDelta.Change> counted(Step step) {
    return step.changes().stream().filter(change -> known.counts(change.statement()));
  }

  /** By the cost model, since the recorded time may be from before the last change of indexes. */
  private static double gainOfCall(ConfigurationDelta.Change change) {
    return change.statement().today().callMilliseconds()
        * (change.before().ratio() - change.after().ratio());
  }
}
