package amaze.redesign;

import amaze.advisor.Advisor;
import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.advisor.WriteLimit;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.index.unused.BuiltIndexes;
import amaze.index.unused.StatsAge;
import amaze.pipeline.ExistingIndexAdvice;
import amaze.pipeline.IndexAdvice;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.RunSummary;
import amaze.pipeline.WorkloadSource;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.StatStatementsSource;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Chooses all secondary indexes of a database anew. New ones come from the pipeline's own search.
 */
public final class Redesigner {
  static final String NEEDS_HIDING =
      "hiding an index from the planner needs HypoPG 1.4 or the extension amaze, and a database without Citus";

  /** The shares of the time limit by which the search for new indexes ends, and this one. */
  private static final double NEW_INDEXES_BY = 0.8;

  private static final double STEPS_BY = 0.92;
  private static final int MOST_NAMED = 30;
  private static final int MANY_CANDIDATES = 1_000;

  /**
   * What a caller has asked of a redesign.
   *
   * @param budget none for what the secondary indexes take today
   * @param maxSlowdown the share by which a statement may get slower
   * @param minAge for how long the scans of an index that no statement reads must have been counted
   */
  public record Options(Optional<Budget> budget, double maxSlowdown, Optional<Duration> minAge) {}

  private final Pipeline pipeline;
  private final Options options;
  private final EventListener events;
  private boolean cutShort;

  public Redesigner(Pipeline pipeline, Options options) {
    this.pipeline = pipeline;
    this.options = options;
    this.events = pipeline.events();
  }

  public Recommendation run(WorkloadSource source) {
    DatabaseContext server = pipeline.server();
    Session session = server.session();
    // First, so that no counter has the scans of calls that the workload lacks, or amaze's own.
    BuiltIndexes built =
        BuiltIndexes.read(session, pipeline.options().tables().resolveOids(server.catalog()));
    PlannedWorkload plans = pipeline.plan(source.read(session, events));
    Subject subject =
        Subject.of(
            plans,
            recorded(source, plans),
            built.all(),
            options.minAge(),
            pipeline.deadline().share(STEPS_BY));
    IndexSet set = subject.set();
    Bytes today = secondaryBytes(set.all());
    Bytes budget =
        options.budget().map(given -> given.resolve(server.catalog()::sizeOfTables)).orElse(today);
    RedesignPolicy policy =
        new RedesignPolicy(
            subject.known(),
            set,
            options.maxSlowdown(),
            options.budget().isPresent(),
            session.blockSize());
    RedesignSearch search = new RedesignSearch(pipeline, subject, policy, budget);
    search.run(room -> newIndexes(plans, room, built.locked()));
    cutShort |= pipeline.deadline().share(STEPS_BY).passed();

    List<TableIndex> dropped =
        subject.inventory().all().stream()
            .filter(index -> !set.has(index))
            .sorted(
                Comparator.comparing(
                        (TableIndex index) -> !subject.inventory().readers(index).isEmpty())
                    .thenComparing(TableIndex::size, Comparator.reverseOrder()))
            .toList();
    List<ObjectNode> kept = kept(subject, search);
    warn(subject, built, dropped);
    warnOfLimits(subject, search, budget);
    IndexNames names = new IndexNames(server.catalog()::isTaken);
    Map<TableIndex, CreateIndex> created = new LinkedHashMap<>();
    for (TableIndex index : set.all().stream().filter(TableIndex::isNew).toList()) {
      Index definition = index.definition().orElseThrow();
      created.put(
          index, plans.sizes().fillFactors().statement(definition).named(names.next(definition)));
    }
    RedesignRows rows = new RedesignRows(subject, created, dropped);
    List<IndexAdvice> creates = rows.creates();
    ExistingIndexAdvice existing = rows.existing(kept);
    Advisor.Advice advice =
        new Advisor.Advice(
            creates.stream().map(IndexAdvice::index).toList(), List.of(), cutShort, List.of());
    RunSummary summary =
        new RunSummary(outcome(creates, dropped, existing, today), Optional.empty());
    return new Recommendation(
        plans, Optional.of(budget), advice, creates, summary, List.of(), Optional.of(existing));
  }

  private Optional<WhatIf> recorded(WorkloadSource source, PlannedWorkload plans) {
    Session session = pipeline.server().session();
    if (source.isLive()
        || !session.prerequisites().stream().allMatch(Prerequisite::allowsReading)) {
      return Optional.empty();
    }
    InputWorkload input = InputWorkload.of(StatStatementsSource.read(session).statements());
    Workload workload = pipeline.withoutNotices().plan(input).workload();
    return Optional.of(plans.whatIf().about(workload, pipeline.deadline()));
  }

  /** What the search would build in this room, and then its other candidates, the best first. */
  private Set<Index> newIndexes(PlannedWorkload plans, Bytes room, Set<String> locked) {
    TuningProblem problem =
        pipeline.candidates(
            pipeline.problem(plans.whatIf(), plans.sizes(), room),
            index -> !locked.contains(index.table().sql()));
    Set<Index> found = new LinkedHashSet<>();
    Consumer<Stream<Index>> addBestFirst =
        indexes -> {
          Map<Index, Double> savings = new LinkedHashMap<>();
          indexes.forEach(
              index ->
                  savings.put(
                      index, plans.whatIf().seen().bestEffect(index, PlanTimes.PREDICTED).net()));
          savings.entrySet().stream()
              .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
              .forEach(each -> found.add(each.getKey()));
        };
    if (isWorthASearch(problem.candidates())) {
      Advisor.Advice advice =
          pipeline.search(problem.until(pipeline.deadline().share(NEW_INDEXES_BY)));
      addBestFirst.accept(advice.indexes().stream());
      cutShort = advice.cutShort();
    }
    addBestFirst.accept(problem.candidates().stream().map(Candidate::index));
    cutShort |= problem.cutShort();
    return found;
  }

