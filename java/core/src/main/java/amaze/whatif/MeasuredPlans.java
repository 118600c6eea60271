package amaze.whatif;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanSummary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The measured plans of one statement. A measurement replaces the prediction for its plan, and
 * corrects those for similar plans, since these usually err for the same reason.
 */
final class MeasuredPlans {
  /** How much of its error a plan shares with one that only reads the same keys. */
  private static final double SAME_KEYS = 0.8;

  /** The first key of a new index that a plan reads. */
  private record Search(Table table, Key key) {}

  private record Entry(PlanEstimate predicted, Measurement measurement) {
    double ratio() {
      return measurement.isLowerBound()
          ? Math.max(measurement.ratio(), predicted.ratio())
          : measurement.ratio();
    }

    double logError() {
      return Math.log(Math.max(1e-9, ratio()) / Math.max(1e-9, predicted.ratio()));
    }
  }

  private final Map<Set<Index>, Entry> byIndexes = new HashMap<>();

  void put(PlanEstimate predicted, Measurement measurement) {
    byIndexes.put(predicted.used().keySet(), new Entry(predicted, measurement));
  }

  Optional<Measurement> of(PlanEstimate plan) {
    return byIndexes.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(byIndexes.get(plan.used().keySet())).map(Entry::measurement);
  }

  PlanEstimate corrected(PlanEstimate predicted) {
    if (byIndexes.isEmpty() || predicted.used().isEmpty()) {
      return predicted;
    }
    Entry own = byIndexes.get(predicted.used().keySet());
    if (own != null) {
      return predicted.withRatio(own.ratio(), 0);
    }
    double weights = 0;
    double error = 0;
    for (Entry other : byIndexes.values()) {
      double weight = similarity(predicted, other);
      weights += weight;
      error += weight * other.logError();
    }
    return weights == 0
        ? predicted
        : predicted.withRatio(
            predicted.ratio() * Math.exp(error / Math.max(1, weights)), predicted.sensitivity());
  }

  /**
   * 1 for the same nodes in the same order, and 0 if they search no key in common. A key counts by
   * the rows of its table. Further indexes seldom cure what made a plan slow, so they do not count
   * against a plan that was slower than predicted.
   */
  private static double similarity(PlanEstimate plan, Entry measured) {
    Set<Search> own = searches(plan.summary());
    Set<Search> others = searches(measured.predicted().summary());
    if (own.equals(others) && nodes(plan.summary()).equals(nodes(measured.predicted().summary()))) {
      return 1;
    }
    double shared = rows(own.stream().filter(others::contains));
    double further = measured.logError() > 0 ? 0 : rows(own.stream()) - shared;
    return SAME_KEYS * shared / Math.max(1, rows(others.stream()) + further);
  }

  private static Set<Search> searches(PlanSummary plan) {
    return plan.lines().stream()
        .flatMap(line -> line.indexes().stream())
        .map(index -> new Search(index.table(), index.keys().get(0)))
        .collect(Collectors.toSet());
  }

  private static double rows(Stream<Search> searches) {
    return searches.mapToDouble(search -> search.table().storage().rows()).sum();
  }

  private static List<String> nodes(PlanSummary plan) {
    return plan.lines().stream().map(line -> line.type() + line.alias()).toList();
  }
}
