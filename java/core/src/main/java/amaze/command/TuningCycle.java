package amaze.command;

import amaze.advisor.TuningProblem;
import amaze.apply.Approvals;
import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.HazardReview;
import amaze.apply.IndexBlocklist;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.apply.RunApplier;
import amaze.autotune.Coverage;
import amaze.autotune.DecayedWorkload;
import amaze.autotune.EvictionCandidate;
import amaze.autotune.EvictionPlan;
import amaze.autotune.IndexBenefitEstimator;
import amaze.autotune.IndexBudgetEnforcer;
import amaze.autotune.IndexVerifier;
import amaze.autotune.TuningRunLog;
import amaze.autotune.UnusedIndexRetirer;
import amaze.autotune.WorkloadFingerprint;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.history.History;
import amaze.history.statements.StatementHistory;
import amaze.index.Index;
import amaze.search.ConfigurationSearch;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One night's work, in its order: verify, retire, shrink to the budget, advise, build, make room.
 */
final class TuningCycle {
  /** What the caller has asked for. */
  record TuneOptions(
      Arguments arguments,
      RecommendationPipeline advising,
      TableFilter tables,
      List<String> approve,
      Duration timeLimit,
      Duration retireAfter) {}

  private final TuneOptions orders;
  private final History history;
  private DatabaseContext server;
  private Optional<Long> runId = Optional.empty();
  private String summary = "";
  private boolean complete = true;

  TuningCycle(TuneOptions orders, DatabaseContext server, History history) {
    this.orders = orders;
    this.server = server;
    this.history = history;
  }

  TuningRunLog.Outcome run(DdlJob job, TuningRunLog log, Bytes budget) {
    if (job.isOutsideWindow()) {
      summary = job.outsideWindow() + ", so nothing is done";
      return TuningRunLog.Outcome.OUTSIDE_WINDOW;
    }
    LongPredicate tables = orders.tables().resolveOids(server.catalog());
    Predicate<ManagedIndex> changeable =
        index -> tables.test(index.tableOid()) && job.actsFor(index.owner());
    Approvals approvals = new Approvals(job);
    approvals.add(Approvals.parse(orders.approve(), server));
    new HazardReview(job, approvals.equip(server)).run(droppable(changeable));
    server = approvals.equip(server);
    IndexBudgetEnforcer enforcer = new IndexBudgetEnforcer(job, budget, droppable(changeable));
    StatementHistory statementHistory = job.trafficLog().traffic();
    WorkloadSource.reportHidden(
        DecayedWorkload.hidden(job, statementHistory), job.session(), job.events());

    WorkloadSource.Loaded loaded = load(job, statementHistory, Deadline.after(orders.timeLimit()));
    Coverage coverage = new Coverage(job, statementHistory, loaded.workload());
    log.notePlanned(coverage.plannedShare());
    Map<Build, Long> scans = review(job, statementHistory, loaded, enforcer, changeable);
    reportForeign(job, loaded, tables);

    WorkloadFingerprint fingerprint = WorkloadFingerprint.of(loaded.workload(), statementHistory);
    Optional<WorkloadFingerprint> settled =
        log.routine()
            .filter(
                last ->
                    !fingerprint
                        .under(job, terms(), budget)
                        .differsFrom(last, orders.advising().minSaving()));
    if (settled.isPresent()) {
      log.keep(settled);
    } else {
      log.keep(Optional.empty());
      improve(
          job,
          approvals,
          statementHistory,
          scans,
          enforcer,
          table -> tables.test(table.oid()) && job.actsFor(table.owner()));
      // A new index changes the plans, and the next search can find what this one could not.
      boolean conclusive =
          !orders.advising().wasHurried()
              && !job.journal().hasSetbacks()
              && Stream.of(Journal.BUILT, Journal.SKIPPED, DropReason.TOO_LARGE)
                  .allMatch(action -> job.journal().count(action) == 0);
      log.keep(Optional.of(fingerprint.under(job, terms(), budget)).filter(any -> conclusive));
    }
    absorbGrowth(job, statementHistory, scans, enforcer);
    complete = !enforcer.isOver() && !job.journal().hasSetbacks();
    summary = summarise(job, settled.isPresent(), enforcer, budget, coverage);
    if (coverage.isBlind()) {
      coverage.warn(job.events());
    }
    TuningRunLog.Outcome finished =
        coverage.isBlind() ? TuningRunLog.Outcome.BLIND : TuningRunLog.Outcome.DONE;
    return complete ? finished : TuningRunLog.Outcome.INCOMPLETE;
  }

