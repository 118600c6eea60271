package amaze.autotune;

import amaze.advisor.TuningProblem;
import amaze.advisor.WriteLimit;
import amaze.apply.Approvals;
import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.HazardReview;
import amaze.apply.IndexBlocklist;
import amaze.apply.Journal;
import amaze.apply.ManagedIndex;
import amaze.apply.MigratedIndexes;
import amaze.apply.RunApplier;
import amaze.apply.StatementExemptions;
import amaze.apply.TrialRunner;
import amaze.autotune.TuningRunLog.Status;
import amaze.catalog.Bytes;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.db.replica.PlanningServers;
import amaze.history.History;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.CandidateScope;
import amaze.pipeline.Demand;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.RunSummary;
import amaze.pipeline.WorkloadSource;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** One tuning run, in its order: verify, retire, shrink to the budget, advise, build, make room. */
public final class TuningCycle {
  /** What the caller has asked for, beside the budget. */
  public record Options(
      Arguments arguments,
      AdviceOptions advice,
      List<String> approve,
      Duration retireAfter,
      Duration keep) {}

  private static final int MOST_SEARCHES = 3;

  private final DdlJob job;
  private final TuningRunLog log;
  private final Options options;
  private final History history;
  private final LongPredicate tables;
  private final Approvals approvals;
  private final DatabaseContext server;
  private final IndexBudgetEnforcer enforcer;
  private final KeptPlanStore keptPlans;
  private boolean leftToTrial;

  private TuningCycle(
      DdlJob job, TuningRunLog log, Options options, DatabaseContext server, History history) {
    this.job = job;
    this.log = log;
    this.options = options;
    this.history = history;
    this.tables = options.advice().tables().resolveOids(server.catalog());
    this.approvals = new Approvals(job);
    approvals.add(Approvals.parse(options.approve(), server));
    this.server = approvals.addTo(server);
    this.enforcer = new IndexBudgetEnforcer(job, log.budget(), this::mayDrop);
    this.keptPlans = new KeptPlanStore(job);
  }

  /** What a build needs, and pg_stat_statements too. */
  public static History require(Session session, EventListener events) {
    History history = DdlJob.require(session);
    session.prerequisites().forEach(Prerequisite::require);
    WorkloadSource.spareStatistics(session, events);
    return history;
  }

  /** Only the verification, of all indexes on the caller's tables. */
  public static void verify(DdlJob job) {
    new Probation(job).review();
    new TrialRunner(job).run();
    new StatementExemptions(job).reportExposed();
    DatabaseContext server = DatabaseContext.of(job.session());
    new MigratedIndexes(job, server).follow();
    DecayedWorkload recent = new DecayedWorkload(job);
    Pipeline pipeline = new Pipeline(server, AdviceOptions.DEFAULT.start(), job.events());
    new IndexVerifier(job, recent.history(), pipeline.plan(recent.all()).whatIf()).run(any -> true);
  }

  /** Closes the log's row, however the run ends. */
  public static DdlJob.Report run(
      DdlJob job, TuningRunLog log, Options options, DatabaseContext server, History history) {
    try {
      log.expire(options.keep());
      if (job.isOutsideWindow()) {
        return log.end(Status.OUTSIDE_WINDOW, job.outsideWindow() + ", so nothing is done");
      }
      return new TuningCycle(job, log, options, server, history).run();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError caught) {
      AmazeException failure = job.session().planningServers().explain(AmazeException.from(caught));
      // Without a connection, the next call closes the row.
      if (!failure.endsRun() || failure.is(SqlState.CANCELED)) {
        log.end(failure.endsRun() ? Status.INTERRUPTED : Status.FAILED, failure.withoutValues());
      }
      throw failure;
    }
  }

  /** What a run could save with each part of its budget. The job must be a dry run. */
  public static Demand demand(
      DdlJob job, TuningRunLog log, Options options, DatabaseContext server, History history) {
    return new TuningCycle(job, log, options, server, history).demand();
  }

  private Demand demand() {
    DecayedWorkload recent = new DecayedWorkload(job);
    Map<Build, Long> scans =
        job.builds().present().isEmpty()
            ? Map.of()
            : new UnusedIndexRetirer(job, recent)
                .noteUse(plan(recent.all(), job.events()).workload());
    return prepare(recent, plans -> new IndexBenefitEstimator(plans, recent.history(), scans))
        .demand(enforcer.owned());
  }