  /**
   * Without a budget each index must pay for its own bytes, so among very many candidates the
   * search would take long and have little to choose.
   */
  private boolean isWorthASearch(List<Candidate> candidates) {
    return !candidates.isEmpty()
        && (options.budget().isPresent() || candidates.size() <= MANY_CANDIDATES);
  }

  /** A row for each secondary index that stays, and a notice for each reason. */
  private List<ObjectNode> kept(Subject subject, RedesignSearch search) {
    Map<KeepReason, List<String>> names = new EnumMap<>(KeepReason.class);
    List<ObjectNode> rows = new ArrayList<>();
    for (TableIndex index : subject.inventory().all()) {
      if (subject.set().has(index) && index.isSecondary() && index.built().isReadable()) {
        Optional<Step> refusal = search.refusal(index);
        KeepReason reason =
            subject
                .rules()
                .reason(index)
                .or(() -> refusal.flatMap(Step::objection))
                .or(() -> refusal.flatMap(Step::doubt))
                .orElse(KeepReason.EARNS);
        String detail =
            refusal
                .map(Step::worstRatio)
                .filter(ratio -> ratio > 1.01)
                .map(
                    ratio ->
                        " Without it, a statement is predicted to take "
                            + RedesignRows.longer(ratio)
                            + ".")
                .orElse("");
        rows.add(
            RedesignRows.row(
                index, "keep", "It stays, because " + reason.because() + "." + detail));
        names.computeIfAbsent(reason, any -> new ArrayList<>()).add(index.built().sql());
      }
    }
    names.forEach(
        (reason, its) ->
            events.notice(
                "kept, because " + reason.because() + ": " + Phrases.some(its, MOST_NAMED),
                reason.hint()));
    return rows;
  }

  private void warn(Subject subject, BuiltIndexes built, List<TableIndex> dropped) {
    if (!built.locked().isEmpty()) {
      events.warning(
          "left out the indexes of " + Phrases.some(built.locked(), 5) + ", because of a lock",
          "Ask again when the transaction that holds it has ended.");
    }
    if (!subject.rules().canHide()) {
      events.warning(
          "amaze cannot drop, merge or narrow an index that a plan reads, because " + NEEDS_HIDING,
          pipeline.server().session().database().hasExtension("citus")
              ? "amaze_unused() lists the unused, duplicate and redundant indexes of all tables."
              : "Install a newer HypoPG and run ALTER EXTENSION hypopg UPDATE. Until then only unused, invalid and duplicate indexes are dropped.");
    }
    StatsAge counters = subject.rules().counters();
    if (counters.age().compareTo(options.minAge().orElse(StatsAge.LONG_ENOUGH)) < 0
        && dropped.stream().anyMatch(index -> index.isValid() && !subject.set().isCovered(index))) {
      events.warning(
          "the scan counters cover only the last "
              + Phrases.duration(counters.age())
              + ", so a monthly or quarterly job may need a dropped index",
          "Add such jobs to the workload.");
    }
  }

  private void warnOfLimits(Subject subject, RedesignSearch search, Bytes budget) {
    String hint =
        "The notices say why each stays. The option max_slowdown_pct lets statements get slower.";
    List<String> spared = names(subject, search.sparedWrites().stream());
    if (!spared.isEmpty()) {
      events.notice(
          "left out an index that may slow writes by more than max_slowdown_pct, on "
              + Phrases.some(spared, 5),
          "Raise that option if the reads matter more.");
    }
    List<String> cramped = names(subject, search.lackedRoom());
    if (!cramped.isEmpty()) {
      events.notice(
          "left out a useful index that does not fit into "
              + budget
              + ", on "
              + Phrases.some(cramped, 5),
          "Give a larger budget. Without one, the indexes may take no more than today.");
    }
    List<String> costly =
        names(subject, subject.inventory().tables().stream().filter(search::isOverWriteLimit));
    if (!costly.isEmpty()) {
      events.warning(
          "the indexes that must stay exceed "
              + WriteLimit.OPTION
              + " on "
              + Phrases.some(costly, 5),
          hint);
    }
    long excess = search.excess();
    if (excess > 0) {
      events.warning(
          "the indexes that must stay exceed the budget of " + budget + " by " + new Bytes(excess),
          hint);
    }
    if (cutShort) {
      events.notice(
          "the time limit cut the search short, so this is the best answer so far",
          "Raise time_limit for a full search.");
    }
  }

  private static List<String> names(Subject subject, Stream<Long> tables) {
    return tables.flatMap(table -> subject.known().table(table).stream()).map(Table::sql).toList();
  }

  private static String outcome(
      List<IndexAdvice> creates,
      List<TableIndex> dropped,
      ExistingIndexAdvice existing,
      Bytes today) {
    if (creates.isEmpty() && dropped.isEmpty()) {
      return "no change is worth making to the secondary indexes, which take " + today;
    }
    Bytes after =
        creates.stream()
            .flatMap(row -> row.size().stream())
            .reduce(today, Bytes::plus)
            .minus(secondaryBytes(dropped));
    return "creating %s and dropping %s would take the secondary indexes from %s to %s, and %s"
        .formatted(
            Phrases.indexes(creates.size()),
            dropped.size(),
            today,
            after,
            existing.effect(creates));
  }

  private static Bytes secondaryBytes(List<TableIndex> indexes) {
    return new Bytes(Step.bytes(indexes.stream().filter(TableIndex::isSecondary).toList()));
  }
}
