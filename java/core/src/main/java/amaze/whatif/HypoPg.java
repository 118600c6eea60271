package amaze.whatif;

import amaze.cost.PlannerCosts;
import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ExplainClient;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.whatif.simulated.IndexPaths;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.whatif.size.IndexReaders;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** HypoPG, for a server without the extension. What it cannot be trusted with is simulated. */
record HypoPg(DatabaseContext server, PredicateSelectivity selectivity, IndexReaders readers)
    implements HypotheticalIndexes {
  /** What btcostestimate() charges for each level of a descent, in operators. */
  private static final double OPERATORS_PER_LEVEL = 50;

  /**
   * Unless the table is the statement's only relation, it ignores an expression or a predicate, and
   * a predicate can crash the server. Such an index also holds the caller's SQL, which must not run
   * with another role's rights.
   */
  @Override
  public boolean canShow(Index index, PlannedStatement statement) {
    if (!readers.isUserSupplied(index) || index.isInverted()) {
      return !isSimulated(index, statement);
    }
    return index.isPlain()
        || (statement.traits().hasOneRelation()
            && !index.table().storage().partitioned()
            && server.session().actsFor(statement.actor().role()));
  }

  @Override
  public boolean isSimulated(Index index, PlannedStatement statement) {
    return IndexPaths.areNeededFor(index);
  }

  @Override
  public boolean mayMatch(Index index, PlannedStatement statement) {
    return true;
  }

  @Override
  public String limit() {
    return "such a predicate can be simulated only in a statement that names nothing but its table, and whose values are all known";
  }

  @Override
  public Function<ExplainClient, ExplainClient.HypotheticalPlan> prepare(
      ExecutionRole actor, String sql, List<Index> indexes, List<Long> hidden) {
    return planner -> planner.tryWith(actor, sql, indexes, hidden);
  }

  @Override
  public boolean canHide() {
    return server.planner().canHide();
  }

  /** It gives a B-tree no height, so that a lookup looks several times cheaper than it will be. */
  @Override
  public double missingCost(ExplainClient.HypotheticalPlan trial) {
    return OPERATORS_PER_LEVEL
        * server.costModel().costs().operator()
        * levelsDescended(trial.plan().root(), trial.names());
  }

  private static double levelsDescended(PlanNode node, Map<String, Index> names) {
    double levels =
        node.index()
            .map(names::get)
            .filter(Index::isBtree)
            .map(
                index ->
                    Math.ceil(
                        Math.log(2 + index.table().storage().rows())
                            / Math.log(PlannerCosts.ENTRIES_PER_PAGE)))
            .orElse(0.0);
    for (PlanNode child : node.children()) {
      double runs =
          node.is(NodeType.LIMIT)
              ? Math.min(1, node.cost() / Math.max(0.01, child.cost()))
              : node.runsOf(child);
      levels += runs * levelsDescended(child, names);
    }
    return levels;
  }

  @Override
  public void check(Index index) {
    if (!index.isInverted()) {
      server.planner().check(index);
      return;
    }
    for (Key key : index.keys()) {
      if (selectivity
          .operatorClasses(index.table(), selectivity.deparsed(index.table(), key))
          .stream()
          .noneMatch(each -> each.method().equals(index.method()) && each.isNamed(key.options()))) {
        throw new AmazeException(
            SqlState.UNDEFINED_OBJECT,
            "no operator class of " + index.method() + " takes " + key,
            null);
      }
    }
  }

  /** It has its own idea of sizes. */
  @Override
  public Set<Index> updateSizes() {
    return Set.of();
  }
}
