package amaze.command;

import amaze.advisor.Advisor;
import amaze.advisor.Budget;
import amaze.advisor.Limits;
import amaze.advisor.Problem;
import amaze.advisor.Ranking;
import amaze.advisor.Reason;
import amaze.advisor.Worth;
import amaze.agent.AgentAdvisor;
import amaze.candidate.Candidate;
import amaze.candidate.CandidateSearch;
import amaze.candidate.Width;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.llm.LlmSettings;
import amaze.text.Phrases;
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

/** amaze_recommend: from the workload to ranked rows of DDL. */
final class Recommend implements Command {
  static final Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(5);

  /**
   * The share of the time limit by which the search for candidates, and then sampling, must end.
   */
  private static final double CANDIDATES_BY = 0.7;

  private static final double SAMPLING_BY = 0.9;

  private final Arguments arguments;
  private final Budget budget;
  private final Advisor advisor;
  private final WorkloadSource source;
  private final TableFilter tables;
  private final int maxIndexes;
  private final Width width;
  private final int maxSteps;
  private final double minSaving;
  private final Deadline deadline;

  Recommend(Arguments arguments, Optional<LlmSettings> llm) {
    this.arguments = arguments;
    budget = Budget.parse(arguments.text("budget").orElse(null));
    advisor = advisor(arguments.text("advisor").orElse("amaze"), llm);
    source = new WorkloadSource(arguments);
    maxIndexes = arguments.integer("max_indexes", 0, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE);
    deadline = Deadline.after(arguments.duration("time_limit").orElse(DEFAULT_TIME_LIMIT));
    Arguments options =
        arguments.options("tables", "skip_tables", "max_columns", "min_saving_pct", "max_steps");
    tables = new TableFilter(options);
    width =
        options.integer("max_columns", 1, 8).map(most -> new Width(most, most)).orElse(Width.USUAL);
    minSaving = options.number("min_saving_pct", 0, 100).orElse(0.1) / 100;
    maxSteps = options.integer("max_steps", 1, 200).orElse(10);
  }

  @Override
  public Result run(Session session, Events events) {
    Run run = new Run("recommend", arguments);
    Server server = source.connect(session);
    Predicate<Table> wanted = tables.resolve(server.catalog());
    Limits limits =
        new Limits(budget.resolve(server.catalog()::sizeOfTables), maxIndexes, minSaving, maxSteps);
    WorkloadSource.Loaded loaded = source.load(server, deadline, events);
    WhatIf whatIf = loaded.whatIf();

    List<Candidate> candidates =
        new CandidateSearch(server, whatIf, wanted, width, limits.budget())
            .run(deadline.share(CANDIDATES_BY), events);
    boolean hurried = deadline.share(CANDIDATES_BY).passed();
    SizeModel sizes = new SizeModel(server, whatIf, deadline.share(SAMPLING_BY));
    sizes.prepare(candidates.stream().map(Candidate::index).toList(), events);
    hurried |= deadline.share(SAMPLING_BY).passed();
    Problem problem = new Problem(server, whatIf, sizes, candidates, limits, deadline, events);
    Advisor.Advice advice = advisor.advise(problem);

    IndexNames names = new IndexNames(server.catalog()::isTaken);
    for (Ranking ranking : Ranking.of(advice.indexes(), whatIf)) {
      Index index = ranking.index();
      run.add(
          CreateIndex.of(index).named(names.next(index)),
          sizes.size(index).expected(),
          loaded.workload().share(ranking.effect().net()),
          Reason.of(ranking, advice.indexes(), whatIf));
    }
    hurried |=
        deadline.passed()
            || loaded.workload().missed().stream()
                .anyMatch(skipped -> skipped.reason().equals(WorkloadPlanner.OUT_OF_TIME));
    if (hurried) {
      events.notice(
          "the time limit cut the search short, so this is the best answer so far",
          "Raise time_limit for a full search.");
    }
    Summary summary =
        advice.indexes().isEmpty()
            ? whyNothing(loaded, problem, hurried)
            : new Summary(
                loaded,
                run.outcome() + ", within a budget of " + limits.budget(),
                Optional.empty());
    return run.finish(loaded, Optional.of(limits.budget()), advice.steps(), summary, events);
  }

  private static Advisor advisor(String name, Optional<LlmSettings> llm) {
    if (!name.strip().equalsIgnoreCase("amaze")) {
      throw AmazeException.invalid(
          "unknown advisor " + Phrases.quoted(name), "This version has one advisor: amaze.");
    }
    return new AgentAdvisor(llm);
  }

  private static Summary whyNothing(
      WorkloadSource.Loaded loaded, Problem problem, boolean hurried) {
    if (loaded.workload().planned().isEmpty()) {
      return Summary.ofNothingPlanned(loaded);
    }
    Map<Index, Effect> effects = new LinkedHashMap<>();
    problem
        .candidates()
        .forEach(
            each -> effects.put(each.index(), problem.whatIf().marginal(each.index(), List.of())));
    Optional<Bytes> needed =
        effects.entrySet().stream()
            .filter(entry -> Worth.objection(entry.getKey(), entry.getValue(), problem).isEmpty())
            .map(entry -> problem.reserved(List.of(entry.getKey())))
            .min(Comparator.naturalOrder());
    Bytes budget = problem.limits().budget();
    if (needed.isPresent() && needed.get().exceeds(budget)) {
      return new Summary(
          loaded,
          "no useful index fits the budget of " + budget,
          Optional.of("The smallest useful one needs about " + needed.get() + "."));
    }
    String why;
    if (needed.isPresent()) {
      why =
          problem.limits().maxIndexes() == 0
              ? "max_indexes is 0"
              : "revision removed every useful one";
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
