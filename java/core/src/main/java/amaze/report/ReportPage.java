package amaze.report;

import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run and the tuning history, as a page that runs no script and asks for nothing else. This
 * class picks the rows, and page.html shows them.
 */
public final class ReportPage {
  private static final int MOST_STATEMENTS_OF_INDEX = 10;
  private static final int MOST_EDITS_OF_DRIFT = 5;
  private static final int MOST_UNFOLDED = 12;
  private static final int MOST_SKIPPED = 50;
  private static final int MOST_STEPS = 300;
  private static final int LONGEST_STATEMENT = 3_000;
  private static final Set<String> NOT_BUILT = Set.of("skipped", "put off", "failed", "too large");
  private static final Set<String> GOOD_STATES = Set.of("helped", "proved");
  private static final Set<String> BAD_STATES = Set.of("reverted", "harmed", "failed", "rejected");

  private final ReportData data;

  private ReportPage(ReportData data) {
    this.data = data;
  }

  public static String of(ReportData data) {
    return JsonTemplate.fill(
        Resources.text(ReportPage.class, "page.html"), new ReportPage(data).values());
  }

  private ObjectNode values() {
    List<ObjectNode> built = where(data.builds(), build -> build.hasNonNull("built_at"));
    List<ObjectNode> skipped = where(data.statements(), row -> row.hasNonNull("skipped_because"));
    ObjectNode page =
        data.run()
            .deepCopy()
            .put("database", data.database())
            .put("budget_name", data.budgetName())
            .put(
                "has_history",
                !(built.isEmpty() && data.tuningRuns().isEmpty() && data.journal().isEmpty()))
            .put("savings_chart", built.isEmpty() ? null : VerifiedSavingsChart.of(built))
            .put(
                "tuning_run_count",
                Phrases.count(data.tuningRuns().size(), "tuning run", "tuning runs"))
            .put("step_count", Phrases.count(data.steps().size(), "action", "actions"))
            .put("skipped_count", Phrases.statements(skipped.size()))
            .put("skipped_time", skipped.stream().anyMatch(row -> row.hasNonNull("time_pct")));
    page.set("curve", new SavingCurveChart(data).values());
    List<ObjectNode> causes = causes();
    double rest =
        100 - causes.stream().mapToDouble(cause -> cause.path("time_pct").asDouble()).sum();
    page.put("undiagnosed_pct", rest >= 1 ? rest : null).putArray("causes").addAll(causes);
    page.set("decision", new Decision(data).values());
    fold(page, "indexes", FamilyRows.of(data.indexes()).stream().map(this::index).toList());
    fold(page, "drops", data.drops());
    fold(page, "held", data.held().stream().map(ReportPage::held).toList());
    fold(page, "trials", FamilyRows.of(data.trials()).stream().map(ReportPage::trial).toList());
    page.putArray("hidden").addAll(data.hidden());
    page.put("has_trials", !data.trials().isEmpty() || !data.hidden().isEmpty());
    page.putArray("worst_edits").addAll(worstEdits());
    page.putArray("tuning_runs").addAll(data.tuningRuns());
    page.putArray("journal").addAll(FamilyRows.of(data.journal()));
    page.putArray("not_built")
        .addAll(
            FamilyRows.of(
                where(
                    data.journal(),
                    entry -> isOfRun(entry) && NOT_BUILT.contains(entry.path("action").asText()))));
    List<ObjectNode> newestFirst = new ArrayList<>();
    FamilyRows.of(built).forEach(build -> newestFirst.add(0, withBadge(build)));
    fold(page, "builds", newestFirst);
    putFirst(page, "steps", MOST_STEPS, data.steps());
    putFirst(page, "skipped", MOST_SKIPPED, skipped);
    return page;
  }

  /** The diagnosed statements by their cause, with the cause of most time first. */
  private List<ObjectNode> causes() {
    Map<String, List<JsonNode>> byCause =
        data.run()
            .path("diagnosis")
            .valueStream()
            .collect(
                Collectors.groupingBy(
                    row -> row.path("cause").asText(), LinkedHashMap::new, Collectors.toList()));
    List<ObjectNode> causes = new ArrayList<>();
    byCause.forEach(
        (name, rows) -> {
          ObjectNode cause =
              Json.object()
                  .put("cause", name)
                  .put(
                      "time_pct",
                      rows.stream().mapToDouble(row -> row.path("time_pct").asDouble()).sum());
          rows.forEach(
              row ->
                  cause
                      .withArrayProperty("statements")
                      .add(row.<ObjectNode>deepCopy().put("several", rows.size() > 1)));
          causes.add(cause);
        });
    causes.sort(Comparator.comparingDouble(cause -> -cause.path("time_pct").asDouble()));
    return causes;
  }

