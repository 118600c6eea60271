package amaze.baseline;

import amaze.advisor.TuningProblem;
import amaze.candidate.BuildCheck;
import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.ExplainClient;
import amaze.plan.TableAccess;
import amaze.spi.AmazeException;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The heuristics' questions, put to PostgreSQL and HypoPG. */
final class ServerOptimizer implements WhatIfOptimizer {

  private final TuningProblem problem;
  private final DatabaseContext server;
  private final SizeSource sizes;
  private final Map<Index, Integer> widths = new HashMap<>();

  ServerOptimizer(TuningProblem problem, SizeSource sizes) {
    this.problem = problem;
    this.server = problem.server();
    this.sizes = sizes;
  }

  /** The workload, with only the columns of these tables. */
  List<Query> queries(Predicate<Table> wanted) {
    List<Query> queries = new ArrayList<>();
    for (PlannedStatement statement : problem.workload().planned()) {
      Map<Table, List<Column>> columns = new LinkedHashMap<>();
      statement.accesses().stream()
          .map(TableAccess::table)
          .filter(wanted)
          .forEach(table -> columns.computeIfAbsent(table, any -> named(statement, table)));
      queries.add(
          new Query(
              queries.size(), statement.statement().calls(), statement.today().cost(), columns));
    }
    return queries;
  }

  @Override
  public Optional<Answer> plan(Query query, List<Index> offered) {
    PlannedStatement statement = problem.workload().planned().get(query.number());
    problem.events().progress("trying indexes", server.planner().calls(), 0);
    try {
      ExplainClient.HypotheticalPlan trial =
          server.planner().tryWith(statement.actor(), statement.sql(), offered);
      return Optional.of(new Answer(trial.plan().cost(), trial.used()));
    } catch (AmazeException failure) {
      statement.giveUp(failure, problem.events());
      return Optional.empty();
    }
  }

  @Override
  public List<Bytes> sizes(List<Index> indexes) {
    Map<Index, Bytes> found = new HashMap<>();
    if (sizes == SizeSource.HYPOPG) {
      indexes.forEach(index -> hypotheticalSize(index).ifPresent(size -> found.put(index, size)));
    }
    List<Index> rest = indexes.stream().filter(index -> !found.containsKey(index)).toList();
    problem.sizes().prepare(rest, problem.events());
    rest.forEach(index -> found.put(index, problem.reserved(index)));
    return indexes.stream().map(index -> found.getOrDefault(index, Bytes.ZERO)).toList();
  }

  @Override
  public boolean exists(Index index) {
    return server.existingIndexes().cover(index);
  }

  @Override
  public boolean canBuild(Index index) {
    int entry = index.columns().stream().mapToInt(column -> width(index.table(), column)).sum();
    return entry <= server.session().blockSize() * BuildCheck.PAGE_SHARE;
  }

  private static List<Column> named(PlannedStatement statement, Table table) {
    List<TableAccess> accesses =
        statement.accesses().stream().filter(access -> access.table().equals(table)).toList();
    return table.columns().stream()
        .filter(Column::sortable)
        .filter(
            column ->
                accesses.stream()
                    .anyMatch(access -> access.uses(column) || access.read().contains(column)))
        .toList();
  }

  /** None for a partitioned table, which HypoPG takes for empty, or for one that is locked. */
  private Optional<Bytes> hypotheticalSize(Index index) {
    if (index.table().storage().partitioned()) {
      return Optional.empty();
    }
    try {
      return Optional.of(server.planner().size(index));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  /** A value that is too wide is always stored apart, so only a table with those needs a look. */
  private int width(Table table, Column column) {
    return table.storage().toasted() && column.unbounded() && !problem.deadline().passed()
        ? widths.computeIfAbsent(Index.on(table, column), any -> widest(table, column))
        : column.width();
  }

  private int widest(Table table, Column column) {
    try {
      return BuildCheck.widest(server, server.session().caller().role(), table, column.sql());

    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return column.width();
    }
  }
}
