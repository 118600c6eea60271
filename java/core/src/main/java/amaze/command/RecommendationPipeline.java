package amaze.command;

import amaze.advisor.Advisor;
import amaze.advisor.Explanation;
import amaze.advisor.Group;
import amaze.advisor.Limits;
import amaze.advisor.RankedIndex;
import amaze.advisor.RegressionRisk;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.agent.AgentAdvisor;
import amaze.apply.IndexBlocklist;
import amaze.apply.TrialBuild;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Heuristic;
import amaze.baseline.LlmIdxAdvis;
import amaze.baseline.SizeSource;
import amaze.candidate.Candidate;
import amaze.candidate.IndexWidthLimit;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.drift.DriftAwareAdvisor;
import amaze.drift.Readvisor;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.llm.LlmSettings;
import amaze.llm.ModelSource;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.WorkloadPlanner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The way from a workload to ranked rows of DDL, which amaze_recommend and a night share. */
final class RecommendationPipeline {
  static final List<String> OPTIONS =
      List.of(
          "tables",
          "skip_tables",
          "max_columns",
          "min_saving_pct",
          "max_steps",
          "connections",
          IndicatorSource.OPTION);
  private static final String DRIFT_AWARE = "drift_aware";
  private static final String INTERACTION = "interaction";

  /** Those that a night does not take. */
  static final List<String> OPTIONS_BY_DAY = List.of("sizes", INTERACTION, DRIFT_AWARE);

  static final Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(5);

  /** A baseline samples for its rows after its search. */
  private static final double LATE_SAMPLING_BY = 0.97;

  /** For fewer statements, a second session takes longer to open than it saves. */
  private static final int WORTH_TWO_SESSIONS = 10;

  /** What is left to do with an answer whose rows the run has. */
  record Decision(List<Index> indexes, List<Step> steps, Summary summary) {}

  private final ModelOptions model;
  private final String advisor;
  private final boolean baseline;
  private final SizeSource countedIn;
  private final int maxIndexes;
  private final Optional<Integer> maxColumns;
  private final int maxSteps;
  private final int connections;
  private final double minSaving;
  private final boolean driftAware;
  private final boolean interaction;
  private boolean hurried;

  RecommendationPipeline(Arguments options, String advisor, int maxIndexes, LlmSettings llm) {
    this.advisor = advisor;
    baseline = !advisor.equals(Advisors.AMAZE);
    model = new ModelOptions(options, llm);
    if (baseline) {
      model.checkBaseline(advisor);
    }
    this.maxIndexes = maxIndexes;
    countedIn = Advisors.sizes(options, baseline);
    maxColumns = options.integer("max_columns", 1, 8);
    minSaving =
        options
            .number("min_saving_pct", 0, 100)
            .map(percent -> percent / 100)
            .orElse(Limits.USUAL_MIN_SAVING);
    connections = options.integer("connections", 1, 2).orElse(2);
    maxSteps = options.integer("max_steps", 1, 200).orElse(10);
    driftAware = options.flag(DRIFT_AWARE);
    if (driftAware && baseline) {
      throw AmazeException.invalid(
          "the option " + DRIFT_AWARE + " is for the advisor amaze",
          "Leave it out for " + advisor + ".");
    }
    interaction = options.flag(INTERACTION, true);
    if (!interaction && Heuristic.named(advisor).isEmpty()) {
      throw AmazeException.invalid(
          "the option " + INTERACTION + " is for a heuristic such as extend",
          "Leave it out for " + advisor + ".");
    }
  }

  double minSaving() {
    return minSaving;
  }

  /** Whether the time limit has cut anything short so far. */
  boolean wasHurried() {
    return hurried;
  }

  void permitSessions(DatabaseContext server) {
    if (!baseline && connections > 1) {
      server.sessionPool().permitSecond();
    }
  }

