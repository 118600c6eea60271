package amaze.command;

import amaze.advisor.Problem;
import amaze.agent.search.SetSearch;
import amaze.apply.Application;
import amaze.apply.Approvals;
import amaze.apply.Bars;
import amaze.apply.Build;
import amaze.apply.Fate;
import amaze.apply.HazardReview;
import amaze.apply.Journal;
import amaze.apply.Owned;
import amaze.apply.Works;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.history.History;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.SqlState;
import amaze.index.Index;
import amaze.night.Ageing;
import amaze.night.Blend;
import amaze.night.Coverage;
import amaze.night.Estate;
import amaze.night.Holding;
import amaze.night.NightLog;
import amaze.night.Routine;
import amaze.night.Swap;
import amaze.night.Valuation;
import amaze.night.Verification;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.traffic.Traffic;
import amaze.whatif.WhatIf;
import amaze.workload.Server;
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
final class Night {
  /** What the caller has asked for. */
  record Orders(
      Arguments arguments,
      Advising advising,
      TableFilter tables,
      List<String> approve,
      Duration timeLimit,
      Duration retireAfter) {}

  private final Orders orders;
  private final History history;
  private Server server;
  private Optional<Long> runId = Optional.empty();
  private String summary = "";
  private boolean complete = true;

  Night(Orders orders, Server server, History history) {
    this.orders = orders;
    this.server = server;
    this.history = history;
  }

  NightLog.Outcome run(Works works, NightLog log, Bytes budget) {
    if (works.isOutsideWindow()) {
      summary = works.outsideWindow() + ", so nothing is done";
      return NightLog.Outcome.OUTSIDE_WINDOW;
    }
    LongPredicate tables = orders.tables().resolveOids(server.catalog());
    Predicate<Owned> changeable =
        index -> tables.test(index.tableOid()) && works.actsFor(index.owner());
    Approvals approvals = new Approvals(works);
    approvals.add(Approvals.parse(orders.approve(), server));
    new HazardReview(works, approvals.equip(server)).run(droppable(changeable));
    server = approvals.equip(server);
    Estate estate = new Estate(works, budget, droppable(changeable));
    Traffic traffic = works.trafficLog().traffic();
    WorkloadSource.reportHidden(Blend.hidden(works, traffic), works.session(), works.events());

    WorkloadSource.Loaded loaded = load(works, traffic, Deadline.after(orders.timeLimit()));
    Coverage coverage = new Coverage(works, traffic, loaded.workload());
    log.notePlanned(coverage.plannedShare());
    Map<Build, Long> scans = review(works, traffic, loaded, estate, changeable);
    reportForeign(works, loaded, tables);

    Routine routine = Routine.of(loaded.workload(), traffic);
    Optional<Routine> settled =
        log.routine()
            .filter(
                last ->
                    !routine
                        .under(works, terms(), budget)
                        .differsFrom(last, orders.advising().minSaving()));
    if (settled.isPresent()) {
      log.keep(settled);
    } else {
      log.keep(Optional.empty());
      improve(
          works,
          approvals,
          traffic,
          scans,
          estate,
          table -> tables.test(table.oid()) && works.actsFor(table.owner()));
      // A new index changes the plans, and the next search can find what this one could not.
      boolean conclusive =
          !orders.advising().wasHurried()
              && !works.journal().hasSetbacks()
              && Stream.of(Journal.BUILT, Journal.SKIPPED, Fate.TOO_LARGE)
                  .allMatch(action -> works.journal().count(action) == 0);
      log.keep(Optional.of(routine.under(works, terms(), budget)).filter(any -> conclusive));
    }
    absorbGrowth(works, traffic, scans, estate);
    complete = !estate.isOver() && !works.journal().hasSetbacks();
    summary = summarise(works, settled.isPresent(), estate, budget, coverage);
    if (coverage.isBlind()) {
      coverage.warn(works.events());
    }
    NightLog.Outcome finished = coverage.isBlind() ? NightLog.Outcome.BLIND : NightLog.Outcome.DONE;
    return complete ? finished : NightLog.Outcome.INCOMPLETE;
  }

  private static String summarise(
      Works works, boolean settled, Estate estate, Bytes budget, Coverage coverage) {
    return Changes.summary(works)
        + (settled ? ". The workload is as it was at the last search" : "")
        + (works.care().dryRun() ? ". amaze would own " : ". amaze owns ")
        + Phrases.indexes(works.ledger().present().size())
        + " of "
        + estate.owned()
        + (estate.isOver() ? ", over" : ", within")
        + " the budget of "
        + budget
        + ". It planned "
        + Phrases.percent(coverage.plannedShare())
        + " of workload time"
        + heldCount(works);
  }