  private static String summarise(
      DdlJob job, boolean settled, IndexBudgetEnforcer enforcer, Bytes budget, Coverage coverage) {
    return DdlCommandSupport.summary(job)
        + (settled ? ". The workload is as it was at the last search" : "")
        + (job.care().dryRun() ? ". amaze would own " : ". amaze owns ")
        + Phrases.indexes(job.ledger().present().size())
        + " of "
        + enforcer.owned()
        + (enforcer.isOver() ? ", over" : ", within")
        + " the budget of "
        + budget
        + ". It planned "
        + Phrases.percent(coverage.plannedShare())
        + " of workload time"
        + heldCount(job);
  }

  private static String heldCount(DdlJob job) {
    long held =
        job.session().database().row("SELECT count(*) AS held FROM amaze.held").integer("held");
    return held == 0 || job.care().dryRun()
        ? ""
        : ". amaze.held lists " + Phrases.indexes(held) + " for approval";
  }

  String summary() {
    return summary;
  }

  boolean isComplete() {
    return complete;
  }

  Optional<Long> runId() {
    return runId;
  }

  /** Verifies, retires and shrinks. It returns the new scans of each index. */
  private Map<Build, Long> review(
      DdlJob job,
      StatementHistory statementHistory,
      WorkloadSource.Loaded loaded,
      IndexBudgetEnforcer enforcer,
      Predicate<ManagedIndex> changeable) {
    int before = job.ledger().present().size();
    UnusedIndexRetirer retirer = new UnusedIndexRetirer(job, statementHistory);
    Map<Build, Long> scans = retirer.noteUse(loaded.workload());
    retirer.liftBars(loaded.workload());
    new IndexVerifier(job, statementHistory, loaded.whatIf()).run(changeable);
    retirer.retire(droppable(changeable), orders.retireAfter());
    enforcer.shrink(new IndexBenefitEstimator(server, loaded.whatIf(), statementHistory, scans));

    if (job.care().dryRun() && job.ledger().present().size() < before) {
      job.events()
          .notice(
              "a dry run plans with the indexes that it would have dropped, so a real night may build others",
              null);
    }
    return scans;
  }

  /** A job that can never do anything must not look healthy. */
  private static void reportForeign(
      DdlJob job, WorkloadSource.Loaded loaded, LongPredicate wanted) {
    List<Table> tables =
        loaded.workload().tables().stream().filter(table -> wanted.test(table.oid())).toList();
    List<String> foreign =
        tables.stream().filter(table -> !job.actsFor(table.owner())).map(Table::sql).toList();
    if (foreign.isEmpty()) {
      return;
    }
    String message =
        "left alone, because a night changes only its caller's tables: " + Phrases.some(foreign, 5);
    String hint = "Call or schedule it as their owner, or as a member of that role.";
    if (foreign.size() == tables.size()) {
      job.events().warning(message, hint);
    } else {
      job.events().notice(message, hint);
    }
  }

