package amaze.drift.perturb;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.ExpressionResolver;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Asks the server, with the search path of a statement's role. */
record ServerDefinitions(DatabaseContext server, ExecutionRole actor) implements Definitions {
  private static final String VIEW = Resources.sql(ServerDefinitions.class, "view.sql");
  private static final String QUANTILES = Resources.sql(ServerDefinitions.class, "quantiles.sql");

  @Override
  public Optional<String> view(List<String> name) {
    String relation = Quoting.literal(name.stream().map(Quoting::name).collect(joining(".")));
    try {
      return Optional.of(server.sandbox().text(actor, VIEW.formatted(relation)))
          .filter(query -> !query.isEmpty());
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  /**
   * From a sample, if the caller may see the statistics of its columns. It runs no function that is
   * not immutable, or that a user has written.
   */
  @Override
  public Optional<ColumnStatistics> distribution(
      Table table, Collection<Column> columns, String expression) {
    if (!columns.stream().allMatch(column -> server.distribution(table, column).isPresent())) {
      return Optional.empty();
    }
    String role = server.session().forExpressionsOf(table.owner()).role();
    return server
        .expressions()
        .resolve(actor, table, expression)
        .filter(ExpressionResolver.Expression::isBuiltIn)
        .flatMap(resolved -> server.probe().ask(role, table, resolved.sql(), QUANTILES))
        .filter(found -> found.hasNonNull("common"))
        .map(
            found ->
                new ColumnStatistics(
                    0,
                    found.path("distinct").asDouble(),
                    0,
                    List.of(new ColumnStatistics.Frequency(found.path("common").asText(), 0)),
                    Json.texts(found.path("histogram")),
                    found.path("numeric").asBoolean()));
  }
}
