package amaze.history;

import amaze.advisor.Step;
import amaze.db.Session;
import amaze.index.Index;
import amaze.llm.Prompt;
import amaze.plan.PlanEstimate;
import amaze.sql.NormalisedText;
import amaze.text.Json;
import amaze.whatif.WhatIf;
import amaze.workload.JsonStatementSource;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.StatementText;
import amaze.workload.Tenants;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A finished run, as the rows of the history's tables. Their members are named as the columns.
 *
 * @param run the row of amaze.runs
 */
public record RunRecord(
    ObjectNode run, List<ObjectNode> indexes, List<ObjectNode> statements, List<ObjectNode> steps) {

  private static final int MOST_PLANS = 200;

  /** The statements of a workload under a set of indexes, those that take most time first. */
  public static List<ObjectNode> statementRows(
      Session session,
      WhatIf whatIf,
      Map<Index, String> names,
      Function<PlannedStatement, PlanEstimate> plan) {
    Workload workload = whatIf.workload();
    List<ObjectNode> rows = new ArrayList<>();
    int plans = 0;
    for (List<PlannedStatement> classes : workload.statements()) {
      // Totals are those of all classes of its calls. The plans are those of the class that gains
      // most.
      ToDoubleFunction<PlannedStatement> predicted = each -> each.milliseconds(plan.apply(each));
      PlannedStatement planned =
          Collections.max(
              classes,
              Comparator.comparingDouble(
                  each -> each.milliseconds() - predicted.applyAsDouble(each)));
      PlanEstimate after = plan.apply(planned);
      double milliseconds = classes.stream().mapToDouble(PlannedStatement::milliseconds).sum();
      ObjectNode row =
          statementRow(planned.statement())
              .put("calls", classes.stream().mapToLong(each -> each.statement().calls()).sum())
              .put("cost_before", planned.today().cost())
              .put("cost_after", after.cost())
              .put(
                  "time_ratio",
                  classes.stream().mapToDouble(each -> plan.apply(each).ratio()).max().orElse(1))
              .put("time_pct", percent(workload.share(milliseconds)))
              .set(
                  "indexes_used",
                  Json.array(
                      classes.stream()
                          .flatMap(each -> used(plan.apply(each), names))
                          .distinct()
                          .toList()));
      if (planned.statement().measured().isPresent()) {
        row.put("total_ms", rounded(milliseconds));
      }
      if (!after.used().isEmpty() && plans++ < MOST_PLANS) {
        row.put("plan_before", planned.today().summary().text(names))
            .put("plan_after", after.summary().text(names))
            .set("sketches", TrainingDataStore.planFeatures(classes, plan, whatIf));
      }
      // Its values were drawn with the rights of the statement's role.
      if (session.hasRightsOf(session.caller().role(), planned.actor().role())) {
        row.put("planned_as", plannedAs(planned));
      }
      if (workload.isMeasured()) {
        row.put("predicted_ms", rounded(classes.stream().mapToDouble(predicted).sum()));
      }
      rows.add(row);
    }
    for (SkippedStatement skipped : workload.skipped()) {
      ObjectNode row = statementRow(skipped.statement()).put("skipped_because", skipped.reason());
      if (skipped.counts() && workload.isMeasured()) {
        row.put("time_pct", percent(workload.share(skipped.milliseconds())));
      }
      rows.add(row);
    }
    rows.sort(Comparator.comparingDouble(row -> -row.path("time_pct").asDouble(-1)));
    return rows;
  }

  /**
   * A row of amaze.run_statements as it may be shown. Version 0.3.0 stored the literals that the
   * server had left in a recorded statement, also where it was planned or refused.
   */
  public static ObjectNode withoutLiterals(ObjectNode row) {
    String query = row.path("query").asText();
    boolean recorded =
        row.hasNonNull("total_ms")
            && !StatementText.isForeignKeyCheck(query)
            && !Tenants.isOfGroup(query);
    String normalised = recorded ? JsonStatementSource.normalised(row).text() : query;
    if (normalised.equals(query)) {
      return row;
    }
    ObjectNode shown = row.deepCopy().put("query", normalised);
    if (row.hasNonNull("planned_as")) {
      shown.put("planned_as", NormalisedText.of(row.path("planned_as").asText()).text());
    }
    if (row.hasNonNull("skipped_because")) {
      shown.put(
          "skipped_because",
          row.path("skipped_because").asText().replaceAll("(?s)\".*\"", "\"...\""));
    }
    return shown;
  }

  private static Stream<String> used(PlanEstimate plan, Map<Index, String> names) {
    return Stream.concat(
        plan.used().keySet().stream().map(index -> names.getOrDefault(index, "")),
        plan.existing().stream());
  }

  /** The values of a recorded statement come from its tables or from its real calls. */
  private static String plannedAs(PlannedStatement planned) {
    return StatementText.isGiven(planned.statement())
        ? planned.sql()
        : NormalisedText.of(planned.sql()).text();
  }

  public static ObjectNode stepRow(Step step) {
    ObjectNode row =
        Json.object()
            .put("step", step.number())
            .put("agent", step.agent())
            .put("mind", step.mind())
            .put("action", step.action())
            .put("correction", step.correction().orElse(null))
            .put("model", step.model().orElse(null))
            .put("input_tokens", step.usage().input())
            .put("output_tokens", step.usage().output());
    step.exchange()
        .ifPresent(
            exchange -> {
              Prompt prompt = exchange.prompt();
              row.put("instructions", prompt.instructions())
                  .put("prompt", prompt.text())
                  .put("reply", exchange.reply().orElse(null))
                  .set("reply_schema", prompt.schema());
              prompt.legend().forEach(row.putObject("legend")::put);
            });
    return row;
  }

  /** A share as every column named _pct shows it. */
  public static BigDecimal percent(double share) {
    return rounded(100 * share);
  }

  public static BigDecimal rounded(double number) {
    return BigDecimal.valueOf(number).setScale(2, RoundingMode.HALF_UP);
  }

  private static ObjectNode statementRow(Statement statement) {
    ObjectNode row =
        Json.object()
            .put("query", statement.text())
            .put("calls", statement.calls())
            .put("role_name", statement.role());
    statement
        .measured()
        .ifPresent(
            totals ->
                row.put("queryid", totals.queryId().orElse(null))
                    .put("total_ms", rounded(totals.milliseconds())));
    return row;
  }
}
