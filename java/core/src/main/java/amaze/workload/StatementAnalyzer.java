package amaze.workload;

import amaze.cost.CurrentPlan;
import amaze.cost.Observation;
import amaze.cost.QueryProfile;
import amaze.db.ExecutionRole;
import amaze.plan.AccessReader;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicateReader;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads all that a {@link PlannedStatement} holds from its verbose plan of today. */
final class StatementAnalyzer {
  /**
   * An index is seldom so much smaller than its table that more passes over it would be cheaper.
   */
  private static final double FEW_LOOPS = 10;

  private static final Pattern NORMALISED_FIELD = Pattern.compile("(?i)extract\\s*\\(\\s*\\$");

  private static final Pattern PLAIN_NUMBER = Pattern.compile("'?(\\d{1,15})'?");

  private StatementAnalyzer() {}

  static PlannedStatement analyze(
      DatabaseContext server,
      Statement recorded,
      ExecutionRole actor,
      ParameterBinder.Instance instance,
      List<Write> writes,
      boolean isWrite) {
    Plan plan = instance.plan();
    Statement statement = plan.isDistributed() ? recorded.withoutBlocks() : recorded;
    PlanRelations scans = new PlanRelations(plan, server.catalog()::table);
    List<ScanPredicate> predicates =
        Stream.concat(
                ScanPredicateReader.read(plan, scans).stream(),
                ScanPredicateReader.implied(scans, server.existingIndexes()).stream())
            .toList();
    Evidence evidence =
        plan.isDistributed() ? instance.evidence().withoutBlocks() : instance.evidence();
    // The repair of extract($1 FROM x) has made up its field.
    Set<String> madeUp = new HashSet<>(instance.madeUp());
    if (NORMALISED_FIELD.matcher(statement.text()).find() && !evidence.isOfRealCalls()) {
      madeUp.add("epoch");
    }
    Optional<Double> rowsFound = statement.rowsFound(plan, scans);
    Observation calls =
        new Observation(
            evidence.isOfRealCalls() ? evidence.blocks() : statement.blocksPerCall(),
            evidence.blocks().isPresent(),
            rowsFound,
            largestLimit(Tokens.of(instance.sql())));
    CurrentPlan currentPlan =
        server
            .costModel()
            .currentPlan(
                plan,
                new QueryProfile(
                        server.costModel().costs(),
                        plan,
                        scans,
                        predicates,
                        actor,
                        isWrite,
                        !madeUp.isEmpty())
                    .with(calls));
    return new PlannedStatement(
        statement,
        actor,
        instance.sql(),
        instance.guesses(),
        Set.copyOf(madeUp),
        evidence,
        AccessReader.read(plan, scans, server.existingIndexes()),
        predicates,
        rowsFound,
        writes,
        traits(plan, scans, isWrite),
        currentPlan,
        statement
            .measured()
            .map(Statement.Measured::milliseconds)
            .orElse(currentPlan.estimate().callMilliseconds() * (double) statement.calls()));
  }

  /** Infinity unless each LIMIT, FETCH and OFFSET has a plain number. */
  private static double largestLimit(Tokens sql) {
    List<Token> tokens = sql.list();
    double limit = 0;
    double offset = 0;
    for (int i = 0; i + 1 < tokens.size(); i++) {
      boolean skips = tokens.get(i).is("offset");
      if (skips || tokens.get(i).is("limit") || (i > 0 && tokens.get(i - 1).is("fetch"))) {
        Matcher number = PLAIN_NUMBER.matcher(tokens.get(i + 1).text());
        boolean alone =
            i + 2 == tokens.size()
                || tokens.get(i + 2).isName()
                || tokens.get(i + 2).is(")", ";", "::", "offset", "for", "limit", "rows", "row");
        double rows =
            alone && number.matches()
                ? Double.parseDouble(number.group(1))
                : Double.POSITIVE_INFINITY;
        limit = skips ? limit : Math.max(limit, rows);
        offset = skips ? Math.max(offset, rows) : offset;
      }
    }
    return limit > 0 ? limit + offset : Double.POSITIVE_INFINITY;
  }

  private static PlannedStatement.PlanTraits traits(
      Plan plan, PlanRelations scans, boolean isWrite) {
    return new PlannedStatement.PlanTraits(
        isWrite,
        plan.root().is(NodeType.LIMIT),
        plan.hasOneRelation(),
        plan.nodes().stream().anyMatch(node -> node.isJoin() && node.rows() <= FEW_LOOPS),
        scans.all().stream()
            .filter(scan -> scan.node().is(NodeType.SEQ_SCAN))
            .map(PlanRelations.Scan::table)
            .collect(Collectors.toUnmodifiableSet()));
  }
}
