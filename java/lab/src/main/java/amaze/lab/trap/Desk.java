package amaze.lab.trap;

import amaze.advisor.Advisor;
import amaze.advisor.Budget;
import amaze.advisor.Limits;
import amaze.advisor.Problem;
import amaze.agent.AgentAdvisor;
import amaze.agent.Teamwork;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Heuristic;
import amaze.baseline.Sizes;
import amaze.candidate.Candidate;
import amaze.candidate.CandidateSearch;
import amaze.candidate.Width;
import amaze.catalog.Table;
import amaze.db.Actor;
import amaze.db.Session;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.lab.Warnings;
import amaze.perturb.ReferenceTree;
import amaze.perturb.Values;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.regression.ModelFile;
import amaze.whatif.WhatIf;
import amaze.whatif.model.IndexPaths;
import amaze.whatif.size.SizeModel;
import amaze.workload.GivenStatements;
import amaze.workload.Server;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One session in which the advisors are asked, and their advice is planned. None has a time limit,
 * or its answer would depend on the machine.
 */
final class Desk {
  static final String AMAZE = "amaze";

  private final Server server;
  private final Values values;
  private final SizeModel sizes;
  private final Map<String, ReferenceTree> trees = new HashMap<>();

  Desk(Session session) {
    server = Server.of(session).with(ModelFile.shipped());
    values = Values.of(server);
    sizes = new SizeModel(server, load(List.of()), Deadline.NEVER);
  }

  static List<String> advisors() {
    return Stream.concat(Heuristic.ALL.stream().map(Heuristic::name), Stream.of(AMAZE)).toList();
  }

  Table table(String name) {
    return server.catalog().named(name);
  }

  ReferenceTree tree(String sql) {
    return trees.computeIfAbsent(
        sql, any -> ReferenceTree.of(load(List.of(sql)).workload().planned().get(0), values));
  }

  /** Whether it has a plan, and that reads a table. */
  boolean canPlan(String sql) {
    try {
      return plan(sql, List.of()).nodes().stream().anyMatch(PlanNode::scansTable);
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
  }

  /** Throws the server's error, if it has no plan. */
  Plan plan(String sql, List<String> indexes) {
    return server
        .planner()
        .tryWith(
            new Actor(server.session().role(), "public"),
            sql,
            indexes.stream()
                .map(each -> CreateIndex.parse("CREATE INDEX ON " + each, this::table).index())
                .toList())
        .plan();
  }

  /**
   * The definitions of an advisor's indexes. All count their budget in real sizes. amaze goes
   * without the kinds of index that only its own model can simulate, since that would judge itself.
   */
  List<String> advise(String advisor, List<String> statements, int budgetPercent) {
    server.planner().countAnew();
    WhatIf whatIf = load(statements);
    Limits limits =
        new Limits(
            Budget.parse(budgetPercent + "%").resolve(server.catalog()::sizeOfTables),
            Integer.MAX_VALUE,
            Limits.USUAL_MIN_SAVING,
            1);
    Optional<Heuristic> heuristic = Heuristic.named(advisor);
    List<Candidate> candidates =
        heuristic.isPresent()
            ? List.of()
            : new CandidateSearch(server, whatIf, any -> true, Width.USUAL, limits.minSaving())
                .run(Deadline.NEVER, Warnings.ONLY).stream()
                    .filter(candidate -> !IndexPaths.areNeededFor(candidate.index()))
                    .toList();
    sizes.prepare(candidates.stream().map(Candidate::index).toList(), Warnings.ONLY);
    return heuristic
        .<Advisor>map(
            each ->
                new BaselineAdvisor(each, any -> true, BaselineAdvisor.USUAL_WIDTH, Sizes.AMAZE))
        .orElseGet(() -> new AgentAdvisor(Optional.empty(), Teamwork.USUAL))
        .advise(
            new Problem(server, whatIf, sizes, candidates, limits, Deadline.NEVER, Warnings.ONLY))
        .indexes()
        .stream()
        .map(Index::definition)
        .sorted()
        .toList();
  }

  private WhatIf load(List<String> statements) {
    Workload workload =
        WorkloadPlanner.plan(
            server,
            GivenStatements.of(statements, server.session().role()),
            Deadline.NEVER,
            Warnings.ONLY);
    return new WhatIf(server, workload, Deadline.NEVER, Warnings.ONLY);
  }
}
