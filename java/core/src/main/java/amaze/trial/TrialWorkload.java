package amaze.trial;

import amaze.catalog.Table;
import amaze.catalog.TableReach;
import amaze.db.ExecutionRole;
import amaze.db.Prerequisite;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.TrainingDataStore;
import amaze.history.statements.StatementHistory;
import amaze.indicator.RatioDistribution;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.workload.Call;
import amaze.workload.DatabaseContext;
import amaze.workload.HiddenStatements;
import amaze.workload.JsonStatementSource;
import amaze.workload.PlannedStatement;
import amaze.workload.ReplayedCall;
import amaze.workload.SkippedStatement;
import amaze.workload.StatStatementsSource;
import amaze.workload.Statement;
import amaze.workload.Tenants;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the statements that some indexes could affect: all those on their tables that
 * pg_stat_statements has, and those of the runs that advised them.
 */
public final class TrialWorkload {
  private static final String NO_REAL_CALL = "no call with its values is known";
  private static final String FINGERPRINT =
      "SELECT current_setting('amaze.explained_fingerprint')::bigint AS fingerprint";

  /**
   * An index on trial.
   *
   * @param table how a statement can reach its table
   */
  public record Subject(long id, long runId, String ddl, TableReach table) {
    boolean isNamedIn(Statement statement) {
      return table.isNamedIn(Tokens.of(statement.text()).names());
    }
  }

  /** A row of amaze.run_statements, with the indexes on trial that its predicted plan reads. */
  private record Prediction(long runId, double share, Set<Long> indexes, Optional<Double> risk) {}

  private final DatabaseContext server;
  private final Session session;
  private final DrawnCalls drawn;
  private final List<Subject> subjects;
  private final Map<List<Object>, List<Prediction>> predictions = new HashMap<>();
  private final Set<List<Object>> mayRun = new HashSet<>();

  public TrialWorkload(DatabaseContext server, List<Subject> subjects) {
    this.server = server;
    this.session = server.session();
    this.subjects = subjects;
    this.drawn = new DrawnCalls(server);
  }

  /**
   * In the order of {@link RatioDistribution#timeToFind}, in case the time limit ends the trial.
   */
  public List<TrialStatement> read(Deadline deadline, EventListener events) {
    List<Statement> all = new ArrayList<>();
    if (canRead(session)) {
      all.addAll(StatStatementsSource.read(session).statements());
    }
    all.forEach(statement -> mayRun.add(identity(statement)));
    subjects.stream().map(Subject::runId).distinct().forEach(run -> all.addAll(ofRun(run)));
    Workload workload = WorkloadPlanner.plan(server, all, deadline, events.withoutNotices());
    Map<Object, List<List<PlannedStatement>>> byQueryId = new LinkedHashMap<>();
    for (List<PlannedStatement> classes : workload.statements()) {
      if (!Collections.disjoint(tables(classes), tablesOf(any -> true))
          || !expected(List.of(classes.get(0).statement())).isEmpty()) {
        Optional<Long> id = queryId(classes.get(0));
        byQueryId
            .computeIfAbsent(id.isPresent() ? id : classes, any -> new ArrayList<>())
            .add(classes);
      }
    }
    List<TrialStatement> statements = new ArrayList<>();
    IdentityHashMap<TrialStatement, Optional<Double>> risks = new IdentityHashMap<>();
    for (List<List<PlannedStatement>> group : byQueryId.values()) {
      TrialStatement statement = planned(group);
      statements.add(statement);
      risks.put(
          statement,
          predictions(
                  group.stream().flatMap(List::stream).map(PlannedStatement::statement).toList())
              .flatMap(each -> each.risk().stream())
              .max(Double::compare));
    }
    workload.missed().forEach(skipped -> unplanned(skipped).ifPresent(statements::add));
    statements.sort(
        Comparator.comparingDouble(
            each ->
                RatioDistribution.timeToFind(
                    each.milliseconds(), risks.getOrDefault(each, Optional.empty()))));
    return statements;
  }