  private DdlJob.Report run() {
    new Probation(job).review();
    new HazardReview(job, server).run(this::mayDrop);
    new TrialRunner(job).run();
    StatementExemptions exemptions = new StatementExemptions(job);
    exemptions.reportExposed();
    new MigratedIndexes(job, server.afresh()).follow();
    DecayedWorkload recent = new DecayedWorkload(job);
    PlannedWorkload plans = plan(recent.all(), job.events());
    Coverage coverage = new Coverage(job, recent, plans.workload());
    log.notePlanned(coverage.plannedShare());
    Function<PlannedWorkload, IndexBenefitEstimator> estimator = review(recent, plans);
    exemptions.retry(this::mayChange);
    coverage.reportOthersTables(tables);

    WorkloadFingerprint workload = WorkloadFingerprint.of(plans.workload(), recent.history());
    double notable = options.advice().minSaving();
    Optional<WorkloadFingerprint> unchanged =
        log.lastFullSearch().filter(last -> !now(workload).differsFrom(last, notable));
    log.keep(unchanged);
    if (unchanged.isEmpty() && improveUntilProved(recent, estimator)) {
      log.keep(Optional.of(now(workload)));
    }

    // A run may take hours, and the writes go on meanwhile.
    boolean wasWithin = !enforcer.isOver();
    job.builds().measure();
    if (wasWithin && enforcer.isOver()) {
      enforcer.shrink(estimator.apply(plan(recent.all(), job.events())));
    }

    Status status = Status.DONE;
    if (coverage.isBlind()) {
      coverage.warn();
      status = Status.BLIND;
    }
    if (enforcer.isOver() || job.journal().firstFailure().isPresent()) {
      status = Status.INCOMPLETE;
    }
    return log.end(status, summary(unchanged.isPresent(), coverage));
  }

  /** Verifies, retires and shrinks. The result values amaze's indexes by their new scans. */
  private Function<PlannedWorkload, IndexBenefitEstimator> review(
      DecayedWorkload recent, PlannedWorkload plans) {
    int before = job.builds().present().size();
    UnusedIndexRetirer retirer = new UnusedIndexRetirer(job, recent);
    Map<Build, Long> scans = retirer.noteUse(plans.workload());
    Function<PlannedWorkload, IndexBenefitEstimator> estimator =
        its -> new IndexBenefitEstimator(its, recent.history(), scans);
    retirer.unblockReverted(plans.workload());
    RejectedIndexes.unblock(job, plans.whatIf());
    new IndexVerifier(job, recent.history(), plans.whatIf()).run(this::mayChange);
    retirer.retire(this::mayDrop, options.retireAfter());
    enforcer.shrink(estimator.apply(plans));
    if (job.isDryRun() && job.builds().present().size() < before) {
      String note = "a dry run plans with the indexes that it would have dropped";
      job.events().notice(note + ", so a real run may build others", null);
    }
    return estimator;
  }

  /** The bytes of the indexes that fail their trial go to the next best. */
  private boolean improveUntilProved(
      DecayedWorkload recent, Function<PlannedWorkload, IndexBenefitEstimator> estimator) {
    for (int search = 1; ; search++) {
      long rejected = job.journal().count(DropReason.REJECTED);
      boolean settled = improve(recent, estimator, search > 1);
      if ((settled && leftToTrial)
          || job.journal().count(DropReason.REJECTED) == rejected
          || search == MOST_SEARCHES
          || job.journal().firstFailure().isPresent()
          || job.isOutsideWindow()) {
        return settled;
      }
    }
  }

  /**
   * Searches, and builds the new indexes before the old ones go, so that a build that fails has
   * cost nothing. Says whether another search would end the same way.
   */
  private boolean improve(
      DecayedWorkload recent,
      Function<PlannedWorkload, IndexBenefitEstimator> estimator,
      boolean again) {
    TuningSearch search = prepare(recent, estimator);
    Pipeline pipeline = search.pipeline();
    PlannedWorkload plans = search.plans();
    HeldIndexes held = search.held();
    EvictionPlan eviction =
        EvictionPlan.of(held.safeProblem(), search.evictable(), enforcer.free());
    Bytes room = atLeastZero(eviction.room());
    String limit = "the " + room + " that the budget has room for";
    Recommendation answer =
        pipeline
            .advise(
                plans,
                held.safeProblem().within(room),
                limit,
                table -> !again && eviction.leaving().isEmpty() && job.proves(table))
            .among(held.all());
    leftToTrial = answer.advice().isLeftToTrial();
    if (again && answer.rows().isEmpty()) {
      return false;
    }
    // After ANALYZE, a search may find more for the statements that it has passed over.
    boolean awaitsAnalyze = held.all().analyzeHint().isPresent();
    List<ObjectNode> heldRows = held.rows(answer, room, pipeline.scope());
    if (answer.rows().isEmpty() && !heldRows.isEmpty()) {
      answer = answer.with(RunSummary.of(plans, "each index that would help has a hazard"));
    }
    Optional<Long> stored = pipeline.store("tune", options.arguments(), answer, List.of()).id();
    if (stored.isEmpty()) {
      String why = "the advice could not be stored, so nothing is built";
      throw new AmazeException(SqlState.MISSING_PREREQUISITE, why, "The warning above says why.");
    }
    long id = stored.get();
    log.noteRun(id);
    keptPlans.save();
    history.storeHeld(id, heldRows, !job.isDryRun());
    Bytes leaving = EvictionPlan.size(eviction.leaving());
    new RunApplier(job, plans.server(), approvals, history, id)
        .run(Optional.empty(), () -> atLeastZero(enforcer.free().plus(leaving)));
    if (new TrialRunner(job)
        .run(eviction.leaving().stream().map(EvictionCandidate::build).toList())) {
      enforcer.evict(
          eviction.leaving(), "it makes room for the indexes of run " + id + ", which save more");
    }
    // A new index changes the plans, and the next search can find what this one could not.
    return !answer.advice().cutShort()
        && !awaitsAnalyze
        && job.journal().firstFailure().isEmpty()
        // A model gets no further builds until the workload changes.
        && (leftToTrial
            || Stream.of(Journal.BUILT, Journal.SKIPPED, DropReason.TOO_LARGE)
                .allMatch(action -> job.journal().count(action) == 0));
  }

