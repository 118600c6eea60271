package amaze.command;

import amaze.advisor.Advisor;
import amaze.advisor.Limits;
import amaze.advisor.Problem;
import amaze.advisor.Ranking;
import amaze.advisor.Reason;
import amaze.advisor.Risk;
import amaze.advisor.Worth;
import amaze.agent.AgentAdvisor;
import amaze.apply.Bars;
import amaze.apply.Rehearsal;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.LlmIdxAdvis;
import amaze.baseline.Sizes;
import amaze.candidate.Candidate;
import amaze.candidate.CandidateSearch;
import amaze.candidate.Width;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.llm.LlmSettings;
import amaze.llm.ModelSource;
import amaze.text.Json;
import amaze.whatif.Effect;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.Server;
import amaze.workload.WorkloadPlanner;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The way from a workload to ranked rows of DDL, which amaze_recommend and a night share. */
final class Advising {
  static final List<String> OPTIONS =
      List.of(
          "tables",
          "skip_tables",
          "max_columns",
          "min_saving_pct",
          "max_steps",
          "connections",
          IndicatorSource.OPTION);
  static final Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(5);

  /**
   * The share of the time limit by which the search for candidates, and then sampling, must end.
   */
  private static final double CANDIDATES_BY = 0.68;

  private static final double SAMPLING_BY = 0.78;

  /** A baseline samples for its rows after its search. */
  private static final double LATE_SAMPLING_BY = 0.97;

  /** For fewer statements, a second session takes longer to open than it saves. */
  private static final int WORTH_TWO_SESSIONS = 10;

  private final ModelOptions model;
  private final String advisor;
  private final boolean baseline;
  private final Sizes countedIn;
  private final int maxIndexes;
  private final Optional<Integer> maxColumns;
  private final int maxSteps;
  private final int connections;
  private final double minSaving;
  private boolean hurried;

  Advising(Arguments options, String advisor, int maxIndexes, LlmSettings llm) {
    this.advisor = advisor;
    baseline = !advisor.equals(Advisors.AMAZE);
    model = new ModelOptions(options, llm);
    if (baseline) {
      model.checkBaseline(advisor);
    }
    this.maxIndexes = maxIndexes;
    countedIn = Advisors.sizes(options, baseline);
    maxColumns = options.integer("max_columns", 1, 8);
    minSaving = options.number("min_saving_pct", 0, 100).orElse(0.1) / 100;
    connections = options.integer("connections", 1, 2).orElse(2);
    maxSteps = options.integer("max_steps", 1, 200).orElse(10);
  }

  double minSaving() {
    return minSaving;
  }

  /** Whether the time limit has cut anything short so far. */
  boolean wasHurried() {
    return hurried;
  }

  /** Finds and sizes the candidates. */
  Problem pose(
      WorkloadSource.Loaded loaded,
      Predicate<Table> wanted,
      Bars bars,
      Bytes budget,
      Deadline deadline,
      Events events) {
    Server server = loaded.server();
    WhatIf whatIf = loaded.whatIf();
    if (!baseline && connections > 1 && loaded.workload().planned().size() >= WORTH_TWO_SESSIONS) {
      server.lanes().widen();
    }
    // A baseline has candidates of its own.
    Width width = maxColumns.map(most -> new Width(most, most)).orElse(Width.USUAL);
    CandidateSearch search = new CandidateSearch(server, whatIf, wanted, width, minSaving);
    List<Candidate> found =
        baseline
            ? List.of()
            : unbarred(search.run(deadline.share(CANDIDATES_BY), events), bars, events);
    SizeModel sizes =
        new SizeModel(server, whatIf, deadline.share(baseline ? LATE_SAMPLING_BY : SAMPLING_BY));
    sizes.prepare(found.stream().map(Candidate::index).toList(), events);
    List<Candidate> candidates =
        found.stream().filter(each -> sizes.hasSized(each.index())).toList();
    hurried =
        search.wasCutShort()
            || candidates.size() < found.size()
            || deadline.share(SAMPLING_BY).passed();
    return new Problem(
        server,
        whatIf,
        sizes,
        candidates,
        new Limits(budget, maxIndexes, minSaving, maxSteps),
        deadline,
        events);
  }