  /**
   * The build_id of each index that may affect a statement which the caller may not see, and which
   * the trial therefore leaves out. Nothing else of such a statement leaves this method.
   */
  public static Set<Long> withUnseenStatements(Session session, List<Subject> subjects) {
    if (session.hasRightsOf(session.caller().role(), "pg_read_all_stats") || !canRead(session)) {
      return Set.of();
    }
    List<Statement> unseen = StatStatementsSource.hiddenFromCaller(session);
    return subjects.stream()
        .filter(each -> unseen.stream().anyMatch(each::isNamedIn))
        .map(Subject::id)
        .collect(Collectors.toSet());
  }

  private static boolean canRead(Session session) {
    return session.prerequisites().stream().allMatch(Prerequisite::allowsReading);
  }

  /** Notes a run's predictions, and gives those of its statements that are not known yet. */
  private List<Statement> ofRun(long runId) {
    Map<String, Long> ids = new HashMap<>();
    for (ObjectNode index : read(History.Part.INDEXES, runId)) {
      subjects.stream()
          .filter(each -> each.runId() == runId && each.ddl().equals(index.path("ddl").asText()))
          .forEach(each -> ids.put(index.path("index_name").asText(), each.id()));
    }
    List<Statement> statements = new ArrayList<>();
    for (ObjectNode row : read(History.Part.STATEMENTS, runId)) {
      Statement statement = JsonStatementSource.statement(row, row.path("role_name").asText());
      List<Object> identity = identity(statement);
      boolean isNew = !mayRun.contains(identity) && !predictions.containsKey(identity);
      Set<Long> indexes =
          Json.texts(row.path("indexes_used")).stream()
              .filter(ids::containsKey)
              .map(ids::get)
              .collect(Collectors.toSet());
      predictions
          .computeIfAbsent(identity, any -> new ArrayList<>())
          .add(
              new Prediction(
                  runId,
                  row.path("time_pct").asDouble() / 100,
                  indexes,
                  TrainingDataStore.risk(row)));
      if (isNew
          && !Tenants.isOfGroup(row.path("query").asText())
          && !row.hasNonNull("skipped_because")
          && session.exists(statement.role())) {
        statements.add(statement);
        // The server has not seen that role run it.
        if (session.actsFor(statement.role())) {
          mayRun.add(identity);
        }
      }
    }
    return statements;
  }

  /** A run may have been deleted, or be another role's. */
  private List<ObjectNode> read(History.Part part, long runId) {
    return History.ifUsable(session, history -> history.read(part, Optional.of(runId)))
        .orElse(List.of());
  }

  private TrialStatement planned(List<List<PlannedStatement>> group) {
    List<List<PlannedStatement>> real =
        group.stream()
            .map(classes -> classes.stream().filter(this::isReal).toList())
            .filter(classes -> !classes.isEmpty())
            .toList();
    List<List<PlannedStatement>> chosen = real.isEmpty() ? group : real;
    double chosenCalls = chosen.stream().mapToDouble(TrialWorkload::calls).sum();
    List<ReplayedCall> replayed = new ArrayList<>();
    for (List<PlannedStatement> classes : chosen) {
      AmazeException.attempt(() -> ReplayedCall.of(server, classes, calls(classes) / chosenCalls))
          .ifPresent(replayed::addAll);
    }
    List<PlannedStatement> all = group.stream().flatMap(List::stream).toList();
    List<Statement> statements = all.stream().map(PlannedStatement::statement).toList();
    Set<Long> expected = expected(statements);
    Set<Long> tables = tables(all);
    tables.addAll(tablesOf(each -> expected.contains(each.id())));
    return new TrialStatement(
        statements.get(0).text(),
        queryId(all.get(0)),
        real.stream().findFirst().flatMap(classes -> fingerprint(classes.get(0))),
        keys(statements),
        all.stream().anyMatch(each -> !each.writes().isEmpty()),
        calls(all),
        all.stream().mapToDouble(PlannedStatement::milliseconds).sum() / calls(all),
        replayed,
        real.size() == 1
            ? AmazeException.attempt(() -> drawn.of(real.get(0).get(0))).orElse(List.of())
            : List.of(),
        statements.stream()
            .flatMap(each -> each.examples().stream())
            .filter(call -> call.rows() > 0)
            .map(Call::sql)
            .collect(Collectors.toSet()),
        Optional.of(NO_REAL_CALL).filter(any -> real.isEmpty()),
        tables,
        expected,
        shares(statements));
  }