  /** New indexes are built before old ones go, so that a build that fails has cost nothing. */
  private void improve(
      DdlJob job,
      Approvals approvals,
      StatementHistory statementHistory,
      Map<Build, Long> scans,
      IndexBudgetEnforcer enforcer,
      Predicate<Table> wanted) {
    // The drops have changed the plans, and waiting for them must not count against the time limit.
    Deadline deadline = Deadline.after(orders.timeLimit());
    RunRecorder run = new RunRecorder("tune", orders.arguments());
    server = server.afresh();
    // The night's first pass over the workload has given its notices.
    WorkloadSource.Loaded loaded =
        WorkloadSource.load(
            server,
            DecayedWorkload.calledSince(
                job.began().minus(orders.retireAfter()), job, statementHistory),
            deadline,
            job.events().withoutNotices());
    List<EvictionCandidate> holdings =
        enforcer.holdings(
            new IndexBenefitEstimator(server, loaded.whatIf(), statementHistory, scans));
    Bytes free = enforcer.free();
    HeldCandidates held =
        new HeldCandidates(
            orders
                .advising()
                .pose(
                    loaded,
                    wanted,
                    IndexBlocklist.of(job.ledger()),
                    atLeastZero(free.plus(EvictionPlan.size(holdings))),
                    deadline,
                    job.events()));
    TuningProblem problem = held.safeProblem();
    EvictionPlan swap = swap(problem, holdings, free);
    Bytes room = atLeastZero(swap.room());
    RecommendationPipeline.Decision decision =
        orders
            .advising()
            .decide(
                run,
                loaded,
                problem.within(room),
                wanted,
                "the " + room + " that the budget has room for",
                Optional.empty());
    boolean onlyHeld = held.hold(run, decision.indexes(), room) > 0 && decision.indexes().isEmpty();
    run.finish(
        loaded,
        Optional.of(room),
        decision.steps(),
        onlyHeld
            ? new Summary(loaded, "each index that would help has a hazard", Optional.empty())
            : decision.summary(),
        job.events());
    runId = run.id();
    long id =
        runId.orElseThrow(
            () ->
                new AmazeException(
                    SqlState.MISSING_PREREQUISITE,
                    "the advice could not be stored, so nothing is built",
                    "The warning above has the reason."));
    Bytes leaving = EvictionPlan.size(swap.leaving());
    history.storeHeld(id, run.held(), !job.care().dryRun());
    new RunApplier(job, server, approvals, history, id)
        .run(Optional.empty(), () -> atLeastZero(enforcer.free().plus(leaving)));
    enforcer.evict(
        swap.leaving(), "it makes room for the indexes of run " + id + ", which save more");
  }

  /** Nothing has to go while the free part of the budget holds every candidate. */
  private static EvictionPlan swap(
      TuningProblem problem, List<EvictionCandidate> holdings, Bytes free) {
    List<Index> candidates = problem.candidates().stream().map(Candidate::index).toList();
    if (holdings.isEmpty() || !problem.reserved(candidates).exceeds(free)) {
      return EvictionPlan.none(free);
    }
    ConfigurationSearch search = new ConfigurationSearch(problem, List.of(), Set.of());
    search.best();
    return EvictionPlan.best(search.offers(), holdings, free);
  }

  /** A night may take hours, and the writes go on meanwhile. */
  private void absorbGrowth(
      DdlJob job,
      StatementHistory statementHistory,
      Map<Build, Long> scans,
      IndexBudgetEnforcer enforcer) {
    boolean wasWithin = !enforcer.isOver();
    job.ledger().measure();
    if (wasWithin && enforcer.isOver()) {
      server = server.afresh();
      WhatIf whatIf = load(job, statementHistory, Deadline.after(orders.timeLimit())).whatIf();
      enforcer.shrink(new IndexBenefitEstimator(server, whatIf, statementHistory, scans));
    }
  }

  private WorkloadSource.Loaded load(
      DdlJob job, StatementHistory statementHistory, Deadline deadline) {
    return WorkloadSource.load(
        server, DecayedWorkload.statements(job, statementHistory), deadline, job.events());
  }

  /** The arguments that the advice depends on. */
  private JsonNode terms() {
    JsonNode options = orders.arguments().json().path("options");
    ArrayNode terms = Json.array();
    RecommendationPipeline.OPTIONS.forEach(name -> terms.add(options.get(name)));
    return terms;
  }

  private static Predicate<ManagedIndex> droppable(Predicate<ManagedIndex> changeable) {
    return changeable.and(index -> !index.isUnique());
  }

  private static Bytes atLeastZero(Bytes bytes) {
    return Collections.max(List.of(bytes, Bytes.ZERO));
  }
}
