package amaze.report;

import amaze.catalog.Bytes;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the page opens with: what to do, what that saves, how sure it is, and what needs the DBA.
 */
final class Decision {
  private final ReportData data;
  private final ObjectNode values = Json.object();

  /** The latest build of each of the run's indexes. */
  private final Map<JsonNode, ObjectNode> builds = new LinkedHashMap<>();

  Decision(ReportData data) {
    this.data = data;
    for (ObjectNode build : data.builds()) {
      if (build.path("run_id").equals(data.run().path("run_id")) && build.hasNonNull("built_at")) {
        builds.put(build.path("ddl"), build);
      }
    }
  }

  ObjectNode values() {
    JsonNode run = data.run();
    double saving = run.path("saving_pct").asDouble();
    boolean hasSteps = !data.indexes().isEmpty() || !data.drops().isEmpty();
    boolean isUndone =
        builds.size() < data.indexes().size()
            || data.drops().stream().anyMatch(drop -> !drop.hasNonNull("state"));
    boolean isOwnPlan = run.path("command").asText().equals("evaluate");
    values.put("headline", hasSteps ? headline(saving, isOwnPlan) : "Build no index");
    if (isUndone && (saving > 0 || !isOwnPlan)) {
      values.set("next", run.path("run_id"));
    }
    if (hasSteps) {
      tile(JsonTemplate.percent(saving), "of workload time saved, as predicted");
      measured("proved_pct", "saved in trials, as measured");
      measured("verified_pct", "saved since the build, as measured");
    }
    if (!data.indexes().isEmpty()) {
      tile(
          new Bytes(run.path("size_bytes").asLong()).toString(),
          "of new indexes"
              + (run.hasNonNull("budget_bytes")
                  ? ", in a "
                      + data.budgetName()
                      + " of "
                      + new Bytes(run.path("budget_bytes").asLong())
                  : ""));
    }
    if (!data.drops().isEmpty()) {
      long freed = data.drops().stream().mapToLong(row -> row.path("size_bytes").asLong()).sum();
      tile(new Bytes(freed).toString(), "freed by the drops");
    }
    tile(JsonTemplate.percent(run.path("planned_pct").asDouble()), "of the workload planned");

    attention("held", data.held().size(), "index waits", "indexes wait", " for your approval");
    attention(
        "trials",
        data.hidden().size(),
        "statement is",
        "statements are",
        " kept from a new index, which has been slower in a trial");
    long lost = builds.values().stream().filter(Decision::isGone).count();
    attention(
        "nights", lost, "index of this run has", "indexes of this run have", " been dropped again");
    otherCauses();
    return values;
  }

  private String headline(double saving, boolean isOwnPlan) {
    String effect =
        saving < 0
            ? "add " + JsonTemplate.percent(-saving) + " to workload time"
            : "save " + JsonTemplate.percent(saving) + " of workload time";
    int all = data.indexes().size();
    if (!builds.isEmpty()) {
      long live = builds.values().stream().filter(build -> !isGone(build)).count();
      return live == all
          ? Phrases.count(all, "index is", "indexes are") + " built, to " + effect
          : live
              + " of "
              + Phrases.indexes(all)
              + (live == 1 ? " is" : " are")
              + " built. All would "
              + effect;
    }
    if (all == 0 && data.drops().stream().allMatch(drop -> drop.hasNonNull("state"))) {
      long gone =
          data.drops().stream()
              .filter(drop -> drop.path("state").asText().equals("dropped"))
              .count();
      return gone
          + " of "
          + Phrases.indexes(data.drops().size())
          + (gone == 1 ? " is" : " are")
          + " dropped";
    }
    List<String> steps = new ArrayList<>();
    if (all > 0) {
      steps.add((isOwnPlan ? "building " : "build ") + Phrases.indexes(all));
    }
    if (!data.drops().isEmpty()) {
      steps.add((isOwnPlan ? "dropping " : "drop ") + Phrases.indexes(data.drops().size()));
    }
    String text = String.join(" and ", steps) + (isOwnPlan ? " would " : " to ") + effect;
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  private static boolean isGone(ObjectNode build) {
    return build.path("state").asText().equals("gone")
        && (!build.path("by_migration").asBoolean() || build.hasNonNull("ended_at"))
        && !build.path("fate").asText().equals("handed over");
  }

  private void measured(String column, String meaning) {
    List<ObjectNode> known =
        builds.values().stream()
            .filter(build -> build.hasNonNull(column) && !isGone(build))
            .toList();
    if (!known.isEmpty()) {
      int all = data.indexes().size();
      tile(
          JsonTemplate.percent(
              known.stream().mapToDouble(row -> row.path(column).asDouble()).sum()),
          meaning + (known.size() < all ? " for " + known.size() + " of " + all : ""));
    }
  }

  /** The diagnoses whose fix is no new index. */
  private void otherCauses() {
    List<JsonNode> fixable =
        data.run()
            .path("diagnosis")
            .valueStream()
            .filter(
                row -> row.hasNonNull("fix") && !row.path("fix").asText().contains("CREATE INDEX"))
            .toList();
    Set<String> causes =
        fixable.stream()
            .map(row -> row.path("cause").asText())
            .collect(Collectors.toCollection(TreeSet::new));
    attention(
        "time",
        fixable.size(),
        "slow statement has",
        "slow statements have",
        " a fix that is no new index: " + String.join(", ", causes));
  }

  private void tile(String figure, String meaning) {
    values.withArrayProperty("tiles").addObject().put("figure", figure).put("meaning", meaning);
  }

  private void attention(String section, long count, String one, String many, String rest) {
    if (count > 0) {
      values
          .withArrayProperty("attention")
          .addObject()
          .put("section", section)
          .put("text", Phrases.count(count, one, many) + rest);
    }
  }
}
