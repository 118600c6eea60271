package amaze.command;

import amaze.advisor.Group;
import amaze.advisor.RegressionRisk;
import amaze.advisor.Step;
import amaze.apply.BuildScript;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.RunRecord;
import amaze.history.TableFingerprint;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.Key;
import amaze.index.hazard.Hazard;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What recommend, evaluate and assess share: their rows, their place in the history, and their last
 * word.
 */
final class RunRecorder {
  private static final String COLUMNS =
      "ddl size_bytes saving_pct regression_risk reason table_name index_name run_id hazard";

  private final Instant started = Instant.now();
  private final String command;
  private final Arguments arguments;
  private final List<ObjectNode> rows = new ArrayList<>();
  private final List<CreateIndex> definitions = new ArrayList<>();
  private final List<ObjectNode> held = new ArrayList<>();
  private final Map<Index, String> names = new LinkedHashMap<>();
  private Bytes size = Bytes.ZERO;
  private double saving;
  private final ArrayNode curve = Json.array();
  private final ArrayNode drift = Json.array();
  private Optional<Long> id = Optional.empty();

  RunRecorder(String command, Arguments arguments) {
    this.command = command;
    this.arguments = arguments;
  }

  /** Adds an index that was simulated, with the share of workload time that it saves. */
  void add(
      CreateIndex statement,
      Bytes built,
      double share,
      Optional<RegressionRisk> risk,
      String reason) {
    names.put(statement.index(), statement.name().orElseThrow());
    ObjectNode row = addSized(statement, built, share, reason);
    risk.ifPresent(
        its ->
            row.put(
                "regression_risk",
                BigDecimal.valueOf(its.slower()).setScale(2, RoundingMode.HALF_UP)));
  }

  /** Adds an index that another one makes pointless. */
  void addRedundant(CreateIndex statement, Bytes built, String reason) {
    addSized(statement, built, 0, reason);
  }

  private ObjectNode addSized(CreateIndex statement, Bytes built, double share, String reason) {
    size = size.plus(built);
    saving += share;
    return addUnplanned(statement, reason)
        .put("size_bytes", built.value())
        .put("saving_pct", RunRecord.percent(share));
  }

  /** Adds an index that no plan has seen. */
  ObjectNode addUnplanned(CreateIndex statement, String reason) {
    ObjectNode row = row(statement, reason);
    rows.add(row);
    definitions.add(statement);
    return row;
  }

  /** Adds an index that a night wanted and may not build. It is no part of the advice. */
  void addHeld(
      CreateIndex statement, Bytes built, double share, String reason, List<Hazard> hazards) {
    held.add(
        row(statement, reason)
            .put("size_bytes", built.value())
            .put("saving_pct", RunRecord.percent(share))
            .put("hazard", Hazard.describe(hazards)));
  }

  /** Notes on each row of a group, which has been added, the other rows that it needs. */
  void tie(Group group) {
    List<ObjectNode> members = rows.subList(rows.size() - group.members().size(), rows.size());
    for (ObjectNode row : members) {
      List<String> needs =
          Stream.concat(group.needs().stream(), group.indexes().stream())
              .map(names::get)
              .filter(name -> !row.path("index_name").asText().equals(name))
              .toList();
      row.set("needs", Json.array(needs));
      if (!needs.isEmpty()) {
        warn(
            row,
            "Build it only together with "
                + String.join(", ", needs)
                + (members.size() > 1 ? ". Their rows share the saving equally." : "."));
      }
    }
  }

  boolean hasIndex(String name) {
    return names.containsValue(name);
  }

  List<ObjectNode> held() {
    return held;
  }

  private static ObjectNode row(CreateIndex statement, String reason) {
    return Json.object()
        .put("ddl", statement.ddl())
        .put("reason", reason)
        .put("table_name", statement.index().table().sql())
        .put("index_name", statement.name().orElseThrow())
        .set("table_state", TableFingerprint.of(statement.index()));
  }

  /** A warning is a part of the reason, and a comment in a script. */
  private static void warn(ObjectNode row, String sentences) {
    row.put("reason", row.path("reason").asText() + " " + sentences);
    row.withArrayProperty("script").add("-- " + Phrases.line(sentences, Integer.MAX_VALUE));
  }