  /** Finds and sizes the candidates. */
  TuningProblem pose(
      WorkloadSource.Loaded loaded,
      Predicate<Table> wanted,
      IndexBlocklist blocklist,
      Bytes budget,
      Deadline deadline,
      EventListener events) {
    DatabaseContext server = loaded.server();
    WhatIf whatIf = loaded.whatIf();
    permitSessions(server);
    if (loaded.workload().planned().size() >= WORTH_TWO_SESSIONS) {
      server.sessionPool().widen();
    }
    SizeModel sizes =
        new SizeModel(
            server,
            whatIf,
            deadline.share(baseline ? LATE_SAMPLING_BY : ProblemBuilder.SAMPLING_BY));
    TuningProblem problem =
        new TuningProblem(
            server,
            whatIf,
            sizes,
            List.of(),
            new Limits(budget, maxIndexes, minSaving, maxSteps),
            deadline,
            events);
    // A baseline has candidates of its own.
    if (baseline) {
      hurried = deadline.share(ProblemBuilder.SAMPLING_BY).passed();
      return problem;
    }
    ProblemBuilder builder =
        ProblemBuilder.of(problem, wanted, width(), found -> unbarred(found, blocklist, events));
    hurried = builder.hurried();
    return builder.problem();
  }

  /**
   * The advisor, and amaze after a baseline, to be asked about other workloads. Neither asks a
   * model.
   */
  List<Readvisor> consultants(
      TuningProblem today, Predicate<Table> wanted, IndexBlocklist blocklist) {
    Readvisor amaze =
        new DriftReadvisor(today, wanted, width())
            .builtIn(index -> blocklist.against(index).isEmpty(), driftAware);
    if (!baseline) {
      return List.of(amaze);
    }
    return List.of(
        (whatIf, any, deadline) ->
            advisor(today, wanted)
                .advise(DriftReadvisor.again(today, whatIf, deadline, LATE_SAMPLING_BY)),
        amaze);
  }

  private IndexWidthLimit width() {
    return maxColumns.map(most -> new IndexWidthLimit(most, most)).orElse(IndexWidthLimit.USUAL);
  }

  /**
   * Asks the advisor, and ends the run with its answer.
   *
   * @param within the budget, as the summary calls it
   */
  Result answer(
      RunRecorder run,
      WorkloadSource.Loaded loaded,
      TuningProblem problem,
      Predicate<Table> wanted,
      String within,
      Optional<TrialBuild.Scope> measuring) {
    Decision decision = decide(run, loaded, problem, wanted, within, measuring);
    return run.finish(
        loaded,
        Optional.of(problem.limits().budget()),
        decision.steps(),
        decision.summary(),
        problem.events());
  }

  /** The same, but the run goes on. */
  Decision decide(
      RunRecorder run,
      WorkloadSource.Loaded loaded,
      TuningProblem problem,
      Predicate<Table> wanted,
      String within,
      Optional<TrialBuild.Scope> measuring) {
    Advisor.Advice advice = advice(problem, wanted);
    Optional<TrialBuild> rehearsal =
        measuring
            .filter(any -> !advice.indexes().isEmpty())
            .map(scope -> rehearse(problem, advice.indexes(), scope));
    List<Index> set =
        addRows(
            run,
            problem,
            rehearsal.map(TrialBuild::kept).orElse(advice.indexes()),
            rehearsal.map(TrialBuild::findings).orElse(Map.of()));
    advice.curve().stream()
        .filter(point -> !point.indexes().isEmpty())
        .forEach(
            point ->
                run.addToCurve(
                    point.reserved(),
                    loaded.workload().share(point.milliseconds()),
                    point.checked()));
    hurried |=
        advice.cutShort()
            || problem.deadline().passed()
            || loaded.workload().missed().stream()
                .anyMatch(skipped -> skipped.reason().equals(WorkloadPlanner.OUT_OF_TIME));
    if (hurried) {
      problem
          .events()
          .notice(
              "the time limit cut the search short, so this is the best answer so far",
              "Raise time_limit for a full search.");
    }
    Summary summary =
        advice.indexes().isEmpty()
            ? new EmptyResultExplainer(
                    advisor,
                    model.teamwork(),
                    hurried,
                    within.replaceFirst("^a budget", "the budget"))
                .explain(loaded, problem, wanted)
            : new Summary(
                loaded,
                set.isEmpty()
                    ? "no index is advised, because none has helped"
                        + (rehearsal.isPresent() ? " when it was measured" : "")
                    : run.outcome() + ", within " + within,
                Optional.empty());
    return new Decision(set, advice.steps(), summary);
  }