  private TuningSearch prepare(
      DecayedWorkload recent, Function<PlannedWorkload, IndexBenefitEstimator> estimator) {
    // No index is built for a statement that has stopped, since it would be retired at once. But
    // an index that is there is still of use to that statement, which may be a monthly job.
    InputWorkload all = recent.all();
    InputWorkload called = recent.calledSince(job.began().minus(options.retireAfter()), all);
    Optional<PlannedWorkload> whole =
        all.equals(called)
            ? Optional.empty()
            : Optional.of(plan(all, job.events().withoutNotices()));

    // The drops have changed the plans, and waiting for them must not count against the time limit.
    CandidateScope scope =
        new CandidateScope(
            table -> tables.test(table.oid()) && job.actsFor(table.owner()),
            IndexBlocklist.of(job.builds()));
    Pipeline pipeline =
        Pipeline.of(
            keptPlans.addTo(server.afresh()),
            options.advice(),
            scope,
            options.advice().start(),
            job.events());
    PlannedWorkload plans = pipeline.withoutNotices().planByFamily(called, job.executedPlans());
    // What an index is worth shows only in its own tenant's statements.
    if (whole.isEmpty()
        && !plans.workload().tenants().isEmpty()
        && !job.builds().present().isEmpty()) {
      whole = Optional.of(plan(all, job.events().withoutNotices()));
    }
    List<EvictionCandidate> evictable = enforcer.evictable(estimator.apply(whole.orElse(plans)));
    Bytes most = atLeastZero(enforcer.free().plus(EvictionPlan.size(evictable)));
    HeldIndexes held =
        new HeldIndexes(
            pipeline.candidates(
                countingOwnWrites(pipeline.problem(plans.whatIf(), plans.sizes(), most)),
                index -> RejectedIndexes.mayDoBetter(index, scope.blocklist(), plans.whatIf())));
    RejectedIndexes.correctPredictions(scope.blocklist(), plans.whatIf());
    return new TuningSearch(pipeline, plans, held, evictable);
  }

  /**
   * Like the budget, the write limit is for all of amaze's indexes, or each run would add to it.
   */
  private TuningProblem countingOwnWrites(TuningProblem problem) {
    List<Build> own = job.builds().present();
    WriteLimit limit =
        new WriteLimit(
            problem.limits().writes().overhead(),
            table ->
                own.stream()
                    .filter(build -> build.tableOid() == table.oid())
                    .map(build -> problem.server().existingIndexes().of(table).get(build.name()))
                    .flatMap(Stream::ofNullable)
                    .toList());
    return problem.with(problem.limits().with(limit));
  }

  /** With the indexes as they are now. */
  private PlannedWorkload plan(InputWorkload input, EventListener events) {
    return new Pipeline(server.afresh(), options.advice().start(), events).plan(input);
  }

  /** The fingerprint with the options, the budget and the indexes as they are now. */
  private WorkloadFingerprint now(WorkloadFingerprint workload) {
    JsonNode given = options.arguments().json().path("options");
    ArrayNode values = Json.array();
    AdviceOptions.NAMES.stream()
        .filter(name -> !name.equals(PlanningServers.OPTION))
        .forEach(name -> values.add(given.get(name)));
    return workload.under(job, values, log.budget());
  }

  private String summary(boolean unchanged, Coverage coverage) {
    boolean dryRun = job.isDryRun();
    long held = job.database().row("SELECT count(*) AS held FROM amaze.held").integer("held");
    return job.journal().tally()
        + (unchanged ? ". The workload has not changed since the last search" : "")
        + (dryRun ? ". amaze would own " : ". amaze owns ")
        + (Phrases.indexes(job.builds().present().size()) + " of " + enforcer.owned())
        + ((enforcer.isOver() ? ", over" : ", within") + " the budget of " + log.budget())
        + (". It planned " + Phrases.percent(coverage.plannedShare()) + " of workload time")
        + (held == 0 || dryRun
            ? ""
            : ". amaze.held lists " + Phrases.indexes(held) + " for approval");
  }

  private boolean mayChange(ManagedIndex index) {
    return tables.test(index.rootOid()) && job.actsFor(index.owner());
  }

  private boolean mayDrop(ManagedIndex index) {
    return mayChange(index) && !index.isUnique();
  }

  private static Bytes atLeastZero(Bytes bytes) {
    return Collections.max(List.of(bytes, Bytes.ZERO));
  }
}
