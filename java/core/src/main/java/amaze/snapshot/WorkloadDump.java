package amaze.snapshot;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import amaze.db.ExecutionRole;
import amaze.sql.NormalisedText;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.workload.Call;
import amaze.workload.Evidence;
import amaze.workload.PlannedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A workload as {@link amaze.workload.JsonStatementSource} reads it, still with the real values of
 * its calls. Each statement has the search path that planning has found for it on production.
 */
final class WorkloadDump {
  /** No more calls of a statement are planned. */
  private static final int MOST_CALLS = 32;

  /** One real call, as it stands in the file, and who plans it. */
  record Example(ObjectNode json, ExecutionRole actor) {}

  private final ArrayNode statements = Json.array();
  private final List<Example> examples = new ArrayList<>();
  private final Map<ExecutionRole, Double> weights = new LinkedHashMap<>();

  WorkloadDump(List<Statement> given, Workload workload) {
    Map<Object, List<PlannedStatement>> planned =
        workload.planned().stream().collect(groupingBy(each -> identity(each.statement())));
    for (Statement statement : given) {
      List<PlannedStatement> classes = planned.getOrDefault(identity(statement), List.of());
      if (classes.isEmpty()) {
        add(statement, statement.text(), 1).put("search_path", statement.searchPath().orElse(null));
      }
      double calls = classes.stream().mapToDouble(each -> each.statement().calls()).sum();
      classes.stream()
          .collect(groupingBy(PlannedStatement::origin, LinkedHashMap::new, toList()))
          .values()
          .forEach(
              part ->
                  add(
                      statement,
                      part,
                      part.stream().mapToDouble(each -> each.statement().calls()).sum() / calls));
    }
  }

  ArrayNode statements() {
    return statements;
  }

  List<Example> examples() {
    return examples;
  }

  /** After some have lost their text. */
  void removeEmptyExamples() {
    statements.forEach(
        each -> each.withArrayProperty("examples").removeIf(call -> !call.has("query")));
  }

  /** Each role with its search path, the one with most of the workload's time first. */
  List<ExecutionRole> actors() {
    return weights.keySet().stream()
        .sorted(Comparator.comparingDouble(actor -> -weights.getOrDefault(actor, 0.0)))
        .toList();
  }

  /** The scratch database has another role. */
  static String searchPath(ExecutionRole actor) {
    return actor.searchPath().replace("\"$user\"", Quoting.name(actor.role()));
  }

  private static Object identity(Statement statement) {
    return List.of(
        statement.role(),
        statement.isNested(),
        statement.searchPath(),
        statement.queryId().map(Object::toString).orElse(statement.text()));
  }

  private void add(Statement whole, List<PlannedStatement> classes, double share) {
    PlannedStatement first = classes.get(0);
    ExecutionRole actor = first.actor();
    Statement part = first.statement();
    weights.merge(
        new ExecutionRole(whole.role(), actor.searchPath()),
        classes.stream().mapToDouble(PlannedStatement::milliseconds).sum(),
        Double::sum);
    ObjectNode json = add(whole, part.text(), share).put("search_path", searchPath(actor));
    List<Call> calls =
        part.examples().stream()
            .filter(
                call ->
                    !call.confidential()
                        && call.searchPath().orElse(actor.searchPath()).equals(actor.searchPath()))
            .sorted(Comparator.comparingDouble(Call::milliseconds))
            .toList();
    if (calls.isEmpty() && !json.path("query").asText().equals(part.text())) {
      calls = List.of(Call.of(Evidence.Source.TEXT, part.text(), 0));
    }
    if (calls.isEmpty() && first.currentPlan().query().hasJoins()) {
      // It is not stored, and only shows which columns are joined.
      examples.add(new Example(Json.object().put("query", first.sql()), actor));
    }
    int kept = Math.min(MOST_CALLS, calls.size());
    for (int i = 0; i < kept; i++) {
      Call call = calls.get((int) ((i + 0.5) * calls.size() / kept));
      ObjectNode example =
          json.withArrayProperty("examples")
              .addObject()
              .put("query", call.sql())
              .put("source", call.source().name().toLowerCase(Locale.ROOT))
              .put("weight", call.weight())
              .put("ms", call.milliseconds())
              .put("rows", call.rows())
              .put("blocks", call.blocks().orElse(null))
              .put("generic", call.generic());
      examples.add(new Example(example, actor));
    }
  }

  private ObjectNode add(Statement statement, String text, double share) {
    ObjectNode json =
        statements
            .addObject()
            .put("query", NormalisedText.of(text, statement.queryId().isEmpty()).text())
            .put("calls", Math.max(1, Math.round(share * (double) statement.calls())));
    statement
        .measured()
        .ifPresent(
            measured -> {
              double time = share * measured.milliseconds();
              json.put("queryid", measured.queryId().orElse(null))
                  .put("toplevel", !measured.nested())
                  .put("total_ms", time)
                  .put("rows", measured.rows().map(rows -> share * rows).orElse(null))
                  .put("blocks", measured.blocks().map(blocks -> share * blocks).orElse(null));
              measured
                  .variation()
                  .ifPresent(
                      variation ->
                          json.put(
                              "squares",
                              (1 + variation * variation)
                                  * time
                                  * time
                                  / json.path("calls").asDouble()));
            });
    return json;
  }
}
