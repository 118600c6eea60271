package amaze.pipeline;

import static amaze.pipeline.AdviceOptions.DEFAULT;

import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.agent.AgentAdvisor;
import amaze.apply.Approvals;
import amaze.apply.IndexBlocklist;
import amaze.apply.RunApplier;
import amaze.candidate.Candidate;
import amaze.candidate.CandidateSearch;
import amaze.candidate.SafeForms;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.diagnose.CuredByAnalyze;
import amaze.drift.DriftAwareAdvisor;
import amaze.drift.Readvisor;
import amaze.index.Index;
import amaze.measure.MeasuredSearch;
import amaze.measure.TimedWorkload;
import amaze.search.SearchAdvisor;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.sql.ValueFilter;
import amaze.text.Arguments;
import amaze.text.Phrases;
import amaze.whatif.NeverWrittenTables;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.ExecutedPlans;
import amaze.workload.SampledWorkload;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The one way from a workload to advice. Each stage takes the value of the stage before it.
 *
 * <pre>
 * {@link WorkloadSource#read}  gives an {@link InputWorkload}: statements as data
 * {@link #plan}                gives a {@link PlannedWorkload}: their plans of today
 * {@link #candidates}          gives a {@link TuningProblem}: limits, and candidates with their sizes
 * {@link #search}              gives an {@link Advisor.Advice}: the indexes that the advisor chose
 * {@link #advise}              gives a {@link Recommendation}: a row for each. {@link #measure} times them first
 * {@link #store}               gives a {@link StoredRun}, which {@link RunApplier} can build
 * </pre>
 */
public record Pipeline(
    DatabaseContext server,
    AdviceOptions options,
    AdvisorChoice advisor,
    CandidateScope scope,
    Deadline deadline,
    EventListener events) {
  /** The share of the time that is left which planning the statements may take. */
  private static final double PLANNING_SHARE = 0.6;

  /** The same for sampling their joins. */
  private static final double SAMPLING_SHARE = 0.25;

  /** The same for finding candidates, and then for sizing them. */
  private static final double CANDIDATES_SHARE = 0.45;

  private static final double SIZES_SHARE = 0.4;

  /** The share of the time limit for sizing any other index, as a baseline's after its search. */
  private static final double LAST_SIZES_BY = 0.97;

  /**
   * Under the option measure, the share of the time left that counts as the limit for the
   * candidates, and then the same for the first search. The rest is for building and timing.
   */
  private static final double MEASURED_CANDIDATES_SHARE = 0.7;

  private static final double FIRST_SEARCH_SHARE = 0.4;

  /** For fewer statements, a second session takes longer to open than it saves. */
  private static final int WORTH_TWO_SESSIONS = 10;

  /** With the default options, in one session. */
  public Pipeline(DatabaseContext server, Deadline deadline, EventListener events) {
    this(server, DEFAULT, DEFAULT.advisor(), CandidateScope.ALL, deadline, events);
  }

  public static Pipeline of(
      DatabaseContext server,
      AdviceOptions options,
      CandidateScope scope,
      Deadline deadline,
      EventListener events) {
    DatabaseContext pooled = server.withSessions(options.connections());
    return new Pipeline(pooled, options, options.advisor(), scope, deadline, events);
  }

  /** With the model, the approvals and the reverted indexes that this database's history holds. */
  public static Pipeline open(
      DatabaseContext server, AdviceOptions options, Deadline deadline, EventListener events) {
    Session session = server.session();
    DatabaseContext withModel =
        options.indicator().addTo(server, events).with(Approvals.stored(session));
    Predicate<Table> tables = options.tables().resolve(server.catalog());
    CandidateScope scope = new CandidateScope(tables, IndexBlocklist.ofHarm(session));
    return of(withModel, options, scope, deadline, events);
  }

  /** For a stage that is run again, and would give the same notices again. */
  public Pipeline withoutNotices() {
    return new Pipeline(server, options, advisor, scope, deadline, events.withoutNotices());
  }

  /** Each statement as it was recorded, on its own tables. */
  public PlannedWorkload plan(InputWorkload input) {
    return plan(input, new ExecutedPlans(), Optional.empty());
  }

  /**
   * For a search that adds indexes: alike tenants are planned once, and partitions told apart.
   *
   * @param executed the actual rows that trials have found
   */
  public PlannedWorkload planByFamily(InputWorkload input, ExecutedPlans executed) {
    boolean groups = !advisor.isBaseline() && !advisor.driftAware();
    return plan(input, executed, groups ? Optional.of(scope::limitsOf) : Optional.empty());
  }

  private PlannedWorkload plan(
      InputWorkload input,
      ExecutedPlans executed,
      Optional<Function<Table, Set<String>>> byFamily) {
    server.planner().countAnew();
    Workload workload =
        WorkloadPlanner.plan(
            server, input.statements(), byFamily, deadline.shareOfRest(PLANNING_SHARE), events);
    if (workload.planned().size() >= WORTH_TWO_SESSIONS) {
      server.sessionPool().openSecond();
    }
    workload =
        SampledWorkload.of(
            workload, server, executed, deadline.shareOfRest(SAMPLING_SHARE), events);
    WhatIf whatIf = new WhatIf(server, workload.over(input.period()), deadline, events);
    if (!advisor.isBaseline()) {
      whatIf.sizes().fillFactors().fillWhere(new NeverWrittenTables(server, workload));
    }
    PlannedWorkload plans = new PlannedWorkload(input, server, whatIf, whatIf.sizes());
    plans.reportGaps(events);
    return plans;
  }

  /** The limits, with no candidates yet. */
  public TuningProblem problem(WhatIf whatIf, SizeModel sizes, Bytes budget) {
    SizeModel timed = sizes.until(deadline.share(LAST_SIZES_BY));
    return new TuningProblem(
        server,
        whatIf,
        timed,
        List.of(),
        false,
        Optional.empty(),
        options.limits(budget),
        deadline,
        events);
  }

  public TuningProblem candidates(PlannedWorkload plans, Bytes budget) {
    return candidates(problem(plans.whatIf(), plans.sizes(), budget), any -> true);
  }

  public TuningProblem candidates(TuningProblem problem, Predicate<Index> allowed) {
    if (advisor.isBaseline()) {
      return problem.with(List.of(), deadline.isNear());
    }
    CandidateSearch search =
        new CandidateSearch(
            server,
            problem.whatIf(),
            scope.tables(),
            options.width(),
            options.minSaving(),
            options.countsSmallGains());
    SafeForms forms = new SafeForms(server, problem.whatIf());
    Deadline trying = deadline.shareOfRest(CANDIDATES_SHARE);
    List<Candidate> found = forms.addTo(search.run(trying, events), trying);
    boolean cutShort = search.wasCutShort() || trying.passed();

    CuredByAnalyze cured = new CuredByAnalyze(problem);
    List<Candidate> wanted = scope.keep(withoutValues(cured.withoutTheirs(found)), allowed, events);
    SizeModel sizes = problem.sizes();
    boolean sampledInFull =
        sizes
            .until(deadline.shareOfRest(SIZES_SHARE))
            .prepare(wanted.stream().map(Candidate::index).toList(), events);
    problem.whatIf().planWithTrueSizes();
    List<Candidate> sized = wanted.stream().filter(each -> sizes.hasSized(each.index())).toList();
    TuningProblem result =
        problem
            .withAnalyzeHint(cured.hint())
            .with(
                forms.prefer(sized, index -> sizes.size(index).expected()),
                cutShort || sized.size() < wanted.size() || !sampledInFull);
    if (problem.workload().isByFamily()) {
      scope.familiesOf(result).weigh();
    }
    return result;
  }

  /** A caller who may learn no value gets no index whose definition holds one. */
  private List<Candidate> withoutValues(List<Candidate> found) {
    Optional<ValueFilter> filter = server.session().valueFilter();
    List<Candidate> kept =
        found.stream()
            .filter(each -> filter.filter(its -> its.hasValue(each.index().definition())).isEmpty())
            .toList();
    if (kept.size() < found.size()) {
      events.warning(
          "left out "
              + Phrases.count(found.size() - kept.size(), "candidate index", "candidate indexes")
              + " whose definition would hold a value",
          "Pass the statements with their constants in queries, or run \"amaze recommend\", to have such indexes too.");
    }
    return kept;
  }

  /** For amaze, that is the configuration search and then the agents. */
  public Advisor.Advice search(TuningProblem problem) {
    return search(problem, advisor.create(this));
  }

  private Advisor.Advice search(TuningProblem problem, Advisor chooser) {
    Advisor.Advice advice = chooser.advise(problem);
    return advisor.driftAware() && !advice.indexes().isEmpty()
        ? DriftAwareAdvisor.improve(
            problem, advice, readvisor(AdvisorChoice.builtIn(false), problem))
        : advice;
  }

  /**
   * Searches, and ranks the indexes.
   *
   * @param limit the budget, as the summary calls it
   */
  public Recommendation advise(PlannedWorkload plans, TuningProblem problem, String limit) {
    return advise(plans, problem, limit, any -> false);
  }

  /** The same for a tuning run, which tries the new indexes of some tables before they stay. */
  public Recommendation advise(
      PlannedWorkload plans, TuningProblem problem, String limit, Predicate<Table> isTried) {
    Advisor chooser = advisor.create(this);
    Advisor withTrials =
        chooser instanceof AgentAdvisor agents
            ? its -> agents.contest(its, new SearchAdvisor().advise(its), isTried)
            : chooser;
    return rank(plans, problem, search(problem, withTrials), Map.of(), limit);
  }

  /**
   * The same with the option measure: every stage from the candidates on knows today's real times.
   */
  public Recommendation measure(PlannedWorkload guessed, Bytes budget, String limit) {
    PlannedWorkload plans;
    TuningProblem problem;
    Advisor.Advice first;
    MeasuredSearch.Findings found;
    int executed;
    try (TimedWorkload timed = new TimedWorkload(server, guessed.workload(), deadline, events)) {
      WhatIf whatIf = guessed.whatIf().about(timed.timeToday(guessed.workload()), deadline);
      plans = new PlannedWorkload(guessed.input(), server, whatIf, guessed.sizes());
      executed = timed.executed();
      Deadline early = deadline.shareOfRest(MEASURED_CANDIDATES_SHARE);
      problem =
          new Pipeline(server, options, advisor, scope, early, events)
              .candidates(plans, budget)
              .until(deadline);
      Advisor chooser = advisor.create(this);
      // The agents wait until the search's sets have been timed, and then theirs are.
      Optional<AgentAdvisor> agents =
          chooser instanceof AgentAdvisor its && its.ablation().safetyNet()
              ? Optional.of(its)
              : Optional.empty();
      first =
          search(
              problem.until(deadline.shareOfRest(FIRST_SEARCH_SHARE)),
              agents.isPresent() ? new SearchAdvisor() : chooser);
      // A baseline has no candidates, so only its own indexes can be chosen again.
      TuningProblem again =
          advisor.isBaseline()
              ? problem.with(
                  first.indexes().stream().map(index -> new Candidate("", index, "")).toList(),
                  false)
              : problem;
      found = new MeasuredSearch(again, first, timed).run(agents);
    }
    Recommendation answer = rank(plans, problem, found.advice(), found.sentences(), limit);
    RunSummary summary =
        answer.rows().isEmpty() && !first.indexes().isEmpty()
            ? RunSummary.noIndex("none has helped when it was measured")
            : answer.summary();
    return answer.with(summary.withTimed(executed));
  }

  private Recommendation rank(
      PlannedWorkload plans,
      TuningProblem problem,
      Advisor.Advice advice,
      Map<Index, String> sentences,
      String limit) {
    // A baseline's indexes, and those chosen for drift, are shown with what they lose today.
    boolean keepLosses = advisor.isBaseline() || advisor.driftAware() || advice.isLeftToTrial();
    Optional<FamilyAdvice> families = FamilyAdvice.of(problem, advice, scope);
    List<IndexAdvice> rows =
        families
            .map(FamilyAdvice::rows)
            .orElseGet(() -> IndexAdvice.rank(problem, advice, sentences, keepLosses));

    boolean cutShort =
        plans.wasCutShort() || problem.cutShort() || advice.cutShort() || deadline.passed();
    if (cutShort) {
      events.notice(
          "the time limit cut the search short, so this is the best answer so far",
          "Raise time_limit for a full search.");
    }
    RunSummary summary = RunSummary.of(plans, IndexAdvice.total(rows) + ", within " + limit);
    if (advice.indexes().isEmpty() && rows.isEmpty()) {
      summary = new EmptyResultExplainer(this, cutShort, limit).explain(plans, problem);
    } else if (rows.isEmpty()) {
      summary =
          RunSummary.noIndex(
              families.isPresent()
                  ? "no table that still lacks one would gain enough"
                  : "none has helped");
    }
    List<Index> indexes =
        families.map(FamilyAdvice::planned).orElse(rows.stream().map(IndexAdvice::index).toList());
    Advisor.Advice ranked = new Advisor.Advice(indexes, advice.steps(), cutShort, advice.curve());
    return new Recommendation(plans, Optional.of(problem.limits().budget()), ranked, rows, summary)
        .among(problem);
  }

  /** Keeps the run in the history, and gives its closing notice. Only amaze_assess has drift. */
  public StoredRun store(
      String command, Arguments arguments, Recommendation answer, List<ObjectNode> drift) {
    return StoredRun.of(command, arguments, answer, drift, this);
  }

  /** The advisor, and amaze after a baseline, to be asked about drifted workloads. */
  public List<Readvisor> readvisors(TuningProblem today) {
    Readvisor amaze = readvisor(AdvisorChoice.builtIn(advisor.driftAware()), today);
    return advisor.isBaseline() ? List.of(readvisor(advisor, today), amaze) : List.of(amaze);
  }

  /** Takes another workload through the same stages, under the limits of today's problem. */
  private Readvisor readvisor(AdvisorChoice choice, TuningProblem today) {
    return (whatIf, allowed, until) -> {
      server.planner().countAnew();
      Pipeline again = new Pipeline(server, options, choice, scope, until, events.withoutNotices());
      TuningProblem problem =
          again.candidates(again.problem(whatIf, today.sizes(), today.limits().budget()), allowed);
      Advisor.Advice advice = again.search(problem);
      return new Advisor.Advice(
          advice.indexes(), List.of(), problem.cutShort() || advice.cutShort(), List.of());
    };
  }
}
