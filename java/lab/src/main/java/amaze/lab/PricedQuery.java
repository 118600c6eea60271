package amaze.lab;

import amaze.cost.CostModel;
import amaze.cost.JoinSampler;
import amaze.cost.PlanWork;
import amaze.cost.QueryProfile;
import amaze.cost.TimeModel;
import amaze.db.ExecutionRole;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicateReader;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A timed query as one cost model sees it, before any price.
 *
 * @param rowErrors for each join and aggregate that ran once, the logarithm of the factor by which
 *     its rows were misjudged
 */
record PricedQuery(
    String site,
    TimeModel model,
    PlanWork today,
    PlanWork executed,
    double milliseconds,
    List<Change> changes,
    List<Double> rowErrors) {
  /** Runs were stopped at this many times the time of today, so all slower ones count alike. */
  static final double SLOWEST_RATIO = 2.5;

  /** A hypothetical plan, and the ratio of times that was measured once its indexes were built. */
  record Change(PlanWork work, double ratio) {}

  /** Reads the plans of timed queries once, for all the cost models that are to be compared. */
  static List<Function<CostModel, PricedQuery>> readers(
      List<TimedQuery> queries, DatabaseContext database) {
    JoinSampler sampler = new JoinSampler(database::distribution);
    List<Plan> plans = queries.stream().map(timed -> parse(timed.verbose())).toList();
    List<QueryProfile> profiles = plans.stream().map(today -> profile(today, database)).toList();
    IntStream.range(0, plans.size())
        .filter(i -> profiles.get(i).hasJoins())
        .forEach(i -> sampler.add(plans.get(i), profiles.get(i)));
    sampler
        .samplers()
        .forEach(
            table ->
                sampler.keep(table, table.draw(database.sandbox(), database.session().role())));
    return IntStream.range(0, plans.size())
        .mapToObj(i -> reader(queries.get(i), plans.get(i), sampler.sampled(profiles.get(i))))
        .toList();
  }

  private static QueryProfile profile(Plan today, DatabaseContext database) {
    PlanRelations scans = new PlanRelations(today, database.catalog()::table);
    return new QueryProfile(
        database.costModel().costs(),
        today,
        scans,
        ScanPredicateReader.read(today, scans),
        new ExecutionRole(database.session().role(), "public"),
        false,
        false);
  }

  private static Function<CostModel, PricedQuery> reader(
      TimedQuery timed, Plan today, QueryProfile query) {
    List<Plan> hypothetical =
        timed.changes().stream().map(change -> parse(change.hypothetical())).toList();
    List<Plan> executed =
        Stream.concat(
                Stream.of(timed.executed()),
                timed.changes().stream().map(TimedQuery.Change::executed))
            .filter(JsonNode::isArray)
            .map(PricedQuery::parse)
            .toList();
    return model ->
        new PricedQuery(
            timed.site(),
            model.time(),
            model.work(today, query),
            model.work(executed.get(0), query),
            timed.milliseconds(),
            IntStream.range(0, hypothetical.size())
                .mapToObj(
                    i ->
                        new Change(
                            model.work(hypothetical.get(i), query),
                            Math.min(SLOWEST_RATIO, timed.changes().get(i).ratio())))
                .toList(),
            executed.stream().flatMap(plan -> rowErrors(model.expectedRows(plan, query))).toList());
  }

  double predictedRatio(Change change, TimeModel priced) {
    return Math.min(SLOWEST_RATIO, priced.ratio(today, change.work(), milliseconds));
  }

  private static Stream<Double> rowErrors(Map<PlanNode, Double> expected) {
    return expected.entrySet().stream()
        .filter(each -> each.getKey().isJoin() || each.getKey().is(NodeType.AGGREGATE))
        .flatMap(
            each ->
                each
                    .getKey()
                    .actual()
                    .filter(actual -> actual.loops() == 1)
                    .map(actual -> Math.abs(Math.log((each.getValue() + 1) / (actual.rows() + 1))))
                    .stream());
  }

  private static Plan parse(JsonNode explained) {
    return Plan.parse(explained.toString());
  }
}
