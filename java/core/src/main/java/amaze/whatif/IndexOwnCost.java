package amaze.whatif;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.cost.Operation;
import amaze.cost.Prices;
import amaze.index.Index;
import amaze.whatif.writes.WriteOperation;
import amaze.whatif.writes.WritePrices;
import amaze.whatif.writes.WriteWork;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.time.Duration;

/**
 * What having an index costs, in milliseconds of the workload: its writes, its bytes, its build and
 * the planner's look at it. Where time is spread over many statements, no index saves much of it,
 * and each is judged against this cost.
 */
public final class IndexOwnCost {
  /** Statements below the first share of workload time must together take the second. */
  private static final double SMALL_STATEMENT = 0.005;

  public static final double SMALL_STATEMENTS_TOGETHER = 0.01;

  /** An index as large as all tables of the workload counts as this share of its time. */
  private static final double SHARE_FOR_ALL_BYTES = 0.02;

  /** A build is spread over this time. */
  private static final Duration LIFETIME = Duration.ofDays(30);

  private final WhatIf whatIf;
  private final boolean spread;
  private final double millisecondsPerByte;
  private final double shareOfLifetime;

  IndexOwnCost(WhatIf whatIf, Workload workload, int blockSize) {
    this.whatIf = whatIf;
    double small =
        workload.statements().stream()
            .mapToDouble(
                classes -> classes.stream().mapToDouble(PlannedStatement::milliseconds).sum())
            .filter(time -> workload.share(time) < SMALL_STATEMENT)
            .sum();
    this.spread = workload.share(small) >= SMALL_STATEMENTS_TOGETHER;
    long pages = workload.tables().stream().mapToLong(workload.tenants()::pagesOf).sum();
    this.millisecondsPerByte =
        SHARE_FOR_ALL_BYTES * workload.milliseconds() / (double) Math.max(1, pages * blockSize);
    // Whole hours, so that the advice does not change with each second that passes.
    long hours = 1 + workload.period().map(Duration::toHours).orElse(0L);
    this.shareOfLifetime = (double) hours / (double) LIFETIME.toHours();
  }

  /** Whether the workload has so many small statements that small gains can add up. */
  public boolean smallGainsAddUp() {
    return spread;
  }

  public double of(Index index, double maintenance) {
    Table table = index.table();
    double calls =
        whatIf.readers(table).stream().mapToDouble(each -> (double) each.statement().calls()).sum();
    double copies =
        (double) whatIf.workload().tenants().pagesOf(table)
            / (double) Math.max(1, table.storage().pages());
    return maintenance + of(table, Math.max(1, copies), whatIf.sizes().guess(index), calls);
  }

  /** Without its writes, for this many tables of one size whose statements have these calls. */
  public double of(Table table, double copies, Bytes size, double calls) {
    return copies * (ofBytes((double) size.value()) + shareOfLifetime * build(table))
        + WritePrices.SHIPPED.milliseconds(
            new WriteWork().add(WriteOperation.PLANNED_INDEX, calls));
  }

  public double ofBytes(double bytes) {
    return bytes * millisecondsPerByte;
  }

  /** Reading the table and sorting its rows. */
  private static double build(Table table) {
    double rows = table.storage().rows();
    double comparisons = rows * Math.log1p(rows) / Math.log(2);
    return Prices.SHIPPED.seqScan((double) table.storage().pages(), rows)
        + Prices.SHIPPED.milliseconds(Operation.SORT_COMPARISON, comparisons);
  }
}
