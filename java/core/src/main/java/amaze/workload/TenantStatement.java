package amaze.workload;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * One statement as all tenants run it. Its maps are by schema.
 *
 * @param entries all that were recorded of it, those that take most time first
 * @param own the entries that are known to be one tenant's
 * @param divided each tenant's part of the other entries' calls
 * @param assumed the calls of tenants for which nothing is recorded, though they must have run it
 * @param roles who runs it
 * @param written for each entry that names a tenant's schema, that schema
 */
record TenantStatement(
    List<Statement> entries,
    Map<String, List<Statement>> own,
    Map<String, Double> divided,
    Map<String, Double> assumed,
    Function<String, String> roles,
    Function<Statement, Optional<String>> written) {

  Set<String> schemas() {
    Set<String> schemas = new TreeSet<>(own.keySet());
    schemas.addAll(divided.keySet());
    schemas.addAll(assumed.keySet());
    return schemas;
  }

  /** Those of a tenant's own entries. */
  StatementTotals recorded(String schema) {
    return sum(own.getOrDefault(schema, List.of()));
  }

  double calls(String schema) {
    return recorded(schema).calls()
        + divided.getOrDefault(schema, 0.0)
        + assumed.getOrDefault(schema, 0.0);
  }

  /**
   * Each tenant's milliseconds. Time that is not known to be one tenant's is divided by calls and
   * predicted times, and an assumed call takes what the others show such a prediction to mean.
   *
   * @param predicted the milliseconds of a call in a schema
   */
  Map<String, Double> times(ToDoubleFunction<String> predicted) {
    Map<String, Double> times = new HashMap<>();
    double all = sum(entries).milliseconds();
    double rest = all;
    double ofOwn = 0;
    double ofDivided = 0;
    for (String schema : schemas()) {
      rest -= recorded(schema).milliseconds();
      ofOwn += recorded(schema).calls() * predicted.applyAsDouble(schema);
      ofDivided += divided.getOrDefault(schema, 0.0) * predicted.applyAsDouble(schema);
    }
    for (String schema : schemas()) {
      double call = predicted.applyAsDouble(schema);
      double part = ofDivided > 0 ? divided.getOrDefault(schema, 0.0) * call / ofDivided : 0;
      times.put(
          schema,
          entries.get(0).measured().isEmpty()
              ? calls(schema) * call
              : recorded(schema).milliseconds()
                  + Math.max(0, rest) * part
                  + assumed.getOrDefault(schema, 0.0) * call * all / (ofOwn + ofDivided));
    }
    return times;
  }

  static StatementTotals sum(List<Statement> statements) {
    return statements.stream()
        .map(StatementTotals::of)
        .reduce(StatementTotals.NONE, StatementTotals::plus);
  }
}