  /** Ranks and groups a set, and gives the indexes that have got a row. */
  private List<Index> addRows(
      RunRecorder run, TuningProblem problem, List<Index> indexes, Map<Index, String> findings) {
    WhatIf whatIf = problem.whatIf();
    // A baseline's set is shown as it is, with what it loses.
    List<Group> groups =
        Group.of(RankedIndex.of(indexes, whatIf), whatIf).stream()
            .filter(group -> baseline || group.saving() >= 0)
            .toList();
    List<Index> set = groups.stream().flatMap(group -> group.indexes().stream()).toList();
    IndexNames names = new IndexNames(problem.server().catalog()::isTaken);
    for (Group group : groups) {
      boolean shared = group.saving() > 0;
      for (RankedIndex ranking : group.members()) {
        Index index = ranking.index();
        run.add(
            CreateIndex.of(index).named(names.next(index)),
            problem.sizes().size(index).expected(),
            problem
                .workload()
                .share(shared ? group.saving() / group.members().size() : ranking.effect().net()),
            RegressionRisk.of(index, set, whatIf),
            Explanation.of(ranking, set, whatIf)
                + (findings.containsKey(index) ? " " + findings.get(index) : ""));
      }
      if (shared) {
        run.tie(group);
      }
    }
    return set;
  }

  private Advisor.Advice advice(TuningProblem problem, Predicate<Table> wanted) {
    Advisor.Advice plain = advisor(problem, wanted).advise(problem);
    if (!driftAware || plain.indexes().isEmpty()) {
      return plain;
    }
    DriftAwareAdvisor.Outcome outcome = new DriftReadvisor(problem, wanted, width()).hedge(plain);
    problem.events().notice(outcome.note(), null);
    List<Step> steps = new ArrayList<>(plain.steps());
    steps.add(
        Step.builtIn(
            steps.stream().mapToInt(Step::number).max().orElse(0) + 1, "none", outcome.note()));
    return new Advisor.Advice(outcome.indexes(), steps, plain.cutShort(), plain.curve());
  }

  private static TrialBuild rehearse(
      TuningProblem problem, List<Index> indexes, TrialBuild.Scope scope) {
    List<Index> ranked =
        RankedIndex.of(indexes, problem.whatIf()).stream().map(RankedIndex::index).toList();
    TrialBuild trialBuild =
        new TrialBuild(
            problem,
            ranked,
            scope,
            DdlCommandSupport.care(new Arguments(Json.object()), DdlCommandSupport.PATIENCE));
    trialBuild.run();
    trialBuild
        .findings()
        .forEach(
            (index, found) -> {
              if (!trialBuild.kept().contains(index)) {
                problem.events().notice("left out " + index + ". " + found, null);
              }
            });
    return trialBuild;
  }

  private static List<Candidate> unbarred(
      List<Candidate> candidates, IndexBlocklist blocklist, EventListener events) {
    candidates.stream()
        .flatMap(each -> blocklist.against(each.index()).stream())
        .distinct()
        .forEach(
            build ->
                events.notice(
                    "left out indexes like "
                        + build.name()
                        + " on "
                        + build.table()
                        + " ("
                        + build.fate()
                        + ": "
                        + build.detail()
                        + ")",
                    null));
    return candidates.stream().filter(each -> blocklist.against(each.index()).isEmpty()).toList();
  }

  private Advisor advisor(TuningProblem problem, Predicate<Table> wanted) {
    Optional<ModelSource> source = model.source(problem.server().session(), problem.events());
    if (!baseline) {
      return new AgentAdvisor(source, model.teamwork());
    }
    int width = maxColumns.orElse(BaselineAdvisor.USUAL_WIDTH);
    return Heuristic.named(advisor)
        .<Advisor>map(
            heuristic -> new BaselineAdvisor(heuristic, wanted, width, countedIn, interaction))
        .orElseGet(() -> new LlmIdxAdvis(source.orElseThrow(), wanted, width, countedIn));
  }
}
