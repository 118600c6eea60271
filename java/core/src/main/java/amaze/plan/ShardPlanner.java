package amaze.plan;

import amaze.catalog.Part;
import amaze.catalog.Parts;
import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Worker;
import amaze.index.Index;
import amaze.plan.DistributedPlan.TaskPlan;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Plans one task of Citus on a node, with hypothetical indexes on its shards. Citus shows the first
 * task of a statement, whose shard may be empty. So where the statement reads every shard, the task
 * is moved to the {@link Parts#representative representative} one.
 */
final class ShardPlanner {
  private static final String NAMES = Resources.sql(ShardPlanner.class, "shard-names.sql");
  private static final Pattern SHARD = Pattern.compile("(?s).*_(\\d{1,18})");
  private static final Pattern NODE = Pattern.compile("host=(.*) port=(\\d+) dbname=(?s:.*)");

  /** A shard that a task names, among all of its table's. */
  private record Named(Part shard, Parts table) {
    Optional<Part> in(String slot) {
      return table.all().stream()
          .filter(part -> part.oid() == shard.oid() && part.slot().equals(slot))
          .findFirst();
    }
  }

  private final Database database;
  private final Sandbox sandbox;
  private final Map<Long, Optional<Parts>> tables = new HashMap<>();
  private final Map<String, List<Row>> names = new HashMap<>();

  ShardPlanner(Database database, Sandbox sandbox) {
    this.database = database;
    this.sandbox = sandbox;
  }

  /**
   * @param task as EXPLAIN shows it
   * @param count the tasks of its job
   * @param indexes by the names that they are to have in the plan
   */
  TaskPlan plan(ExecutionRole runAs, JsonNode task, int count, Map<String, Index> indexes) {
    Tokens query = Tokens.of(task.path("Query").asText());
    Map<Integer, Named> named = shardsIn(query);
    Matcher node = NODE.matcher(task.path("Node").asText());
    JsonNode shown = task.path("Remote Plan").path(0).path(0).path("Plan");
    if (!node.matches() || !shown.isObject()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "Citus got no plan from its node "
              + (node.matches() ? node.group(1) + ":" + node.group(2) : ""),
          null);
    }
    Worker worker = new Worker(node.group(1), Integer.parseInt(node.group(2)));
    Optional<Parts> largest =
        named.values().stream()
            .map(Named::table)
            .filter(table -> count > 1 && table.slots().size() == count)
            .max(Comparator.comparingLong(table -> table.sum("bytes")));
    Optional<Part> representative = largest.flatMap(Parts::representative);
    List<Token> tokens = new ArrayList<>(query.list());
    double times = count;
    if (representative.isPresent()) {
      String slot = representative.get().slot();
      named.replaceAll((place, old) -> new Named(old.in(slot).orElse(old.shard()), old.table()));
      named.forEach(
          (place, moved) ->
              tokens.set(
                  place,
                  new Token(Token.Kind.QUOTED_NAME, Quoting.name(moved.shard().name()), false)));
      worker = representative.get().worker().orElseThrow();
      double bytes = largest.get().slots().getOrDefault(slot, 0.0);
      times = bytes > 0 ? largest.get().withoutCopies().sum("bytes") / bytes : count;
    }
    Map<String, String> hypothetical = onShards(indexes, named.values());
    Map<String, String> renamed = new HashMap<>();
    if (representative.isPresent() || !hypothetical.isEmpty()) {
      String explain = "EXPLAIN (VERBOSE, FORMAT JSON) " + Tokens.of(tokens).text();
      Worker.Answer answer =
          worker.ask(sandbox, runAs, explain, List.copyOf(hypothetical.keySet()));
      Iterator<String> given = answer.indexes().iterator();
      hypothetical.values().forEach(name -> renamed.put(given.next(), name));
      shown = Json.parse(answer.value()).path(0).path("Plan");
    }
    rename(shown, "Relation Name", renamed);
    rename(shown, "Index Name", renamed);
    return new TaskPlan((ObjectNode) shown, times);
  }

  /** By the place of their names. Citus writes each with its schema. */
  private Map<Integer, Named> shardsIn(Tokens query) {
    Map<Integer, Named> named = new TreeMap<>();
    IntPredicate isQualified = i -> query.get(i).isName() && query.get(i - 1).is(".");
    for (int place : IntStream.range(0, query.size()).filter(isQualified).toArray()) {
      String name = query.get(place).name();
      nameOf(name)
          .flatMap(row -> partsOf(row.integer("root")))
          .flatMap(
              table ->
                  table.all().stream()
                      .filter(part -> part.name().equals(name))
                      .findFirst()
                      .map(part -> new Named(part, table)))
          .ifPresent(shard -> named.put(place, shard));
    }
    return named;
  }

  /** A CREATE INDEX for each shard that gets an index, with that index's name. */
  private static Map<String, String> onShards(Map<String, Index> indexes, Collection<Named> named) {
    Map<String, String> statements = new LinkedHashMap<>();
    indexes.forEach(
        (name, index) ->
            named.stream()
                .filter(each -> each.shard().place().integer("root") == index.table().oid())
                .flatMap(
                    each ->
                        each.table().leaves().stream()
                            .filter(leaf -> leaf.slot().equals(each.shard().slot())))
                .forEach(
                    leaf ->
                        statements.put(
                            "CREATE INDEX ON " + index.definitionOn(leaf.sql(), ""), name)));
    return statements;
  }

  private void rename(JsonNode node, String field, Map<String, String> hypothetical) {
    if (node instanceof ObjectNode object && object.has(field)) {
      String name = object.get(field).asText();
      object.put(
          field,
          Optional.ofNullable(hypothetical.get(name))
              .or(() -> nameOf(name).map(row -> row.text("name")))
              .orElse(name));
    }
    node.path("Plans").forEach(child -> rename(child, field, hypothetical));
  }

  /** A shard's name ends in its identifier, and may be shortened before that. */
  private Optional<Row> nameOf(String shardName) {
    Matcher shard = SHARD.matcher(shardName);
    return shard.matches()
        ? names.computeIfAbsent(shard.group(1), id -> database.query(NAMES, id)).stream()
            .filter(row -> row.text("shard_name").equals(shardName))
            .findFirst()
        : Optional.empty();
  }

  private Optional<Parts> partsOf(long table) {
    return tables.computeIfAbsent(
        table, any -> Optional.ofNullable(Parts.of(database, List.of(table)).get(table)));
  }
}