  private static String heldCount(Works works) {
    long held =
        works.session().database().row("SELECT count(*) AS held FROM amaze.held").integer("held");
    return held == 0 || works.care().dryRun()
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
      Works works,
      Traffic traffic,
      WorkloadSource.Loaded loaded,
      Estate estate,
      Predicate<Owned> changeable) {
    int before = works.ledger().present().size();
    Ageing ageing = new Ageing(works, traffic);
    Map<Build, Long> scans = ageing.noteUse(loaded.workload());
    ageing.liftBars(loaded.workload());
    new Verification(works, traffic, loaded.whatIf()).run(changeable);
    ageing.retire(droppable(changeable), orders.retireAfter());
    estate.shrink(new Valuation(server, loaded.whatIf(), traffic, scans));

    if (works.care().dryRun() && works.ledger().present().size() < before) {
      works
          .events()
          .notice(
              "a dry run plans with the indexes that it would have dropped, so a real night may build others",
              null);
    }
    return scans;
  }

  /** A job that can never do anything must not look healthy. */
  private static void reportForeign(
      Works works, WorkloadSource.Loaded loaded, LongPredicate wanted) {
    List<Table> tables =
        loaded.workload().tables().stream().filter(table -> wanted.test(table.oid())).toList();
    List<String> foreign =
        tables.stream().filter(table -> !works.actsFor(table.owner())).map(Table::sql).toList();
    if (foreign.isEmpty()) {
      return;
    }
    String message =
        "left alone, because a night changes only its caller's tables: " + Phrases.some(foreign, 5);
    String hint = "Call or schedule it as their owner, or as a member of that role.";
    if (foreign.size() == tables.size()) {
      works.events().warning(message, hint);
    } else {
      works.events().notice(message, hint);
    }
  }

  /** New indexes are built before old ones go, so that a build that fails has cost nothing. */
  private void improve(
      Works works,
      Approvals approvals,
      Traffic traffic,
      Map<Build, Long> scans,
      Estate estate,
      Predicate<Table> wanted) {
    // The drops have changed the plans, and waiting for them must not count against the time limit.
    Deadline deadline = Deadline.after(orders.timeLimit());
    Run run = new Run("tune", orders.arguments());
    server = server.afresh();
    // The night's first pass over the workload has given its notices.
    WorkloadSource.Loaded loaded =
        WorkloadSource.load(
            server,
            Blend.calledSince(works.began().minus(orders.retireAfter()), works, traffic),
            deadline,
            works.events().withoutNotices());
    List<Holding> holdings =
        estate.holdings(new Valuation(server, loaded.whatIf(), traffic, scans));
    Bytes free = estate.free();
    HeldCandidates held =
        new HeldCandidates(
            orders
                .advising()
                .pose(
                    loaded,
                    wanted,
                    Bars.of(works.ledger()),
                    atLeastZero(free.plus(Swap.size(holdings))),
                    deadline,
                    works.events()));
    Problem problem = held.safeProblem();
    Swap swap = swap(problem, holdings, free);
    Bytes room = atLeastZero(swap.room());
    Advising.Decision decision =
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
        works.events());
    runId = run.id();
    long id =
        runId.orElseThrow(
            () ->
                new AmazeException(
                    SqlState.MISSING_PREREQUISITE,
                    "the advice could not be stored, so nothing is built",
                    "The warning above has the reason."));
    Bytes leaving = Swap.size(swap.leaving());
    history.storeHeld(id, run.held(), !works.care().dryRun());
    new Application(works, server, approvals, history, id)
        .run(Optional.empty(), () -> atLeastZero(estate.free().plus(leaving)));
    estate.evict(
        swap.leaving(), "it makes room for the indexes of run " + id + ", which save more");
  }

  /** Nothing has to go while the free part of the budget holds every candidate. */
  private static Swap swap(Problem problem, List<Holding> holdings, Bytes free) {
    List<Index> candidates = problem.candidates().stream().map(Candidate::index).toList();
    if (holdings.isEmpty() || !problem.reserved(candidates).exceeds(free)) {
      return Swap.none(free);
    }
    SetSearch search = new SetSearch(problem, List.of(), Set.of());
    search.best();
    return Swap.best(search.offers(), holdings, free);
  }

  /** A night may take hours, and the writes go on meanwhile. */
  private void absorbGrowth(Works works, Traffic traffic, Map<Build, Long> scans, Estate estate) {
    boolean wasWithin = !estate.isOver();
    works.ledger().measure();
    if (wasWithin && estate.isOver()) {
      server = server.afresh();
      WhatIf whatIf = load(works, traffic, Deadline.after(orders.timeLimit())).whatIf();
      estate.shrink(new Valuation(server, whatIf, traffic, scans));
    }
  }

  private WorkloadSource.Loaded load(Works works, Traffic traffic, Deadline deadline) {
    return WorkloadSource.load(server, Blend.statements(works, traffic), deadline, works.events());
  }

  /** The arguments that the advice depends on. */
  private JsonNode terms() {
    JsonNode options = orders.arguments().json().path("options");
    ArrayNode terms = Json.array();
    Advising.OPTIONS.forEach(name -> terms.add(options.get(name)));
    return terms;
  }

  private static Predicate<Owned> droppable(Predicate<Owned> changeable) {
    return changeable.and(index -> !index.isUnique());
  }

  private static Bytes atLeastZero(Bytes bytes) {
    return Collections.max(List.of(bytes, Bytes.ZERO));
  }
}
