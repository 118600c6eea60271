package amaze.workload;

import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.sql.NormalisedText;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What the preloaded extension has sampled in this database. Only a superuser's session reads it.
 */
public final class Sampler {
  /**
   * One statement's reservoir. From PostgreSQL 18 on, there is one for each of its search paths.
   *
   * @param json as append_statement() in sample_output.c writes it
   */
  public record Reservoir(String role, long userId, long queryId, JsonNode json) {
    public List<String> searchPaths() {
      return Json.texts(json.path("search_paths"));
    }
  }

  private final Session session;
  private final List<Reservoir> reservoirs;

  public Sampler(Session session) {
    this.session = session;
    this.reservoirs =
        (session.hasLibrary()
                ? read("SELECT amaze.sampled_statements() AS json")
                : List.<JsonNode>of())
            .stream()
                .map(
                    each ->
                        new Reservoir(
                            each.path("role").asText(),
                            each.path("userid").asLong(),
                            each.path("queryid").asLong(),
                            each))
                .sorted(
                    Comparator.comparingLong(Reservoir::queryId)
                        .thenComparingLong(Reservoir::userId))
                .toList();
  }

  public static boolean isPreloaded(Session session) {
    return session
        .database()
        .exists("SELECT 1 FROM pg_settings WHERE name = 'amaze.max_statements'");
  }

  /** Those of the statements that pg_stat_statements would show to a role. */
  public List<Reservoir> visibleTo(String reader) {
    boolean all = !reservoirs.isEmpty() && session.hasRightsOf(reader, "pg_read_all_stats");
    return reservoirs.stream().filter(each -> all || each.role().equals(reader)).toList();
  }

  /** Its statement without values, if that is a query and no call of amaze. */
  public Optional<NormalisedText> text(Reservoir reservoir) {
    return records(reservoir).stream()
        .map(call -> call.path("text").asText())
        .filter(StatementText::mayBeWorkload)
        .findFirst()
        .map(NormalisedText::of)
        .filter(StatementText::isWorkload);
  }

  /** The calls of all reservoirs of this one's role and query identifier. */
  List<Call> calls(Reservoir reservoir) {
    return records(reservoir).stream()
        .flatMap(call -> call(call, reservoir.role()).stream())
        .toList();
  }

  private Optional<Call> call(JsonNode call, String role) {
    boolean current = !call.path("outdated").asBoolean();
    boolean complete = current && !call.path("canceled").asBoolean();
    boolean bound = !call.path("values").isEmpty();
    // pg_stat_activity shows another role's literals, but no bound value and nothing inside a
    // function.
    boolean confidential = !session.actsFor(role) && (bound || call.path("nested").asBoolean());
    return CallText.of(call)
        .map(
            sql ->
                new Call(
                    Evidence.Source.SAMPLER,
                    sql,
                    Optional.of(call.path("search_path").asText()),
                    Math.max(
                        Double.MIN_NORMAL,
                        call.path("weight").asDouble() * call.path("fading").asDouble()),
                    current ? call.path("milliseconds").asDouble() : 0,
                    call.path("rows").asDouble(),
                    Optional.of(call.path("blocks").asDouble()).filter(any -> complete),
                    bound && call.path("generic").asBoolean(),
                    confidential,
                    bound && !call.path("generic").asBoolean()
                        ? CallText.of(call.<ObjectNode>deepCopy().put("generic", true))
                        : Optional.empty()));
  }

  private List<JsonNode> records(Reservoir reservoir) {
    return read(
        "SELECT amaze.sampled_calls(?::oid, ?::bigint) AS json",
        reservoir.userId(),
        reservoir.queryId());
  }

  /** Nothing where the extension has not been updated yet, or a text has no form in UTF-8. */
  private List<JsonNode> read(String query, Object... parameters) {
    return AmazeException.attempt(() -> session.database().row(query, parameters))
        .flatMap(row -> row.optional("json"))
        .map(json -> Json.elements(Json.parse(json)))
        .orElse(List.of());
  }
}
