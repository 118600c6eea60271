package amaze.candidate;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.whatif.BatchPlanner;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.PlannerSessionPool;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Proposes indexes for each statement, and keeps those that the planner would use. It offers all of
 * a statement's proposals in one call, so the many that are useless cost no call of their own.
 * Nothing here depends on the budget.
 */
public final class CandidateSearch {
  /** Rounds to spare for runners-up, shared out by the statements' time. */
  private static final int SPARE_ROUNDS = 75;

  private static final int MOST_ROUNDS = 12;
  private static final double PROPOSALS_BY = 0.8;
  private static final double FOREMOST_SHARE = 0.95;

  private final WhatIf whatIf;
  private final PlannerSessionPool sessions;
  private final BatchPlanner batch;

  private final StatementCandidates proposer;
  private final BuildCheck buildCheck;
  private final Map<BuildCheck.Obstacle, Set<String>> obstacles =
      new EnumMap<>(BuildCheck.Obstacle.class);
  private final Map<Index, String> origins = new LinkedHashMap<>();
  private final Set<Index> useful = new LinkedHashSet<>();

  private final CandidatePruner pruner;
  private boolean cutShort;

  /**
   * @param minSaving the share of workload time below which an index is not worth having
   */
  public CandidateSearch(
      DatabaseContext server,
      WhatIf whatIf,
      Predicate<Table> wanted,
      IndexWidthLimit width,
      double minSaving) {
    this.pruner = new CandidatePruner(whatIf.workload(), minSaving);
    this.whatIf = whatIf;
    this.sessions = server.sessionPool();
    this.batch = new BatchPlanner(whatIf);
    this.proposer = new StatementCandidates(server, whatIf.evidence(), wanted, width);
    this.buildCheck = new BuildCheck(server, whatIf.evidence());
  }

  public List<Candidate> run(Deadline deadline, EventListener events) {

    List<PlannedStatement> statements = whatIf.workload().planned();
    Map<PlannedStatement, Set<Index>> proposals = new LinkedHashMap<>();
    // Each statement is served best once all have said what they want, but time may be short.
    for (int i = 0; i < statements.size() && !deadline.share(PROPOSALS_BY).passed(); i++) {
      proposals.put(statements.get(i), propose(statements.get(i)));
    }
    Map<PlannedStatement, List<Index>> rows = new HashMap<>();
    Function<PlannedStatement, List<Index>> row =
        statement ->
            rows.computeIfAbsent(
                statement,
                any ->
                    pruner.worthTrying(
                        proposals.computeIfAbsent(statement, this::propose), statement));
    inTurn(
        foremost(),
        deadline,
        events,
        "trying indexes",
        each -> whatIf.estimate(each, singles(row.apply(each))));
    inTurn(
        statements,
        deadline,
        events,
        "trying more indexes",
        each -> {
          // With all of its proposals, one plan of a wide join can take a second.
          if (each.isExpensiveToPlan() && deadline.isNear()) {
            cutShort = true;
          } else {
            screen(each, row.apply(each));
          }
        });
    inTurn(
        statements,
        deadline,
        events,
        "trying indexes for little room",
        this::screenFallbackIndexes);

    statements.forEach(this::keepUsed);
    reportObstacles(events);
    List<Candidate> candidates = new ArrayList<>();
    for (Index index : useful) {
      candidates.add(
          new Candidate("i" + (candidates.size() + 1), index, origins.getOrDefault(index, "")));
    }

    return candidates;
  }

  /** Whether it has left statements out, to keep the time limit. */
  public boolean wasCutShort() {
    return cutShort;
  }

  /** These are all tried with single columns first, which serve most where time runs out. */
  private List<PlannedStatement> foremost() {
    List<PlannedStatement> statements = whatIf.workload().planned();
    double rest =
        FOREMOST_SHARE * statements.stream().mapToDouble(PlannedStatement::milliseconds).sum();
    int count = 0;
    while (count < statements.size() && rest > 0) {
      rest -= statements.get(count++).milliseconds();
    }
    return statements.subList(0, count);
  }

  private void inTurn(
      List<PlannedStatement> statements,
      Deadline deadline,
      EventListener events,
      String phase,
      Consumer<PlannedStatement> trial) {
    AtomicInteger done = new AtomicInteger();
    sessions.each(
        statements,
        statement -> {
          events.progress(phase, done.getAndIncrement(), statements.size());
          if (deadline.passed()) {
            cutShort = true;
          } else {
            trial.accept(statement);
          }
        });
  }

