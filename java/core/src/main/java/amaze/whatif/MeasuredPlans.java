package amaze.whatif;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanSummary;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The measured plans of one statement. A measurement replaces the prediction for its plan, and
 * corrects those for similar plans, since these usually err for the same reason.
 */
final class MeasuredPlans {
  /** How much of its error a plan shares with one that only reads the same keys. */
  private static final double SAME_KEYS = 0.5;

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
      double weight = similarity(predicted, other.predicted());
      weights += weight;
      error += weight * other.logError();
    }
    return weights == 0
        ? predicted
        : predicted.withRatio(
            predicted.ratio() * Math.exp(error / Math.max(1, weights)), predicted.sensitivity());
  }

  /** 1 for the same nodes in the same order, and 0 if they search no key in common. */
  private static double similarity(PlanEstimate one, PlanEstimate other) {
    Set<List<Object>> both = searches(one.summary());
    Set<List<Object>> either = new HashSet<>(both);
    Set<List<Object>> others = searches(other.summary());
    both.retainAll(others);
    either.addAll(others);
    double shared = (double) both.size() / Math.max(1, either.size());
    return shared == 1 && nodes(one.summary()).equals(nodes(other.summary()))
        ? 1
        : SAME_KEYS * shared * shared;
  }

  /** The table and first key of each new index that it reads. */
  private static Set<List<Object>> searches(PlanSummary plan) {
    return plan.lines().stream()
        .flatMap(line -> line.indexes().stream())
        .map(index -> List.<Object>of(index.table(), index.keys().get(0)))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static List<String> nodes(PlanSummary plan) {
    return plan.lines().stream().map(line -> line.type() + line.alias()).toList();
  }
}
