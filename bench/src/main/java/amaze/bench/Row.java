package amaze.bench;

import static java.util.Objects.requireNonNullElse;

import amaze.catalog.Bytes;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One advisor at one budget. What has not been measured is null.
 *
 * @param worstSizeErrorPct of a B-tree's predicted size against its built one, above 0 if too large
 * @param score on the queries that advisors are compared on: those with other values, if there are
 *     any
 * @param seen on the advisors' own queries, if those are others
 */
record Row(
    Advice advice,
    long budgetBytes,
    @Nullable Double predictedSavingPct,
    @Nullable Long builtBytes,
    boolean overBudget,
    @Nullable Double worstSizeErrorPct,
    Map<String, Measurement.Built> built,
    @Nullable Score score,
    @Nullable Score seen) {

  static Row of(
      Advice advice,
      Bytes budget,
      Optional<Measurement> measured,
      Optional<Score> score,
      Optional<Score> seen) {
    Map<String, Measurement.Built> built = measured.map(Measurement::indexes).orElse(Map.of());
    Double worst = null;
    double saving = 0;
    for (Advice.Item item : advice.indexes()) {
      saving += requireNonNullElse(item.predictedSavingPct(), 0.0);
      Measurement.Built index = built.get(IndexDefinition.of(item.ddl()).sql());
      Long predicted = item.predictedBytes();
      if (index != null && index.btree() && index.bytes() > 0 && predicted != null) {
        double error = 100.0 * (predicted - index.bytes()) / index.bytes();
        if (worst == null || Math.abs(error) > Math.abs(worst)) {
          worst = error;
        }
      }
    }
    Optional<Long> bytes = measured.map(Measurement::builtBytes);
    return new Row(
        advice,
        budget.value(),
        advice.effort() == null || new BenchmarkedAdvisor(advice.advisor()).learns()
            ? null
            : saving,
        bytes.orElse(null),
        bytes.orElse(0L) > budget.value(),
        worst,
        built,
        score.orElse(null),
        seen.orElse(null));
  }

  BenchmarkedAdvisor benchmarkedAdvisor() {
    return new BenchmarkedAdvisor(advice.advisor());
  }
}