  /** With its latest build, and the statements that use it. */
  private ObjectNode index(ObjectNode row) {
    ObjectNode index = row.deepCopy();
    where(data.builds(), build -> isOfRun(build) && build.path("ddl").equals(row.path("ddl")))
        .forEach(build -> index.set("build", withBadge(build)));
    Set<String> names = new HashSet<>(Json.texts(row.path(FamilyRows.NAMES)));
    names.add(row.path("index_name").asText());
    List<ObjectNode> users =
        data.statements().stream()
            .filter(user -> !Collections.disjoint(names, Json.texts(user.path("indexes_used"))))
            .map(ReportPage::statement)
            .toList();
    index
        .put("open", row.path("rank").asInt() == 1)
        .put("serves", users.isEmpty() ? null : users.get(0).path("query").asText());
    putFirst(index, "statements", MOST_STATEMENTS_OF_INDEX, users);
    return index;
  }

  private static ObjectNode held(ObjectNode row) {
    ObjectNode options =
        Json.object().set("indexes", Json.array(List.of(row.path("index_name").asText())));
    return row.deepCopy()
        .put(
            "approval",
            "CALL amaze_apply(%s, %s);"
                .formatted(row.path("run_id"), Quoting.literal(options.toString())));
  }

  private static ObjectNode trial(ObjectNode entry) {
    String outcome = entry.path("action").asText();
    return entry.deepCopy().put("badge", outcome).put("badge_class", badgeClass(outcome));
  }

  private static String badgeClass(String word) {
    return GOOD_STATES.contains(word) ? "good" : BAD_STATES.contains(word) ? "bad" : "plain";
  }

  private static ObjectNode statement(ObjectNode row) {
    double calls = row.path("calls").asDouble();
    String text = row.path("query").asText().strip();
    if (text.codePointCount(0, text.length()) > LONGEST_STATEMENT) {
      text = text.substring(0, text.offsetByCodePoints(0, LONGEST_STATEMENT)) + " ...";
    }
    return row.deepCopy()
        .put("full_text", text.equals(Phrases.line(text, JsonTemplate.LINE)) ? null : text)
        .put("one_call", calls == 1)
        .put("mean_ms", row.path("total_ms").asDouble() / calls)
        .put("predicted_mean_ms", row.path("predicted_ms").asDouble() / calls);
  }

  /**
   * The guided search keeps only edits that hurt. Each statement shows once for each kind of drift.
   */
  private List<ObjectNode> worstEdits() {
    List<ObjectNode> edits = new ArrayList<>();
    for (JsonNode finding : data.run().path("drift")) {
      if (finding.path("search").asText().equals("guided")) {
        finding
            .path("edits")
            .valueStream()
            .limit(MOST_EDITS_OF_DRIFT)
            .forEach(
                edit -> edits.add(edit.<ObjectNode>deepCopy().set("drift", finding.path("drift"))));
      }
    }
    edits.sort(Comparator.comparingDouble(edit -> -edit.path("lost_pct").asDouble()));
    return edits;
  }

  private static ObjectNode withBadge(ObjectNode build) {
    String word =
        Stream.of("fate", "verdict", "state")
            .filter(build::hasNonNull)
            .map(column -> build.path(column).asText())
            .findFirst()
            .orElseThrow();
    String unverified =
        switch (build.path("trial").asText()) {
          case "pending" -> "hidden until its trial";
          case "proved" -> "proved, not verified yet";
          case "untried" -> "untried, not verified yet";
          default -> "built, not verified yet";
        };
    return build
        .deepCopy()
        .put("badge", word.equals("waiting") ? unverified : word)
        .put("badge_class", badgeClass(word));
  }

  private boolean isOfRun(ObjectNode row) {
    return row.path("run_id").asLong() == data.run().path("run_id").asLong();
  }

  /**
   * The first rows under this name, and under more_NAME the number of the others, if there are any.
   */
  private static void putFirst(ObjectNode parent, String name, int most, List<ObjectNode> rows) {
    parent.putArray(name).addAll(rows.subList(0, Math.min(most, rows.size())));
    parent.put("more_" + name, rows.size() > most ? rows.size() - most : null);
  }

  /** Under this name, the first rows and the rest, which the page folds away. NULL without rows. */
  private static void fold(ObjectNode parent, String name, List<ObjectNode> rows) {
    if (rows.isEmpty()) {
      return;
    }
    int shown = rows.size() > MOST_UNFOLDED + 3 ? MOST_UNFOLDED : rows.size();
    List<ObjectNode> rest = rows.subList(shown, rows.size());
    ArrayNode parts = parent.putObject(name).putArray("parts");
    parts.addObject().putArray("rows").addAll(rows.subList(0, shown));
    if (!rest.isEmpty()) {
      parts
          .addObject()
          .put("folded", rest.size())
          .put(
              "saving_pct",
              rest.stream().mapToDouble(row -> row.path("saving_pct").asDouble()).sum())
          .put("size_bytes", rest.stream().mapToLong(row -> row.path("size_bytes").asLong()).sum())
          .putArray("rows")
          .addAll(rest);
    }
  }

  private static List<ObjectNode> where(List<ObjectNode> rows, Predicate<ObjectNode> condition) {
    return rows.stream().filter(condition).toList();
  }
}
