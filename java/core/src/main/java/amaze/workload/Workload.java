package amaze.workload;

import amaze.catalog.Table;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements that advice is for. Those that take most time come first. */
public final class Workload {
  private static final int FEW_RELATIONS = 120;

  private final List<PlannedStatement> planned;
  private final List<SkippedStatement> skipped;
  private final double plannedMilliseconds;
  private final double milliseconds;
  private final boolean small;
  private final Optional<Duration> period;
  private final Optional<Tenants> tenants;

  Workload(List<PlannedStatement> planned, List<SkippedStatement> skipped) {
    this(planned, skipped, Optional.empty(), Optional.empty());
  }

  private Workload(
      List<PlannedStatement> planned,
      List<SkippedStatement> skipped,
      Optional<Duration> period,
      Optional<Tenants> tenants) {
    this.period = period;
    this.tenants = tenants;
    this.planned =
        planned.stream()
            .sorted(Comparator.comparingDouble((PlannedStatement each) -> -each.milliseconds()))
            .toList();
    this.skipped = List.copyOf(skipped);
    this.small =
        planned.stream().mapToInt(each -> each.currentPlan().query().widestJoin()).sum()
            <= FEW_RELATIONS;
    this.plannedMilliseconds = planned.stream().mapToDouble(PlannedStatement::milliseconds).sum();
    this.milliseconds =
        plannedMilliseconds + skipped.stream().mapToDouble(SkippedStatement::milliseconds).sum();
  }

  public static Workload of(PlannedStatement statement) {
    return new Workload(List.of(statement), List.of());
  }

  /** With others in the place of some of its statements. */
  public Workload with(Map<PlannedStatement, List<PlannedStatement>> others) {
    return new Workload(
        planned.stream()
            .flatMap(each -> others.getOrDefault(each, List.of(each)).stream())
            .toList(),
        skipped,
        period,
        tenants);
  }

  public Workload over(Optional<Duration> time) {
    return new Workload(planned, skipped, time, tenants);
  }

  Workload with(Tenants groups) {
    return new Workload(planned, skipped, period, Optional.of(groups));
  }

  /** Whether it was planned for advice on families of tables: tenants' schemas, and partitions. */
  public boolean isByFamily() {
    return tenants.isPresent();
  }

  public Tenants tenants() {
    return tenants.orElse(Tenants.NONE);
  }

  /** The time in which its calls were made, if that is known. */
  public Optional<Duration> period() {
    return period;
  }

  /** The classes of calls, statement by statement. */
  public List<List<PlannedStatement>> statements() {
    return List.copyOf(
        planned.stream()
            .collect(
                Collectors.groupingBy(
                    PlannedStatement::origin, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** Each class of each statement's calls. */
  public List<PlannedStatement> planned() {
    return planned;
  }

  /** Whether its statements are so few and simple that planner calls need not be rationed. */
  public boolean isSmall() {
    return small;
  }

  public List<SkippedStatement> skipped() {
    return skipped;
  }

  /** The skipped statements that advice was wanted for, as opposed to those on no table. */
  public List<SkippedStatement> missed() {
    return skipped.stream().filter(SkippedStatement::counts).toList();
  }

  public List<Table> tables() {
    return planned.stream().flatMap(PlannedStatement::tables).distinct().toList();
  }

  /** Whether times are measured, as opposed to estimated from the planner's costs. */
  public boolean isMeasured() {
    return Stream.concat(
            planned.stream().map(PlannedStatement::statement),
            skipped.stream().map(SkippedStatement::statement))
        .anyMatch(statement -> statement.measured().isPresent());
  }

  /** The time of all statements, skipped ones included. */
  public double milliseconds() {
    return milliseconds;
  }

  /** A time as a share of the workload's, skipped statements included. */
  public double share(double part) {
    return milliseconds > 0 ? part / milliseconds : 0;
  }

  /** Without measurements a skipped statement has no time, so then statements are counted. */
  public double plannedShare() {
    return isMeasured()
        ? share(plannedMilliseconds)
        : (double) statements().size() / Math.max(1, statements().size() + missed().size());
  }
}
