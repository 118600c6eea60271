package amaze.workload;

import static java.util.stream.Collectors.joining;

import amaze.cost.CurrentPlan;
import amaze.db.ExecutionRole;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicateReader;
import amaze.sql.Tokens;
import amaze.workload.CallClasses.Member;
import amaze.workload.StatementPlanner.Attempt;
import amaze.workload.StatementPlanner.Bound;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plans a statement as a weighted set of calls: once for each class of its real calls or, without
 * those, of its plausible values. Each class gets its share of the statement's calls and time.
 */
final class ClassPlanner {
  /** For each class that is allowed, this many calls are planned. */
  private static final int CALLS_PER_CLASS = 8;

  /** More calls than this are thinned out evenly, since comparing them takes cubic time. */
  private static final int MOST_COMPARED = 100;

  /** Drawn values are dropped if they have less than this share of the time and of the calls. */
  private static final double NEGLIGIBLE = 0.02;

  /** Values that select fewer rows than this are alike. */
  private static final double FEW_ROWS = 100;

  /** From this many on, the calls in pg_stat_activity stand alone. */
  private static final int ENOUGH_ACTIVITY = 5;

  private final DatabaseContext server;
  private final StatementPlanner planner;

  ClassPlanner(DatabaseContext server, StatementPlanner planner) {
    this.server = server;
    this.planner = planner;
  }

  /** From its examples, each under its own search_path. None if none of them can be planned. */
  List<Attempt> ofSampledCalls(Statement statement, int most) {
    return classes(statement, realCalls(ExecutionRole.of(statement.role()), statement, most), most);
  }

  /** From its examples, or else with drawn values. */
  List<Attempt> of(ExecutionRole runAs, Statement statement, Tokens query, int most) {
    List<Member<Bound>> real = realCalls(runAs, statement, most);
    boolean few =
        !real.isEmpty()
            && statement.examples().get(0).source() == Evidence.Source.ACTIVITY
            && statement.examples().size() < ENOUGH_ACTIVITY;
    if (!real.isEmpty() && !few) {
      return classes(statement, real, most);
    }
    List<Bound> drawn = planner.withDrawnValues(runAs, statement, query, most > 1);
    if (few
        && (drawn.size() == 1
            || drawn.stream().anyMatch(each -> each.instance().hasUnknownValues()))) {
      return classes(statement, real, most);
    }
    if (drawn.size() == 1) {
      return List.of(drawn.get(0).attempt(statement));
    }
    // Beside a few real calls, all drawn values together count as one more.
    List<Member<Bound>> all = new ArrayList<>();
    real.forEach(each -> all.add(each.with(each.totals().times(statement.examples().size()))));
    for (Bound each : drawn) {
      Evidence evidence =
          new Evidence(Evidence.Source.STATISTICS, drawn.size(), Set.of(), Optional.empty(), false);
      all.add(
          member(each.with(evidence), 0, 0, new StatementTotals(each.instance().prior(), 0, 0, 0)));
    }
    return classes(statement, reconciled(statement, all), most);
  }

  private static List<Attempt> classes(Statement statement, List<Member<Bound>> members, int most) {
    List<Member<Bound>> classes = CallClasses.of(members, (int) Math.min(most, statement.calls()));
    List<Attempt> attempts = new ArrayList<>();
    long left = statement.calls();
    for (Member<Bound> each : classes) {
      // Each gets at least one call, and the last gets the rest.
      long later = classes.size() - attempts.size() - 1L;
      StatementTotals shares = each.totals();
      long calls =
          later == 0
              ? left
              : Math.max(
                  1,
                  Math.min(left - later, Math.round(shares.calls() * (double) statement.calls())));
      left -= calls;
      attempts.add(
          each.call()
              .attempt(
                  statement.portion(
                      statement.text(),
                      new StatementTotals(
                          (double) calls / (double) statement.calls(),
                          shares.milliseconds(),
                          shares.rows(),
                          shares.blocks()))));
    }
    return attempts;
  }

  private List<Member<Bound>> realCalls(ExecutionRole runAs, Statement statement, int most) {
    Map<Member<Call>, Bound> planned = new LinkedHashMap<>();
    for (Member<Call> each :
        CallClasses.atMost(distinct(statement.examples()), most * CALLS_PER_CLASS)) {
      Call call = each.call();
      ExecutionRole its =
          call.searchPath().map(path -> new ExecutionRole(runAs.role(), path)).orElse(runAs);
      planner.withValuesOf(call, its, statement).ifPresent(bound -> planned.put(each, bound));
    }
    if (planned.isEmpty()) {
      return List.of();
    }
    List<Plan> plans = planned.values().stream().map(bound -> bound.instance().plan()).toList();
    ConstantValues constants = new ConstantValues(statement.examples(), plans);
    List<Double> passed =
        most > 1 && plans.size() > 1
            ? server.costModel().rowsBeforeFirstMatch(plans, server.catalog()::table)
            : Collections.nCopies(plans.size(), 0.0);
    boolean timed = statement.examples().stream().allMatch(call -> call.milliseconds() > 0);
    List<Member<Bound>> members = new ArrayList<>();
    planned.forEach(
        (each, bound) -> {
          Call call = each.call();
          Bound known =
              bound.with(
                  new Evidence(
                      call.source(),
                      statement.examples().size(),
                      constants.varying(bound.instance().plan()),
                      call.blocks(),
                      call.generic()));
          StatementTotals totals = each.totals();
          double time =
              timed
                  ? totals.milliseconds()
                  : totals.calls() * known.attempt(statement).result().today().callMilliseconds();
          members.add(
              member(
                  known,
                  call.blocks().orElse(0.0),
                  passed.get(members.size()),
                  new StatementTotals(totals.calls(), time, totals.rows(), totals.blocks())));
        });
    return members;
  }