  private Set<Index> propose(PlannedStatement statement) {
    Map<Index, String> proposals = proposer.of(statement);
    proposals.forEach(
        (index, origin) -> {
          origins.putIfAbsent(index, origin);
          pruner.add(index, statement);
        });
    return proposals.keySet();
  }

  private static List<Index> singles(List<Index> row) {
    return row.stream().filter(index -> index.stored().count() == 1).toList();
  }

  private void screen(PlannedStatement statement, List<Index> row) {

    batch.walk(statement, row);
    int rounds = rounds(statement);
    batch.peel(statement, row, rounds);
    // Wider keys win most rounds, and would hide the single columns that a small budget needs.
    batch.peel(statement, singles(row), rounds);
  }

  /** Apart from the others, which they would hide, because they are smaller and serve as well. */
  private void screenFallbackIndexes(PlannedStatement statement) {
    Map<Index, String> fallbackIndexes = proposer.fallbackIndexes(statement);
    fallbackIndexes.keySet().removeIf(pruner::has);
    fallbackIndexes.forEach(origins::putIfAbsent);
    fallbackIndexes.keySet().forEach(whatIf::markAsFallback);
    List<Index> row = pruner.worthTrying(fallbackIndexes.keySet(), statement);

    batch.peel(statement, row, Math.max(2, rounds(statement)));
  }

  private int rounds(PlannedStatement statement) {
    Workload workload = whatIf.workload();
    if (workload.isSmall()) {
      return MOST_ROUNDS;
    }
    return statement.isExpensiveToPlan()
        ? 1
        : (int) Math.min(MOST_ROUNDS, 1 + SPARE_ROUNDS * workload.share(statement.milliseconds()));
  }

  /** An index that has only taken part in a plan counts too: it may help together with another. */
  private void keepUsed(PlannedStatement statement) {
    for (Index index : List.copyOf(whatIf.seen().indexesOf(statement))) {
      if (builds(index)) {
        useful.add(index);
      } else if (index.keys().size() == 1) {
        tryHash(statement, Index.using("hash", index.table(), index.keys().get(0).with("")));
      }
    }
  }

  private void tryHash(PlannedStatement statement, Index hash) {
    if (!proposer.exists(hash)
        && builds(hash)
        && whatIf.estimate(statement, List.of(hash)).uses(hash)) {
      origins.putIfAbsent(hash, "too wide for a B-tree");
      useful.add(hash);
    }
  }

  private void reportObstacles(EventListener events) {
    obstacles.forEach(
        (obstacle, keys) -> {
          if (obstacle == BuildCheck.Obstacle.WIDE_VALUE) {
            events.notice(
                "no B-tree can be built on "
                    + Phrases.some(keys, 5)
                    + ", because some values are too wide",
                "A hash index takes values of any width, and serves equality.");
          } else if (obstacle == BuildCheck.Obstacle.SEARCH_PATH) {
            events.notice(
                "no index is advised on "
                    + Phrases.some(keys, 5)
                    + ", because its function needs the application's search_path, which autovacuum and pg_restore do not have",
                "Run ALTER FUNCTION ... SET search_path, or give each name in the function's body its schema. Then ask again.");
          } else {
            events.notice(
                "no index can be built on "
                    + Phrases.some(keys, 5)
                    + ", because it fails on some rows",
                "Mend those rows, or write a partial index that leaves them out.");
          }
        });

    if (!proposer.wantingValues().isEmpty()) {
      events.notice(
          "an expression index might serve a search of "
              + Phrases.some(proposer.wantingValues(), 5)
              + ", but neither the statement nor the data tells the expression's constants",
          "Pass that statement with its real values, as one of the queries or in a server log.");
    }
    if (!proposer.wantingTrigrams().isEmpty()) {
      events.notice(
          "a trigram index would serve any pattern on "
              + Phrases.some(proposer.wantingTrigrams(), 5)
              + ", but pg_trgm is not installed",
          "Run CREATE EXTENSION pg_trgm, then ask again.");
    }
  }

  private boolean builds(Index index) {
    boolean builds = true;
    for (Key key : index.stored().toList()) {
      Optional<BuildCheck.Obstacle> found = buildCheck.obstacle(index, key);
      found.ifPresent(
          obstacle ->
              obstacles
                  .computeIfAbsent(obstacle, any -> new TreeSet<>())
                  .add(index.table() + (key.column().isPresent() ? "." : " ") + key.sql()));
      builds &= found.isEmpty();
    }
    return builds;
  }
}
