package amaze.lab;

import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.bench.Log;
import amaze.bench.Target;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.cli.connect.JdbcHost;
import amaze.db.ExecutionRole;
import amaze.db.Session;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ValueCandidates;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.indicator.ModelFile;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.SqlTextSource;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One session in which the advisors are asked, and their advice is planned. None has a time limit,
 * or its answer would depend on the machine.
 */
public final class AdvisorSession {

  /** What is done in a session. */
  public interface Work<T> {
    T at(AdvisorSession session) throws IOException;
  }

  private final DatabaseContext server;
  private final ValueCandidates values;
  private final Pipeline pipeline;

  /** Shared by all problems, so that no index is sized twice. */
  private final WhatIf shared;

  private final Map<String, Table> tables = new HashMap<>();
  private final Map<Budget, Bytes> budgets = new HashMap<>();
  private final Map<String, ReferenceTree> trees = new HashMap<>();

  private AdvisorSession(Session session) {
    server = DatabaseContext.of(session).with(ModelFile.shipped());
    values = ValueCandidates.of(server);
    pipeline = new Pipeline(server, Deadline.NEVER, Log.WARNINGS);
    shared = pipeline.plan(input(List.of())).whatIf();
  }

  public static <T> T at(Target target, Work<T> work) {
    return JdbcHost.inSession(
        target::open,
        session -> {
          try {
            return work.at(new AdvisorSession(session));
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        });
  }

  public Table table(String name) {
    return tables.computeIfAbsent(name, server.catalog()::named);
  }

  public ReferenceTree tree(String sql) {
    return trees.computeIfAbsent(
        sql, any -> ReferenceTree.of(server, unsampled(List.of(sql)).planned().get(0), values));
  }

  /** Whether it has a plan, and that reads a table. */
  public boolean canPlan(String sql) {
    try {
      return plan(sql, List.of()).nodes().stream().anyMatch(PlanNode::scansTable);
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return false;
    }
  }

  /** Throws the server's error, if it has no plan. */
  public Plan plan(String sql, List<String> definitions) {
    List<Index> indexes =
        definitions.stream()
            .map(each -> CreateIndex.parse("CREATE INDEX ON " + each, this::table).index())
            .toList();
    if (!indexes.isEmpty()) {
      shared.sizes().prepare(indexes, Log.WARNINGS);
      shared.planWithTrueSizes();
    }
    return shared.explain(new ExecutionRole(server.session().role(), "public"), sql, indexes);
  }

  /** A problem without candidates. */
  public TuningProblem problem(List<String> statements, Budget budget) {
    return problem(pipeline.plan(input(statements)).workload(), budget);
  }

  /** The same for an advisor that asks only the planner, and so needs no samples of the joins. */
  public TuningProblem unsampledProblem(List<String> statements, Budget budget) {
    return problem(unsampled(statements), budget);
  }

  public Pipeline pipeline() {
    return pipeline;
  }

  private TuningProblem problem(Workload workload, Budget budget) {
    Bytes bytes =
        budgets.computeIfAbsent(budget, any -> budget.resolve(server.catalog()::sizeOfTables));
    return pipeline.problem(shared.about(workload, Deadline.NEVER), shared.sizes(), bytes);
  }

  private Workload unsampled(List<String> statements) {
    return WorkloadPlanner.plan(
        server, input(statements).statements(), Deadline.NEVER, Log.WARNINGS);
  }

  private InputWorkload input(List<String> statements) {
    return InputWorkload.of(SqlTextSource.of(statements, server.session().role()));
  }
}