  private static void addHazardsAndScript(
      ObjectNode row, CreateIndex statement, WorkloadSource.Loaded loaded) {
    Index index = statement.index();
    List<Key> keys =
        index.keys().stream()
            .map(
                key ->
                    loaded.whatIf().isCallers(index)
                        ? loaded.whatIf().evidence().spelled(index.table(), key)
                        : key)
            .toList();
    try {
      List<Hazard> hazards =
          loaded
              .server()
              .hazards()
              .of(
                  new Index(
                      index.table(), index.method(), keys, index.included(), index.predicate()));
      hazards.forEach(hazard -> warn(row, hazard.toString()));
      row.put("hazard", hazards.isEmpty() ? null : Hazard.describe(hazards));
    } catch (AmazeException failure) {
      warn(row, "Its hazards are not known: " + failure.throwIfFatal().withoutValues() + ".");
    }
    BuildScript.of(loaded.server().session().database(), statement)
        .forEach(row.withArrayProperty("script")::add);
  }

  /** What a budget would save. The planner has checked the set, or it is an outlook. */
  void addToCurve(Bytes budget, double share, boolean checked) {
    curve
        .addObject()
        .put("bytes", budget.value())
        .put("saving_pct", RunRecord.percent(share))
        .put("checked", checked);
  }

  void addDrift(List<ObjectNode> findings) {
    findings.forEach(drift::add);
  }

  /** After {@link #finish}, where the history has taken it. */
  Optional<Long> id() {
    return id;
  }

  /** As in "3 indexes of 120 MB would save 41% of workload time". */
  String outcome() {
    return Phrases.indexes(rows.size())
        + " of "
        + size
        + " would save "
        + Phrases.percent(saving)
        + " of workload time";
  }

  Result finish(
      WorkloadSource.Loaded loaded,
      Optional<Bytes> budget,
      List<Step> steps,
      Summary summary,
      EventListener events) {

    for (int i = 0; i < rows.size(); i++) {
      addHazardsAndScript(rows.get(i), definitions.get(i), loaded);
    }
    ObjectNode stored = (ObjectNode) arguments.json().deepCopy();
    // The history's other tables hold these already.
    stored.remove(List.of("queries", "statements", "indexes"));
    List<ObjectNode> statements =
        RunRecord.statementRows(loaded.server().session(), loaded.whatIf(), names);
    ObjectNode run =
        Json.object()
            .put("command", command)
            .put("role_name", loaded.server().session().caller().role())
            .put("started_at", started.toString())
            .put("finished_at", Instant.now().toString())
            .put("budget_bytes", budget.map(Bytes::value).orElse(null))
            .put("size_bytes", size.value())
            .put("saving_pct", RunRecord.percent(saving))
            .put("planned_pct", RunRecord.percent(loaded.workload().plannedShare()))
            .put("planner_calls", loaded.server().planner().allCalls())
            .put("summary", summary.message())
            .set("arguments", stored);
    run.set("curve", curve);
    run.set("drift", drift.isEmpty() ? null : drift);
    id =
        store(
            loaded.server().session(),
            new RunRecord(run, rows, statements, steps.stream().map(RunRecord::stepRow).toList()),
            events);
    id.ifPresent(number -> rows.forEach(row -> row.put("run_id", number)));
    if (id.isEmpty()) {
      Summary.listSkipped(loaded.workload(), events);
    }
    ModelReport.tellOfPreview(steps, id.isPresent(), events);
    ModelReport.statistics(steps).ifPresent(events::modelUse);
    events.notice(
        id.map(number -> "run " + number + ": ").orElse("") + summary.message(),
        summary.hint(id.isPresent()).orElse(null));
    events.plannerCalls(loaded.server().planner().allCalls());
    return Result.of(COLUMNS, rows);
  }

  /** The advice is not lost when it cannot be stored. */
  private static Optional<Long> store(Session session, RunRecord record, EventListener events) {
    try {
      return Optional.of(History.open(session).store(record));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      if (!failure.is(SqlState.UNDEFINED_OBJECT)) {
        events.warning("this run is not kept: " + failure.message(), failure.hint().orElse(null));
      }
      return Optional.empty();
    }
  }
}
