package amaze.command;

import amaze.apply.Servers;
import amaze.autotune.PlannerProbes;
import amaze.catalog.Bytes;
import amaze.catalog.Catalog;
import amaze.db.Prerequisite;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.BuiltIndexes;
import amaze.index.unused.DropCandidate;
import amaze.index.unused.StatsAge;
import amaze.index.unused.UnusedIndexAnalyzer;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.pipeline.TableFilter;
import amaze.pipeline.WorkloadSource;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import amaze.workload.StatStatementsSource;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** amaze_unused: the indexes worth dropping, with the evidence. */
final class ListUnused implements Command {
  private static final String COLUMNS =
      "ddl size_bytes kind scans reason table_name index_name covered_by definition";

  private final TableFilter tables;
  private final Duration minAge;

  ListUnused(Arguments arguments) {
    Arguments options = arguments.options("tables", "skip_tables", "min_age");
    tables = new TableFilter(options);
    minAge = options.duration("min_age").orElse(StatsAge.LONG_ENOUGH);
  }

  @Override
  public Result run(Session session, EventListener events) {
    BuiltIndexes indexes = BuiltIndexes.read(session, wanted(session));
    StatsAge counters = new StatsAge(session);
    UnusedIndexAnalyzer review =
        new UnusedIndexAnalyzer(
            indexes.all(), counters, minAge, onlyProbed(session, indexes, counters, events));

    if (!indexes.locked().isEmpty()) {
      events.warning(
          "left out the indexes of " + Phrases.some(indexes.locked(), 5) + ", because of a lock",
          "Ask again when the transaction that holds it has ended.");
    }
    counters
        .whyNotCounting()
        .ifPresent(
            why ->
                events.warning(
                    why + ", so amaze cannot tell which indexes are unused",
                    session.replicas().whyIncomplete().isPresent()
                        ? "Ask again when amaze_replica_list() shows no problem."
                        : "Turn it on, and ask again when the application has run for a while."));
    review.kept().forEach((reason, kept) -> explain(reason, kept, events));
    List<DropCandidate> findings = review.findings();
    events.notice(
        outcome(findings) + " " + counters.describe(), caution(findings, counters, session));
    return Result.of(COLUMNS, findings.stream().map(finding -> row(finding, counters)).toList());
  }

  /** It plans the recorded statements, if an index calls for that and this server allows it. */
  private Predicate<BuiltIndex> onlyProbed(
      Session session, BuiltIndexes indexes, StatsAge counters, EventListener events) {
    Predicate<BuiltIndex> suspect =
        index -> PlannerProbes.couldBe(index.scans(), index.entriesRead());
    if (counters.age().compareTo(minAge) < 0
        || indexes.all().stream().filter(BuiltIndex::mayBeUnused).noneMatch(suspect)
        || !session.prerequisites().stream().allMatch(Prerequisite::allowsReading)) {
      return any -> false;
    }
    StatStatementsSource recorded = StatStatementsSource.read(session);
    if (!recorded.hidden().isEmpty() || recorded.age().compareTo(minAge) < 0) {
      return any -> false;
    }
    try {
      WorkloadSource.spareStatistics(session, events);
      Workload workload =
          new Pipeline(
                  DatabaseContext.of(session),
                  AdviceOptions.DEFAULT.start(),
                  events.withoutNotices())
              .plan(InputWorkload.of(recorded.statements()))
              .workload();
      PlannerProbes probes = new PlannerProbes(session, workload, List.of());
      return suspect.and(index -> probes.explain(index.oid(), any -> true));
    } catch (AmazeException failure) {
      events.notice(
          "could not tell the planner's own scans from real ones: "
              + failure.throwIfFatal().withoutValues(),
          null);
      return any -> false;
    }
  }

  private LongPredicate wanted(Session session) {
    return tables.namesTables()
        ? tables.resolveOids(new Catalog(session, new Sandbox(session)))
        : any -> true;
  }

  private static ObjectNode row(DropCandidate finding, StatsAge counters) {
    BuiltIndex index = finding.index();
    return Json.object()
        .put("ddl", index.drop())
        .put("size_bytes", index.size().value())
        .put("kind", finding.kind().name().toLowerCase(Locale.ROOT))
        .put("scans", index.scans())
        .put("reason", finding.reason(counters))
        .put("table_name", index.table())
        .put("index_name", index.name())
        .put("covered_by", finding.coveredBy().map(BuiltIndex::name).orElse(null))
        .put("definition", index.definition());
  }

  private static String outcome(List<DropCandidate> findings) {
    Bytes size =
        findings.stream().map(finding -> finding.index().size()).reduce(Bytes.ZERO, Bytes::plus);
    return findings.isEmpty()
        ? "no index is worth dropping."
        : Phrases.indexes(findings.size()) + " of " + size + " can be dropped.";
  }

  private static @Nullable String caution(
      List<DropCandidate> findings, StatsAge counters, Session session) {
    if (findings.stream().noneMatch(finding -> finding.kind() == DropCandidate.Finding.UNUSED)) {
      return null;
    }
    List<String> checks = new ArrayList<>();
    if (session.replicas().all().isEmpty()) {
      checks.add("\"amaze unused\" lists it on every server");
    } else if (!Servers.unregistered(session).isEmpty()) {
      checks.add(
          "it is unused on the replicas that are not registered ("
              + Phrases.some(Servers.unregistered(session), 3)
              + ")");
    }
    if (counters.age().compareTo(StatsAge.LONG_ENOUGH) < 0) {
      checks.add("no monthly or quarterly job needs it");
    }
    return checks.isEmpty()
        ? null
        : "Before you drop an unused index, check that " + String.join(", and that ", checks) + ".";
  }

  private static void explain(
      UnusedIndexAnalyzer.KeepReason reason, List<BuiltIndex> kept, EventListener events) {
    String names = Phrases.some(kept.stream().map(BuiltIndex::sql).sorted().toList(), 10);
    BiConsumer<String, String> tell =
        (why, hint) -> events.notice("left out as " + why + ": " + names, hint);
    switch (reason) {
      case BEING_BUILT ->
          tell.accept(
              "invalid, but a build is under way on the table", "Ask again when it has ended.");
      case PARTLY_ATTACHED ->
          tell.accept(
              "invalid, but usable on some partitions",
              "Build the index on the other partitions, and run ALTER INDEX ... ATTACH PARTITION.");
      case REFUSES_DUPLICATES ->
          tell.accept(
              "invalid, but still refusing duplicate values",
              "Remove the duplicates from the table, and run REINDEX INDEX CONCURRENTLY.");
      case FOREIGN_KEY ->
          tell.accept(
              "unused, but the only support of a foreign key",
              "Without it, deleting a referenced row or changing its key scans the table.");
      case REPLACED_BY_AMAZE ->
          tell.accept(
              "unused, but an index that amaze may drop may have taken its scans",
              "To keep amaze's index for good, change its comment with COMMENT ON INDEX.");
      case TOO_YOUNG ->
          tell.accept(
              "unused, but counted for less than min_age", "Ask again later, or lower min_age.");
    }
  }
}
