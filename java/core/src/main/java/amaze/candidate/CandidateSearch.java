package amaze.candidate;

import amaze.catalog.Table;
import amaze.db.StandInValues;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.index.Key;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.whatif.BatchPlanner;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.Evidence;
import amaze.workload.PlannedStatement;
import amaze.workload.PlannerSessionPool;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Proposes indexes for each statement, and keeps those that the planner would use. It offers all of
 * a statement's proposals in one call, so the many that are useless cost no call of their own.
 * Nothing here depends on the budget.
 */
public final class CandidateSearch {
  /** Rounds to spare for runners-up, shared out by the statements' time. */
  private static final int SPARE_ROUNDS = 75;

  private static final int MOST_ROUNDS = 12;
  private static final int MOST_PARTIAL_INDEXES = 60;
  private static final double PROPOSALS_BY = 0.8;
  private static final double HEAVIEST_SHARE = 0.95;

  private final WhatIf whatIf;
  private final PlannerSessionPool sessions;
  private final BatchPlanner batch;

  private final Function<PlannedStatement, StatementCandidates> proposer;
  private final BuildCheck buildCheck;
  private final HashForm hashForm;
  private final ExistingIndexes existing;
  private final CandidateNotices notices = new CandidateNotices();
  private final Map<PlannedStatement, StatementCandidates> proposals = new HashMap<>();
  private final Map<Index, String> origins = new LinkedHashMap<>();
  private final Set<Index> useful = new LinkedHashSet<>();

  private final CandidatePruner pruner;
  private final Optional<StandInValues> standIns;
  private boolean lacksValues;
  private boolean cutShort;

  /**
   * @param minSaving the share of workload time below which an index is not worth having
   * @param countsSmallGains whether an index may save less than that if it outweighs its own cost
   */
  public CandidateSearch(
      DatabaseContext server,
      WhatIf whatIf,
      Predicate<Table> wanted,
      IndexWidthLimit width,
      double minSaving,
      boolean countsSmallGains) {
    this.pruner = new CandidatePruner(whatIf, minSaving, countsSmallGains);
    this.whatIf = whatIf;
    this.existing = server.existingIndexes();
    this.sessions = server.sessionPool();
    this.batch = new BatchPlanner(whatIf);
    this.proposer =
        statement ->
            new StatementCandidates(server, whatIf.selectivity(), statement, wanted, width);
    this.standIns = StandInValues.of(server.session());
    this.hashForm = new HashForm(server, whatIf.selectivity());
    this.buildCheck = new BuildCheck(server, whatIf.selectivity());
  }