  /** Without a plan, only its text and the run tell whether an index could affect it. */
  private Optional<TrialStatement> unplanned(SkippedStatement skipped) {
    List<Statement> one = List.of(skipped.statement());
    Set<Long> expected = expected(one);
    Set<Long> tables =
        tablesOf(each -> expected.contains(each.id()) || each.isNamedIn(skipped.statement()));
    if (tables.isEmpty()) {
      return Optional.empty();
    }
    if (skipped.reason().contains(Sandbox.LOCKED)) {
      throw new AmazeException(SqlState.LOCK_NOT_AVAILABLE, "a table is locked", null);
    }
    return Optional.of(
        new TrialStatement(
            skipped.statement().text(),
            skipped.statement().queryId(),
            Optional.empty(),
            keys(one),
            false,
            (double) skipped.statement().calls(),
            0,
            List.of(),
            List.of(),
            Set.of(),
            Optional.of("it could not be planned"),
            tables,
            expected,
            shares(one)));
  }

  private boolean isReal(PlannedStatement planned) {
    return ReplayedCall.isReal(planned) && mayRun.contains(identity(planned.statement()));
  }

  /** A given query has the identifier that the application would get for the same text. */
  private Optional<Long> queryId(PlannedStatement planned) {
    if (planned.statement().isForeignKeyCheck()) {
      return Optional.empty();
    }
    if (planned.statement().queryId().isPresent() || !isReal(planned)) {
      return planned.statement().queryId();
    }
    return AmazeException.attempt(
            () -> server.planner().queryId(planned.actor(), planned.statement().text(), List.of()))
        .filter(OptionalLong::isPresent)
        .map(OptionalLong::getAsLong);
  }

  /** Of a write itself, and not of the search for its rows. */
  private Optional<Long> fingerprint(PlannedStatement planned) {
    ExecutionRole actor = planned.actor().with(HiddenStatements.SETTING, "0");
    String sql =
        planned.statement().examples().stream()
            .map(Call::sql)
            .filter(call -> Tokens.of(call).parameters().isEmpty())
            .findFirst()
            .orElse(planned.sql());
    return AmazeException.attempt(() -> server.sandbox().text(actor, "EXPLAIN " + sql))
        .map(any -> server.sandbox().session().database().row(FINGERPRINT).integer("fingerprint"))
        .filter(hash -> hash != 0);
  }

  private Set<Long> tablesOf(Predicate<Subject> wanted) {
    return subjects.stream()
        .filter(wanted)
        .flatMap(each -> each.table().tables().stream())
        .collect(Collectors.toSet());
  }

  private Stream<Prediction> predictions(List<Statement> statements) {
    return statements.stream()
        .map(TrialWorkload::identity)
        .distinct()
        .flatMap(identity -> predictions.getOrDefault(identity, List.of()).stream());
  }

  private Set<Long> expected(List<Statement> statements) {
    return predictions(statements)
        .flatMap(each -> each.indexes().stream())
        .collect(Collectors.toSet());
  }

  private Map<Long, Double> shares(List<Statement> statements) {
    return predictions(statements)
        .collect(Collectors.toMap(Prediction::runId, Prediction::share, Double::sum));
  }

  private static Set<String> keys(List<Statement> statements) {
    return statements.stream()
        .flatMap(each -> StatementHistory.key(each).stream())
        .collect(Collectors.toSet());
  }

  private static Set<Long> tables(List<PlannedStatement> classes) {
    return classes.stream()
        .flatMap(PlannedStatement::tables)
        .map(Table::oid)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static double calls(List<PlannedStatement> classes) {
    return classes.stream().mapToDouble(each -> each.statement().calls()).sum();
  }

  private static List<Object> identity(Statement statement) {
    return List.of(statement.role(), StatementHistory.key(statement).orElse(statement.text()));
  }
}
