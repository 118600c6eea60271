package amaze.review;

import amaze.apply.IndexBlocklist;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.StandInValues;
import amaze.index.Index;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.CandidateScope;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.WorkloadSource;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import amaze.workload.Evidence;
import amaze.workload.PlannedStatement;
import amaze.workload.SkippedStatement;
import amaze.workload.Statement;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One review. It plans production's statements, runs the migration, and plans them again beside
 * those that the change adds.
 */
public final class Reviewer {
  /** Every index that helps a statement is wanted, however small its share of the whole. */
  private static final AdviceOptions SEARCH =
      AdviceOptions.parse(
          Arguments.NONE,
          new Arguments(Json.object().put("min_saving_pct", 0)),
          ModelOptions.NO_MODEL);

  private final ScratchDatabase scratch;
  private final double largeRows;
  private final Deadline deadline;
  private final EventListener events;
  private final Schema before;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Slowdown> slowdowns = new ArrayList<>();

  /** All that has a plan after the migration, and the texts of what has none. */
  private final List<PlannedCall> planned = new ArrayList<>();

  private final List<String> unplanned = new ArrayList<>();
  private Pipeline pipeline;
  private Schema after;

  public Reviewer(
      ScratchDatabase scratch, double largeRows, Deadline deadline, EventListener events) {
    this.scratch = scratch;
    this.largeRows = largeRows;
    this.deadline = deadline;
    this.events = events;
    pipeline = open();
    before = Schema.read(scratch.catalog());
    after = before;
  }

  /** The arguments are migration, and queries and statements as for any workload. */
  public List<Finding> review(Arguments arguments) {
    Migration migration = Migration.of(arguments.json().path("migration"));
    List<Statement> recorded = WorkloadSource.ofSnapshot(server().session()).statements();
    List<Statement> tested = NewStatements.given(arguments, server().session().caller().role());
    boolean migrates = !migration.steps().isEmpty();
    if (!migrates && tested.isEmpty()) {
      events.warning(
          "the input holds no statement, so nothing is reviewed",
          "Check the command that has written it.");
    }
    if (recorded.isEmpty()) {
      events.warning(
          "the snapshot has no statements, so nothing shows what becomes slower",
          "Take it where pg_stat_statements has recorded the application.");
    }
    List<PlannedCall> today =
        plan(
            recorded.stream()
                .filter(each -> migrates || StatementForm.hasJsonKey(each.text()))
                .toList(),
            "of the snapshot");

    List<PlannedCall> broken = migrates ? migrate(migration, today) : List.of();
    Map<Statement, String> added =
        NewStatements.among(
            tested,
            known(recorded, today, migration),
            scratch.catalog(),
            StandInValues.of(server().session()).isPresent());
    List<PlannedCall> scanning = scanning(added);
    List<PlannedCall> checks = unindexedChecks(today);
    cure(scanning, checks);

    NewIndexes indexes = new NewIndexes(server(), before, after, largeRows, events);
    compareUnderOldNames(broken);
    findings.addAll(
        indexes.findings(new NewIndexes.Statements(planned, unplanned, !tested.isEmpty())));
    events.notice(
        "reviewed %s of the migration, %s of production, and %s of the tests that production lacks"
            .formatted(
                Phrases.statements(migration.steps().size()),
                migrates ? recorded.size() : 0,
                added.size()),
        null);
    Map<String, Finding> byKey = new LinkedHashMap<>();
    findings.stream()
        .sorted(Comparator.comparing(Finding::kind))
        .forEach(each -> byKey.putIfAbsent(each.key(), each));
    return List.copyOf(byKey.values());
  }

  /** Runs it, compares the plans, and gives the calls that no longer have one. */
  private List<PlannedCall> migrate(Migration migration, List<PlannedCall> today) {
    BlockingBuilds builds = new BlockingBuilds(scratch.catalog(), before, largeRows);
    migration.run(scratch, builds::after, events);
    findings.addAll(builds.findings());
    pipeline = open();
    after = Schema.read(scratch.catalog());
    server()
        .catalog()
        .readAhead(
            today.stream()
                .flatMap(call -> call.tables().stream())
                .map(Table::name)
                .collect(Collectors.toSet()),
            deadline);
    after
        .partitionedSince(before, largeRows)
        .forEach(
            table ->
                events.warning(
                    "the new partitions of "
                        + table
                        + " are empty, so the statements on it are not reviewed",
                    "Take another snapshot when they have their rows."));
    return today.stream().filter(call -> !compare(call)).toList();
  }

