package amaze.night;

import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.Owned;
import amaze.host.AmazeException;
import amaze.index.Index;
import amaze.plan.effort.Effort;
import amaze.traffic.Traffic;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Server;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the workload would lose without one of amaze's indexes, in milliseconds. */
public final class Valuation {
  /** A plan without the index that is within this share of today's is as good. */
  private static final double NO_LOSS = 0.1;

  private final Server server;
  private final WhatIf whatIf;
  private final Map<Build, Long> scans;
  private final Map<String, Double> calls;

  /** The scans are those since the last night. */
  public Valuation(Server server, WhatIf whatIf, Traffic traffic, Map<Build, Long> scans) {
    this.server = server;
    this.whatIf = whatIf;
    this.scans = scans;
    this.calls = traffic.blendedCalls();
  }

  public Holding of(Owned index, List<Build> builds) {
    Build build = index.build();
    Map<String, Double> recorded = build.gains();
    List<PlannedStatement> readers = Ties.readers(index, whatIf.workload()).toList();
    double value = 0;
    for (PlannedStatement reader : readers) {
      Optional<String> key = Traffic.key(reader.statement());
      Optional<Double> known =
          key.map(recorded::remove)
              .map(gain -> gain * index.growth() * calls.getOrDefault(key.orElseThrow(), 0.0));
      Optional<Double> hidden = lossWhenHidden(reader, index);
      boolean replaceable =
          hidden.filter(loss -> loss < NO_LOSS * reader.milliseconds()).isPresent();
      value +=
          replaceable ? 0 : known.or(() -> hidden).orElse(pass(index) * reader.statement().calls());
    }
    long scanned = scans.getOrDefault(build, 0L);
    if (readers.isEmpty() && scanned > 0) {
      // Something that amaze cannot plan relies on it.
      double known =
          recorded.entrySet().stream()
              .mapToDouble(gain -> gain.getValue() * calls.getOrDefault(gain.getKey(), 0.0))
              .sum();
      value = known > 0 ? known : pass(index) * scanned;
    }
    Optional<Index> definition = Ties.definition(index, whatIf.workload());
    double upkeep = definition.map(each -> whatIf.seen().bestEffect(each).upkeep()).orElse(0.0);
    long evictions =
        builds.stream()
            .filter(
                other ->
                    other.has(Fate.EVICTED)
                        && definition.isPresent()
                        && other.indexOn(definition.get().table()).equals(definition))
            .count();
    return new Holding(build, definition, build.size(), value - upkeep, evictions);
  }

  private Optional<Double> lossWhenHidden(PlannedStatement reader, Owned index) {
    try {
      return server
          .planner()
          .planWithout(reader.actor(), reader.sql(), index.oids())
          .map(
              plan ->
                  reader.milliseconds()
                      * Math.max(0, reader.effortRatio(reader.estimate(plan, Map.of())) - 1));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  /** The milliseconds of one scan of its table. */
  private double pass(Owned index) {
    double pages =
        whatIf.workload().tables().stream()
            .filter(table -> table.oid() == index.tableOid())
            .mapToDouble(table -> (double) table.storage().pages())
            .sum();
    return (pages + index.tableRows() / 100) * Effort.MILLISECONDS;
  }
}