  public List<Candidate> run(Deadline deadline, EventListener events) {

    List<PlannedStatement> statements = whatIf.workload().planned();

    // Each statement is served best once all have said what they want, but time may be short.
    for (int i = 0; i < statements.size() && !deadline.share(PROPOSALS_BY).passed(); i++) {
      propose(statements.get(i));
    }
    Map<PlannedStatement, List<Index>> rows = new HashMap<>();
    Function<PlannedStatement, List<Index>> row =
        statement ->
            rows.computeIfAbsent(
                statement,
                any -> pruner.worthTrying(unbuilt(propose(statement).ordinary()), statement));
    inTurn(
        heaviest(),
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
    notices.report(events);
    if (lacksValues) {
      events.notice(
          "left out the indexes whose predicate or expression needs a value, which the snapshot does not hold",
          "Take it with --values to have them considered.");
    }
    List<Candidate> candidates = new ArrayList<>();
    for (Index index : useful) {
      candidates.add(
          new Candidate("i" + (candidates.size() + 1), index, origins.getOrDefault(index, "")));
    }

    return candidates;
  }

  /** All that the rules propose and that can be built, whether a plan would use it or not. */
  public List<Index> proposals(Deadline deadline) {
    return whatIf.workload().planned().stream()
        .takeWhile(any -> !deadline.passed())
        .map(this::propose)
        .flatMap(
            each ->
                Stream.concat(
                    unbuilt(each.ordinary()).stream(), unbuilt(each.fallbackIndexes()).stream()))
        .distinct()
        .filter(index -> !deadline.passed() && builds(index))
        .toList();
  }

  /** Whether it has left statements out, to keep the time limit. */
  public boolean wasCutShort() {
    return cutShort;
  }

  /** These are all tried with single columns first, which serve most where time runs out. */
  private List<PlannedStatement> heaviest() {
    List<PlannedStatement> statements = whatIf.workload().planned();
    double rest =
        HEAVIEST_SHARE * statements.stream().mapToDouble(PlannedStatement::milliseconds).sum();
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

  private StatementCandidates propose(PlannedStatement statement) {
    return proposals.computeIfAbsent(
        statement,
        any -> {
          StatementCandidates found = proposer.apply(statement);
          dropStandIns(found.ordinary(), statement);
          found.ordinary().forEach(origins::putIfAbsent);
          unbuilt(found.ordinary()).forEach(index -> pruner.add(index, statement));
          found.tables().forEach(notices::inspect);
          return found;
        });
  }

  /** A key can get a stand-in only from a call, since no drawn value enters one. */
  private void dropStandIns(Map<Index, String> proposed, PlannedStatement statement) {
    boolean ofCalls =
        statement.statement().examples().stream()
            .anyMatch(call -> call.source() != Evidence.Source.STATISTICS);
    lacksValues |=
        standIns.isPresent()
            && proposed
                .keySet()
                .removeIf(
                    index ->
                        !standIns
                            .get()
                            .areAbsentFrom(
                                ofCalls ? index.definition() : index.predicate().orElse("")));
  }

  private List<Index> unbuilt(Map<Index, String> proposed) {
    return proposed.keySet().stream().filter(index -> !existing.cover(index)).toList();
  }

  private static List<Index> singles(List<Index> row) {
    return row.stream().filter(index -> index.stored().count() == 1).toList();
  }

  private void screen(PlannedStatement statement, List<Index> row) {

    batch.walk(statement, row);
    int rounds = rounds(statement);
    batch.planRunnersUp(statement, row, rounds);
    // Wider keys win most rounds, and would hide the single columns that a small budget needs.
    batch.planRunnersUp(statement, singles(row), rounds);
    // Small partial indexes nearly tie for the planner, so a dozen rounds can miss the fastest.
    if (whatIf.workload().isSmall()) {
      row.stream()
          .filter(index -> index.predicate().isPresent())
          .limit(MOST_PARTIAL_INDEXES)
          .forEach(index -> whatIf.estimate(statement, List.of(index)));
    }
  }

  /** Apart from the others, which they would hide, because they are smaller and serve as well. */
  private void screenFallbackIndexes(PlannedStatement statement) {
    Map<Index, String> fallbackIndexes = propose(statement).fallbackIndexes();
    fallbackIndexes.keySet().removeIf(index -> pruner.has(index) || existing.cover(index));
    dropStandIns(fallbackIndexes, statement);
    fallbackIndexes.forEach(origins::putIfAbsent);
    fallbackIndexes.keySet().forEach(whatIf::markAsFallback);
    List<Index> row = pruner.worthTrying(fallbackIndexes.keySet(), statement);

    batch.planRunnersUp(statement, row, Math.max(2, rounds(statement)));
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
        hashForm
            .of(index.withoutPredicate(), index.keys().get(0))
            .ifPresent(hash -> tryHash(statement, hash));
      }
    }
  }

  private void tryHash(PlannedStatement statement, Index hash) {
    if (!existing.cover(hash)
        && builds(hash)
        && whatIf.estimate(statement, List.of(hash)).uses(hash)) {
      origins.putIfAbsent(hash, "too wide for a B-tree");
      useful.add(hash);
    }
  }

  private boolean builds(Index index) {
    boolean builds = true;
    for (Key key : index.stored().toList()) {
      Optional<CandidateNotices.Obstacle> found = buildCheck.obstacle(index, key);
      found.ifPresent(
          obstacle ->
              notices.add(
                  obstacle, index.table() + (key.column().isPresent() ? "." : " ") + key.sql()));
      builds &= found.isEmpty();
    }
    return builds;
  }
}