  private Pipeline open() {
    DatabaseContext server = DatabaseContext.of(scratch.session());
    return Pipeline.of(
        server,
        SEARCH,
        new CandidateScope(any -> true, IndexBlocklist.NONE),
        deadline,
        events.withoutNotices());
  }

  private DatabaseContext server() {
    return pipeline.server();
  }

  /** It warns of those that have no plan. */
  private List<PlannedCall> plan(List<Statement> statements, String whose) {
    Workload workload = WorkloadPlanner.plan(server(), statements, deadline, pipeline.events());
    if (deadline.passed()) {
      throw Cures.outOfTime();
    }
    List<SkippedStatement> missed =
        workload.missed().stream()
            .filter(each -> !each.reason().equals(WorkloadPlanner.CALLS_FUNCTION))
            .filter(each -> !StatementForm.readsCatalog(each.statement().text()))
            .toList();
    missed.forEach(each -> unplanned.add(each.statement().text()));
    if (!missed.isEmpty() && !whose.isEmpty()) {
      events.warning(
          "could not plan %s %s, such as %s: %s"
              .formatted(
                  Phrases.statements(missed.size()),
                  whose,
                  Phrases.quoted(missed.get(0).statement().text()),
                  missed.get(0).reason()),
          "These are not reviewed. A table or column that production lacks must come from --migration.");
    }
    return workload.planned().stream()
        .flatMap(each -> PlannedCall.of(server(), each).stream())
        .toList();
  }

  /** Says whether the statement still has a plan. */
  private boolean compare(PlannedCall old) {
    Optional<PlannedCall> now =
        PlannedCall.of(server(), old.statement())
            .or(() -> Slowdown.replanned(old.statement(), server(), pipeline.events()));
    now.ifPresent(planned::add);
    now.flatMap(
            call ->
                Slowdown.of(
                    old,
                    call,
                    server(),
                    oid -> after.columnsChangedSince(before, oid),
                    pipeline.events()))
        .ifPresent(slowdowns::add);
    return now.isPresent();
  }

  /**
   * The statements that are not new. A test suite's set-up runs the migration's too. One that
   * production answers from an index may have another key of JSON in a test.
   */
  private Set<String> known(
      List<Statement> recorded, List<PlannedCall> today, Migration migration) {
    Set<String> known = new HashSet<>();
    Stream.concat(
            recorded.stream().map(Statement::text),
            migration.steps().stream().map(MigrationStep::sql))
        .forEach(text -> known.add(StatementForm.identity(text)));
    today.stream()
        .filter(
            call ->
                StatementForm.hasJsonKey(call.text())
                    && call.scanned(server(), largeRows).isEmpty())
        .forEach(call -> known.remove(StatementForm.identity(call.text())));
    return known;
  }

  /** A partial index serves only its own values, so the test's are tried too. */
  private List<PlannedCall> scanning(Map<Statement, String> added) {
    Map<String, String> examples = new LinkedHashMap<>();
    added.forEach((statement, example) -> examples.put(statement.text(), example));
    List<PlannedCall> scanning = new ArrayList<>();
    for (PlannedCall call : plan(List.copyOf(added.keySet()), "of the tests")) {
      PlannedStatement statement = call.statement();
      Optional<PlannedCall> asTested =
          Optional.ofNullable(examples.get(call.text()))
              .flatMap(sql -> PlannedCall.of(server(), statement, statement.actor(), sql));
      planned.add(call);
      asTested.ifPresent(planned::add);
      if (call.scanned(server(), largeRows).stream()
          .anyMatch(table -> asTested.filter(its -> usesPartialIndex(its, table)).isEmpty())) {
        scanning.add(call);
      }
    }
    return scanning;
  }

  private boolean usesPartialIndex(PlannedCall call, Table table) {
    Set<String> used = call.indexes(table.oid());
    return server().existingIndexes().of(table).entrySet().stream()
        .anyMatch(
            index -> index.getValue().predicate().isPresent() && used.contains(index.getKey()));
  }