  /**
   * Asks the advisor, and ends the run with its answer.
   *
   * @param within the budget, as the summary calls it
   */
  Result answer(
      Run run,
      WorkloadSource.Loaded loaded,
      Problem problem,
      Predicate<Table> wanted,
      String within,
      Optional<Rehearsal.Scope> measuring) {
    WhatIf whatIf = problem.whatIf();
    Advisor.Advice advice = advisor(problem, wanted).advise(problem);
    IndexNames names = new IndexNames(problem.server().catalog()::isTaken);
    Optional<Rehearsal> rehearsal =
        measuring
            .filter(any -> !advice.indexes().isEmpty())
            .map(scope -> rehearse(problem, advice.indexes(), scope));
    List<Index> set = rehearsal.map(Rehearsal::kept).orElse(advice.indexes());
    for (Ranking ranking : Ranking.of(set, whatIf)) {
      Index index = ranking.index();
      run.add(
          CreateIndex.of(index).named(names.next(index)),
          problem.sizes().size(index).expected(),
          loaded.workload().share(ranking.effect().net()),
          Risk.of(index, set, whatIf),
          Reason.of(ranking, set, whatIf)
              + rehearsal
                  .map(done -> done.findings().get(index))
                  .map(found -> " " + found)
                  .orElse(""));
    }
    advice.curve().stream()
        .filter(offer -> !offer.indexes().isEmpty())
        .forEach(
            offer ->
                run.addToCurve(
                    offer.reserved(),
                    loaded.workload().share(offer.milliseconds()),
                    offer.checked()));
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
            ? whyNothing(loaded, problem, wanted)
            : new Summary(
                loaded,
                set.isEmpty()
                    ? "no index is advised, because none has helped when it was measured"
                    : run.outcome() + ", within " + within,
                Optional.empty());
    return run.finish(
        loaded, Optional.of(problem.limits().budget()), advice.steps(), summary, problem.events());
  }

  private static Rehearsal rehearse(Problem problem, List<Index> indexes, Rehearsal.Scope scope) {
    List<Index> ranked =
        Ranking.of(indexes, problem.whatIf()).stream().map(Ranking::index).toList();
    Rehearsal rehearsal =
        new Rehearsal(
            problem, ranked, scope, Changes.care(new Arguments(Json.object()), Changes.PATIENCE));
    rehearsal.run();
    rehearsal
        .findings()
        .forEach(
            (index, found) -> {
              if (!rehearsal.kept().contains(index)) {
                problem.events().notice("left out " + index + ". " + found, null);
              }
            });
    return rehearsal;
  }

  private static List<Candidate> unbarred(List<Candidate> candidates, Bars bars, Events events) {
    candidates.stream()
        .flatMap(each -> bars.against(each.index()).stream())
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
    return candidates.stream().filter(each -> bars.against(each.index()).isEmpty()).toList();
  }

  private Advisor advisor(Problem problem, Predicate<Table> wanted) {
    Optional<ModelSource> source = model.source(problem.server().session(), problem.events());
    if (!baseline) {
      return new AgentAdvisor(source, model.teamwork());
    }
    int width = maxColumns.orElse(BaselineAdvisor.USUAL_WIDTH);
    return Advisors.heuristic(advisor)
        .<Advisor>map(heuristic -> new BaselineAdvisor(heuristic, wanted, width, countedIn))
        .orElseGet(() -> new LlmIdxAdvis(source.orElseThrow(), wanted, width, countedIn));
  }

  private Summary whyNothing(
      WorkloadSource.Loaded loaded, Problem problem, Predicate<Table> wanted) {
    if (loaded.workload().planned().isEmpty()) {
      return Summary.ofNothingPlanned(loaded);
    }
    if (!loaded.workload().tables().isEmpty()
        && loaded.workload().tables().stream().noneMatch(wanted)) {
      return new Summary(
          loaded,
          "no index is advised, because every table of the workload is to be left alone",
          Optional.empty());
    }
    if (baseline) {
      String why = Advisors.whyNothing(advisor, problem.limits(), hurried);
      return new Summary(loaded, "no index is advised, because " + why, Optional.empty());
    }
    Map<Index, Effect> effects = new LinkedHashMap<>();
    problem
        .candidates()
        .forEach(
            each -> effects.put(each.index(), problem.whatIf().marginal(each.index(), List.of())));
    Optional<Bytes> needed =
        effects.entrySet().stream()
            .filter(entry -> Worth.objection(entry.getKey(), entry.getValue(), problem).isEmpty())
            .map(entry -> problem.reserved(entry.getKey()))
            .min(Comparator.naturalOrder());
    Bytes budget = problem.limits().budget();
    if (needed.isPresent() && needed.get().exceeds(budget)) {
      return new Summary(
          loaded,
          "no useful index fits the budget of " + budget,
          Optional.of("The smallest useful one needs about " + needed.get() + "."));
    }
    String why;
    if (needed.isPresent() && !hurried) {
      why =
          problem.limits().maxIndexes() == 0
              ? "max_indexes is 0"
              : model.teamwork().fill()
                  ? "revision removed every useful one"
                  : "the model has kept none";
    } else if (effects.values().stream()
        .anyMatch(effect -> effect.upkeep() > 0 && effect.net() <= 0)) {
      why = "what would help the reads costs the writes more";
    } else {
      why =
          hurried ? "none was found in the time" : "no new index makes any statement much cheaper";
    }
    return new Summary(loaded, "no index is advised, because " + why, Optional.empty());
  }
}
