package amaze.catalog;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns' distributions, each as a role may see it: pg_stats hides what that role cannot read. */
public final class Statistics {
  private static final String DISTRIBUTION = Resources.sql(Statistics.class, "distribution.sql");
  private static final String ROOT_AND_LARGEST =
      Resources.sql(Statistics.class, "root-and-largest.sql");
  private static final String ITSELF =
      "SELECT oid, (SELECT nspname FROM pg_namespace n WHERE n.oid = relnamespace), relname FROM pg_class WHERE oid = :table::oid";
  private static final String PART =
      "SELECT c.oid, nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = %1$s AND relname = %2$s";
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[-+]?\\d+)?");

  private record Request(String role, Table table, Column column) {}

  private final Sandbox sandbox;
  private final Map<Request, Optional<ColumnStatistics>> known = new HashMap<>();

  public Statistics(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  public Optional<ColumnStatistics> distribution(String role, Table table, Column column) {
    return known.computeIfAbsent(new Request(role, table, column), this::load);
  }

  private Optional<ColumnStatistics> load(Request request) {
    String relations = request.table().storage().partitioned() ? ROOT_AND_LARGEST : ITSELF;
    Optional<Part> part = request.table().storage().layout().representative();
    String query =
        DISTRIBUTION
            .replace(":relations", part.isPresent() ? PART : relations)
            .replace(":table", Long.toString(request.table().oid()))
            .replace(":column", "%3$s")
            .formatted(
                Quoting.literal(part.map(Part::schema).orElse("")),
                Quoting.literal(part.map(Part::name).orElse("")),
                Quoting.literal(request.column().name()));
    ExecutionRole reader = ExecutionRole.of(request.role());
    JsonNode found;
    try {
      found =
          Json.parse(
              part.flatMap(Part::worker)
                  .map(worker -> worker.ask(sandbox, reader, query, List.of()).value())
                  .orElseGet(() -> sandbox.text(reader, query)));
    } catch (AmazeException failure) {
      // A SQL_ASCII database can hold bytes that are no text. Such a column gets no drawn values.
      if (failure.is(SqlState.DATA_CLASS)) {
        return Optional.empty();
      }
      throw failure;
    }
    if (found.isNull()) {
      return Optional.empty();
    }
    List<String> values = Json.texts(found.path("common"));
    List<String> histogram = Json.texts(found.path("histogram"));
    double distinct = found.path("n_distinct").asDouble();
    return Optional.of(
        new ColumnStatistics(
            found.path("null_frac").asDouble(),
            distinct < 0 ? -distinct * request.table().storage().rows() : distinct,
            found.path("correlation").asDouble(),
            IntStream.range(0, values.size())
                .mapToObj(
                    i ->
                        new ColumnStatistics.Frequency(
                            values.get(i), found.path("shares").path(i).asDouble()))
                .toList(),
            histogram,
            found.path("numeric").asBoolean()
                && Stream.concat(values.stream(), histogram.stream())
                    .allMatch(NUMBER.asMatchPredicate())));
  }
}
