package amaze.plan;

import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.text.Digest;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Answers a what-if question with the plan that an earlier search got for the very same question.
 * It is the same if all of these are:
 *
 * <ul>
 *   <li>the statement with its values, its role and its settings
 *   <li>its plan without hypothetical indexes, which is made anew for each search, and so shows any
 *       change of a view, a policy or a table's size
 *   <li>the statistics, columns, constraints and indexes of its tables, and the planner's settings
 *   <li>the hypothetical indexes, with their sizes
 * </ul>
 */
public final class KeptPlans {
  /** Plans without their literals, by a digest of their question. Several threads use it. */
  public interface Store {
    Optional<String> find(String question);

    void add(String question, String plan);
  }

  private record Statement(ExecutionRole role, String sql) {}

  /** What a statement's plan without hypothetical indexes shows. A table is its schema and name. */
  private record Current(String digest, PlanLiterals literals, List<JsonNode> tables) {}

  private static final String STATE = Resources.sql(KeptPlans.class, "planning-state.sql");

  private final Store store;
  private final Map<Statement, Current> current = new ConcurrentHashMap<>();
  private final Map<JsonNode, String> tableStates = new ConcurrentHashMap<>();
  private final AtomicInteger reuses = new AtomicInteger();

  /** For one search, in a superuser's sessions. */
  public KeptPlans(Store store) {
    this.store = store;
  }

  /** The planner calls that it has spared. */
  int reuses() {
    return reuses.get();
  }

  /** Takes the output of EXPLAIN (VERBOSE, FORMAT JSON). */
  void noteCurrent(ExecutionRole role, String sql, String plan) {
    JsonNode json = Json.parse(plan);
    List<JsonNode> tables = tablesIn(json).distinct().toList();
    String digest = Digest.of(Json.array(List.of(role.toString(), sql, plan)).toString());
    current.put(new Statement(role, sql), new Current(digest, new PlanLiterals(json), tables));
  }

  /** The output of EXPLAIN under this value of amaze.what_if: a kept one, or else the planner's. */
  String plan(
      Database database, ExecutionRole role, String sql, String whatIf, Supplier<String> planner) {
    Current now = current.get(new Statement(role, sql));
    Optional<List<String>> states =
        Optional.ofNullable(now)
            .flatMap(its -> AmazeException.attempt(() -> states(database, its.tables())));
    if (now == null || states.isEmpty()) {
      return planner.get();
    }
    JsonNode indexes = ((ObjectNode) Json.parse(whatIf)).without("run");
    String question = Digest.of(now.digest() + states.get() + indexes);
    Optional<String> kept = store.find(question);
    if (kept.isPresent()) {
      reuses.incrementAndGet();
      return now.literals().restore(kept.get());
    }
    String plan = planner.get();
    now.literals().erase(plan).ifPresent(erased -> store.add(question, erased));
    return plan;
  }

  private List<String> states(Database database, List<JsonNode> tables) {
    ArrayNode unknown = Json.array();
    tables.stream().filter(table -> !tableStates.containsKey(table)).forEach(unknown::add);
    if (!unknown.isEmpty()) {
      database
          .query(STATE, unknown)
          .forEach(row -> tableStates.put(row.json("name"), row.text("digest")));
    }
    return tables.stream().map(tableStates::get).toList();
  }

  private static Stream<JsonNode> tablesIn(JsonNode node) {
    Stream<JsonNode> own =
        node.has("Relation Name")
            ? Stream.of(
                Json.array().add(node.path("Schema").asText()).add(node.path("Relation Name")))
            : Stream.of();
    return Stream.concat(own, node.valueStream().flatMap(KeptPlans::tablesIn));
  }
}
