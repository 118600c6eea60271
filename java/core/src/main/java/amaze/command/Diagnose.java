package amaze.command;

import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.db.replica.PlanningServers;
import amaze.diagnose.Diagnoser;
import amaze.diagnose.IndexObstacles;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.RunSummary;
import amaze.pipeline.WorkloadSource;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * amaze_diagnose: searches for indexes without a budget, and then says why each expensive statement
 * is so.
 */
final class Diagnose implements Command {
  /** More than any disk, and small enough that sums of sizes cannot overflow. */
  private static final Bytes UNLIMITED = new Bytes(1L << 50);

  /** The share of the time limit that the search for indexes may take. */
  private static final double SEARCH_SHARE = 0.7;

  private final WorkloadSource source;
  private final AdviceOptions options;
  private final Deadline deadline;
  private final int mostStatements;
  private final double leastShare;

  Diagnose(Arguments arguments) {
    Arguments given =
        arguments.options(
            "max_statements", "min_time_pct", "time_limit", "connections", PlanningServers.OPTION);
    source = new WorkloadSource(arguments);
    options = AdviceOptions.parse(Arguments.NONE, given, ModelOptions.NO_MODEL);
    deadline = options.start();
    mostStatements = given.integer("max_statements", 1, 1_000).orElse(Diagnoser.USUAL_STATEMENTS);
    leastShare =
        given
            .number("min_time_pct", 0, 100)
            .map(percent -> percent / 100)
            .orElse(Diagnoser.USUAL_LEAST_SHARE);
  }

  @Override
  public Result run(Session session, EventListener events) {
    Pipeline pipeline =
        Pipeline.open(source.connect(session), options, deadline.share(SEARCH_SHARE), events);
    PlannedWorkload plans = pipeline.plan(source.read(session, events));
    Recommendation answer =
        pipeline.advise(
            plans, pipeline.withoutNotices().candidates(plans, UNLIMITED), "any budget");
    List<ObjectNode> rows =
        new Diagnoser(plans.server(), answer.offer(IndexObstacles.ofHistory(session)), deadline)
            .rows(mostStatements, leastShare);
    Set<String> printed = new HashSet<>();
    rows.forEach(row -> row.set("script", script(row, printed)));
    double share = rows.stream().mapToDouble(row -> row.path("time_pct").asDouble() / 100).sum();
    RunSummary.of(
            plans,
            "diagnosed "
                + Phrases.statements(rows.size())
                + " with "
                + Phrases.percent(Math.min(1, share))
                + " of workload time")
        .announce(plans, Optional.empty(), events);
    return Result.of("query time_pct cause evidence fix", rows);
  }

  /** Its part of --format sql. Statements can share a fix, which must run only once. */
  private static ArrayNode script(ObjectNode row, Set<String> printed) {
    ArrayNode script =
        Json.array()
            .add(
                "-- "
                    + row.path("time_pct").asText()
                    + "% "
                    + row.path("cause").asText()
                    + ": "
                    + Phrases.line(row.path("query").asText(), 100))
            .add("-- " + Phrases.line(row.path("evidence").asText(), Integer.MAX_VALUE));
    row.path("fix").asText("").lines().filter(printed::add).forEach(script::add);
    return script;
  }
}
