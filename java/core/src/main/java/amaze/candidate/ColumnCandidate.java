package amaze.candidate;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.Statistics;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.TableAccess;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A column with everything that the workload does with it: section 5.2 of the AMAZe paper.
 *
 * @param statements how many statements use it
 */
public record ColumnCandidate(Table table, Column column, List<String> operators, int statements) {

  /** The columns that a B-tree can hold, in the order in which the workload first uses them. */
  public static List<ColumnCandidate> of(Workload workload, Predicate<Table> wanted) {
    Map<Index, Set<String>> operators = new LinkedHashMap<>();
    Map<Index, Set<PlannedStatement>> users = new HashMap<>();
    for (PlannedStatement statement : workload.planned()) {
      for (TableAccess access : statement.accesses()) {
        for (ColumnUse use : access.uses()) {
          if (wanted.test(access.table()) && use.column().sortable()) {
            Index index = Index.on(access.table(), use.column());
            operators.computeIfAbsent(index, any -> new TreeSet<>()).add(use.operatorType());
            users.computeIfAbsent(index, any -> new HashSet<>()).add(statement);
          }
        }
      }
    }
    return operators.entrySet().stream()
        .map(
            entry ->
                new ColumnCandidate(
                    entry.getKey().table(),
                    entry.getKey().columns().get(0),
                    List.copyOf(entry.getValue()),
                    (int) PlannedStatement.count(requireNonNull(users.get(entry.getKey())))))
        .toList();
  }

  public Index index() {
    return Index.on(table, column);
  }

  /** Planner cost saved per byte of index, over all calls: Definition 5.1 of the paper. */
  public static double utility(ConfigurationDelta effect, Bytes size) {
    double saved =
        effect.changes().stream()
            .mapToDouble(
                change ->
                    (change.before().cost() - change.after().cost())
                        * change.statement().statement().calls())
            .sum();
    return saved / Math.max(1, size.value());
  }

  /** How its values are spread, as far as a role may see that. */
  public ObjectNode distribution(Statistics statistics, String role) {
    ObjectNode json = Json.object();
    statistics
        .distribution(role, table, column)
        .ifPresent(
            found -> {
              json.put("null_share", rounded(found.nullShare()));
              json.put(
                  "most_common_share",
                  rounded(
                      found.common().isEmpty()
                          ? found.shareOfRareValue()
                          : found.common().get(0).share()));
              json.put("correlation", rounded(found.correlation()));
              addValues(found, json);
            });
    return json;
  }

  private static void addValues(ColumnStatistics distribution, ObjectNode json) {
    distribution.quantile(0).ifPresent(value -> json.put("min", Phrases.line(value, 60)));
    distribution.quantile(1).ifPresent(value -> json.put("max", Phrases.line(value, 60)));
    ArrayNode quartiles = json.putArray("quartiles");
    for (double fraction : List.of(0.25, 0.5, 0.75)) {
      distribution.quantile(fraction).ifPresent(value -> quartiles.add(Phrases.line(value, 60)));
    }
    ArrayNode common = json.putArray("most_common");
    distribution.common().stream()
        .limit(3)
        .forEach(value -> common.add(Phrases.line(value.value(), 60)));
  }

  private static double rounded(double share) {
    return new BigDecimal(share, new MathContext(3)).doubleValue();
  }
}