  /** The checks that production's writes will run for a foreign key that now lacks an index. */
  private List<PlannedCall> unindexedChecks(List<PlannedCall> today) {
    List<String> keys = after.keysUnindexedSince(before);
    // Their recorded blocks would rule the scans out.
    List<Statement> writers =
        today.stream()
            .map(PlannedCall::statement)
            .filter(each -> !keys.isEmpty() && !each.writes().isEmpty())
            .map(Cures::given)
            .toList();
    return plan(writers, "").stream()
        .filter(
            call ->
                keys.stream()
                    .anyMatch(key -> call.text().startsWith("/* foreign key " + key + ",")))
        .filter(call -> !call.scanned(server(), largeRows).isEmpty())
        .toList();
  }

  private void cure(List<PlannedCall> scanning, List<PlannedCall> checks) {
    slowdowns.sort(Comparator.comparingDouble(Slowdown::factor).reversed());
    Cures cures =
        new Cures(
            pipeline,
            Stream.of(slowdowns.stream().map(Slowdown::after), checks.stream(), scanning.stream())
                .flatMap(calls -> calls.map(PlannedCall::statement))
                .toList());
    slowdowns.forEach(each -> findings.add(each.finding(cures.of(each.after().statement()))));
    for (PlannedCall call : checks) {
      cures
          .of(call.statement())
          .ifPresent(
              cure ->
                  findings.add(
                      scan(
                          Finding.Kind.SLOWER_STATEMENT,
                          "This check, which production's writes cause,",
                          call,
                          cure)));
    }
    for (PlannedCall call : scanning) {
      cures
          .of(call.statement())
          .filter(Cures.Cure::isNeeded)
          .filter(
              cure -> cure.tables().stream().anyMatch(call.scanned(server(), largeRows)::contains))
          .ifPresent(
              cure ->
                  findings.add(scan(Finding.Kind.MISSING_INDEX, subject(call, cure), call, cure)));
    }
  }

  /** A drawn value is a rare one, and the code may ask only for the usual one. */
  private String subject(PlannedCall call, Cures.Cure cure) {
    Index index = cure.used().get(0);
    boolean isDrawn = call.statement().evidence().source() == Evidence.Source.STATISTICS;
    return index.columns().stream()
        .findFirst()
        .filter(column -> isDrawn && hasUsualValue(index.table(), column))
        .map(
            column ->
                "Most rows have the same %s, and if the code asks only for that value, accept this finding. Otherwise this new statement"
                    .formatted(column))
        .orElse("This new statement");
  }

  private boolean hasUsualValue(Table table, Column column) {
    return server().distribution(table, column).stream()
        .flatMap(its -> its.common().stream())
        .anyMatch(value -> value.share() > 0.5);
  }

  private Finding scan(Finding.Kind kind, String what, PlannedCall call, Cures.Cure cure) {
    Table table =
        call.scanned(server(), largeRows).stream()
            .max(Comparator.comparing(cure.tables()::contains))
            .orElseThrow();
    return new Finding(
        kind,
        StatementForm.key(call.text()),
        table.sql(),
        null,
        call.text(),
        null,
        "%s will scan %s (%s rows). An index lowers the planner's cost from %s to %s."
            .formatted(
                what,
                table.sql(),
                Phrases.rounded(table.storage().rows()),
                Phrases.rounded(call.plan().cost()),
                Phrases.rounded(cure.cost())),
        cure.fix(),
        cure.indexes());
  }

  /**
   * The code that comes with a renamed or dropped column runs much the same statements. So the old
   * names are put back, which comes last, and those statements are compared after all.
   */
  private void compareUnderOldNames(List<PlannedCall> broken) {
    if (broken.isEmpty()) {
      return;
    }
    events.warning(
        "after the migration, %s of production will fail, such as %s"
            .formatted(
                Phrases.statements(broken.stream().map(PlannedCall::text).distinct().count()),
                Phrases.quoted(broken.get(0).text())),
        "Deploy code that no longer runs them before the migration.");
    for (String statement : after.namesOf(before)) {
      AmazeException.attempt(
          () -> {
            scratch.run(statement);
            return statement;
          });
    }
    pipeline = open();
    slowdowns.clear();
    for (PlannedCall call : broken) {
      boolean needsDropped =
          call.tables().stream()
              .anyMatch(
                  table ->
                      !Collections.disjoint(
                          before.columnsDroppedIn(after, table.oid()), call.searchedNames()));
      if (needsDropped || !compare(call)) {
        unplanned.add(call.text());
      }
    }
    slowdowns.forEach(each -> findings.add(each.finding(Optional.empty())));
  }
}
