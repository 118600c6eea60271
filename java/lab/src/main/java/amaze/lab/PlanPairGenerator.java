package amaze.lab;

import amaze.bench.Digest;
import amaze.bench.Log;
import amaze.bench.Target;
import amaze.candidate.Candidate;
import amaze.candidate.CandidateSearch;
import amaze.candidate.IndexWidthLimit;
import amaze.cli.connect.JdbcHost;
import amaze.db.Session;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.plan.PlanEstimate;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.SqlTextSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Has amaze plan a round's queries under drawn sets of indexes, just as it does when it advises.
 */
final class PlanPairGenerator {
  private static final int NEW_INDEXES = 26;
  private static final int MOST_INDEXES = 130;
  private static final int DRAWS = 12;
  private static final int MOST_PLANS = 4;

  /** A query, and its different plans. */
  record Proposal(PlannedStatement statement, List<PlanEstimate> plans) {}

  private final BuiltIndexes pool;
  private final Random random;

  PlanPairGenerator(BuiltIndexes pool, Random random) {
    this.pool = pool;
    this.random = random;
  }

  List<Proposal> propose(Target target, List<String> queries) {
    return JdbcHost.inSession(target::open, session -> propose(session, queries));
  }

  /** The same measurements with the features and predictions of this build. */
  static List<Measured> replan(Target target, List<String> queries, List<Measured> measured) {
    return JdbcHost.inSession(
        target::open,
        session -> {
          DatabaseContext server = DatabaseContext.of(session);
          WhatIf whatIf = whatIf(server, queries);
          return whatIf.workload().planned().stream()
              .flatMap(
                  statement ->
                      measured.stream()
                          .filter(old -> old.query().equals(Digest.of(statement.sql())))
                          .map(
                              old ->
                                  old.with(
                                      statement.today(),
                                      indexes ->
                                          whatIf.estimate(statement, parse(indexes, server)))))
              .toList();
        });
  }

  private static WhatIf whatIf(DatabaseContext server, List<String> queries) {
    return new Pipeline(server, Deadline.NEVER, Log.WARNINGS)
        .plan(InputWorkload.of(SqlTextSource.of(queries, server.session().role())))
        .whatIf();
  }

  private static List<Index> parse(Collection<String> definitions, DatabaseContext server) {
    return definitions.stream()
        .map(each -> CreateIndex.parse("CREATE INDEX ON " + each, server.catalog()::named).index())
        .toList();
  }

  private List<Proposal> propose(Session session, List<String> queries) {
    DatabaseContext server = DatabaseContext.of(session);
    Deadline deadline = Deadline.after(Duration.ofHours(1));
    WhatIf whatIf = whatIf(server, queries);
    if (pool.definitions().size() < MOST_INDEXES) {
      grow(server, whatIf, deadline);
    }
    List<Index> built = parse(pool.definitions(), server);
    return whatIf.workload().planned().stream()
        .map(statement -> new Proposal(statement, plans(whatIf, statement, built)))
        .filter(proposal -> !proposal.plans().isEmpty())
        .toList();
  }

  /**
   * An index is as likely to be built as the plans that use it are many. One on an expression would
   * need an ANALYZE, which changes the other plans.
   */
  private void grow(DatabaseContext server, WhatIf whatIf, Deadline deadline) {
    List<String> tickets = new ArrayList<>();
    for (Candidate candidate :
        new CandidateSearch(server, whatIf, any -> true, IndexWidthLimit.USUAL, 0, false)
            .run(deadline, Log.WARNINGS)) {
      Index index = candidate.index();
      if (index.keys().stream().allMatch(key -> key.column().isPresent())
          && !pool.definitions().contains(index.definition())) {
        whatIf.affectedBy(index).stream()
            .filter(statement -> whatIf.seen().indexesOf(statement).contains(index))
            .forEach(any -> tickets.add(index.definition()));
      }
    }
    SeededRandom.some(tickets, tickets.size(), random).stream()
        .distinct()
        .limit(NEW_INDEXES)
        .forEach(pool::add);
  }

  private List<PlanEstimate> plans(WhatIf whatIf, PlannedStatement statement, List<Index> built) {
    List<Index> relevant =
        built.stream().filter(index -> whatIf.affectedBy(index).contains(statement)).toList();
    Map<Set<Index>, PlanEstimate> plans = new LinkedHashMap<>();
    for (int draw = 0; draw < DRAWS && plans.size() < MOST_PLANS; draw++) {
      int count = (int) Math.round(Math.pow(relevant.size(), random.nextDouble()));
      PlanEstimate plan = whatIf.estimate(statement, SeededRandom.some(relevant, count, random));
      if (!plan.used().isEmpty()) {
        plans.putIfAbsent(plan.used().keySet(), plan);
      }
    }
    return List.copyOf(plans.values());
  }
}