  /** Before they are planned, calls can be told apart only by what was measured. */
  private static List<Member<Call>> distinct(List<Call> calls) {
    Map<List<Object>, Member<Call>> distinct = new LinkedHashMap<>();
    List<Call> sorted =
        calls.stream().sorted(Comparator.comparingDouble(Call::milliseconds)).toList();
    long paths = calls.stream().map(Call::searchPath).distinct().count();
    int step = paths > 1 ? 1 : 1 + calls.size() / MOST_COMPARED;
    for (int i = 0; i < sorted.size(); i += step) {
      Call call = sorted.get(i);
      double blocks = call.blocks().orElse(0.0);
      StatementTotals totals =
          new StatementTotals(1, call.milliseconds(), call.rows(), blocks).times(call.weight());
      distinct.merge(
          List.of(call.sql(), call.searchPath()),
          new Member<>(
              call,
              call.searchPath(),
              call.generic(),
              call.rows(),
              call.blocks().orElse(100 * call.milliseconds()),
              0,
              0,
              totals),
          (first, later) -> later.with(first.totals().plus(later.totals())));
    }
    return List.copyOf(distinct.values());
  }

  /** Weighs values of which nothing was measured, so that they explain the statement's totals. */
  private List<Member<Bound>> reconciled(Statement statement, List<Member<Bound>> members) {
    List<CurrentPlan> plans =
        members.stream()
            .map(each -> each.call().attempt(statement).result().currentPlan())
            .toList();
    List<Double> shares =
        ValueWeights.of(
            IntStream.range(0, members.size())
                .mapToObj(
                    i ->
                        new ValueWeights.Option(
                            members.get(i).totals().calls(), plans.get(i).work().work().blocks()))
                .toList(),
            statement
                .blocksPerCall()
                .filter(any -> !members.get(0).call().instance().plan().isDistributed()),
            statement.measured().flatMap(Statement.Measured::variation));
    List<Member<Bound>> weighed = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      double blocks = plans.get(i).work().work().blocks();
      StatementTotals call =
          new StatementTotals(1, plans.get(i).estimate().callMilliseconds(), 0, blocks);
      weighed.add(
          member(
              members.get(i).call(), blocks, members.get(i).passed(), call.times(shares.get(i))));
    }
    double time = weighed.stream().mapToDouble(each -> each.totals().milliseconds()).sum();
    weighed.removeIf(
        each ->
            each.totals().calls() < NEGLIGIBLE && each.totals().milliseconds() < NEGLIGIBLE * time);
    return weighed;
  }

  private Member<Bound> member(Bound bound, double blocks, double passed, StatementTotals totals) {
    Plan plan = bound.instance().plan();
    double rows =
        plan.nodes().stream().filter(PlanNode::scansTable).mapToDouble(PlanNode::rows).sum();
    return new Member<>(
        bound,
        bound.runAs(),
        plan.nodes().stream().map(ClassPlanner::shape).distinct().toList(),
        rows,
        blocks,
        ScanPredicateReader.read(plan, new PlanRelations(plan, server.catalog()::table)).stream()
            .filter(test -> test.place() == ScanPredicate.Place.FILTER && test.isEquality())
            .mapToDouble(test -> FEW_ROWS + matches(test))
            .reduce(1, (product, each) -> product * each),
        passed,
        totals);
  }

  /** The rows that an equality selects alone, or 0 if the statistics do not tell. */
  private double matches(ScanPredicate test) {
    return test.key()
        .column()
        .flatMap(column -> server.distribution(test.table(), column))
        .map(
            found ->
                test.table().storage().rows()
                    * test.literals().orElse(List.of()).stream().mapToDouble(found::shareOf).sum())
        .orElse(0.0);
  }

  /** Of its values, only a wildcard at the start of one makes a difference. */
  private static String shape(PlanNode node) {
    return node.typeName()
        + node.source().index()
        + node.conditions().stream()
            .map(
                condition ->
                    condition
                        .tokens()
                        .text(
                            token ->
                                !token.isLiteral()
                                    ? token.text()
                                    : token.value().startsWith("%") ? "%" : "?"))
            .collect(joining())
            .replace(node.alias() + ".", ".");
  }
}
