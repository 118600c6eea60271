package amaze.whatif;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.Part;
import amaze.catalog.SelectivitySampler;
import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ExplainClient;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.whatif.size.IndexReaders;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * The extension's own hook, which shows the planner any kind of index with its true size and with
 * statistics for its expressions. what_if.h describes the JSON.
 */
final class PlannerHook implements HypotheticalIndexes {
  /** A size that is off by less than this factor, or by less than a few blocks, changes no plan. */
  private static final double SIZE_TOLERANCE = 1.15;

  private static final double FEW_BYTES = 64 << 10;

  private static final int MANY_VALUES = 1000;

  private record Shown(ObjectNode definition, Bytes size) {}

  private final DatabaseContext server;
  private final PredicateSelectivity selectivity;
  private final IndexReaders readers;
  private final SizeModel sizes;
  private final String run = UUID.randomUUID().toString();
  private final Map<Index, Shown> shown = new HashMap<>();

  PlannerHook(
      DatabaseContext server,
      PredicateSelectivity selectivity,
      IndexReaders readers,
      SizeModel sizes) {
    this.server = server;
    this.selectivity = selectivity;
    this.readers = readers;
    this.sizes = sizes;
  }

  /**
   * To estimate a predicate, the planner runs its operators with the rights of the statement's
   * role.
   */
  @Override
  public boolean canShow(Index index, PlannedStatement statement) {
    return !isSimulated(index, statement)
        && (index.conditions().isPresent()
            || !readers.isUserSupplied(index)
            || server.session().actsFor(statement.actor().role()));
  }

  /** The planner sees no prefix in a pattern that was erased. */
  @Override
  public boolean isSimulated(Index index, PlannedStatement statement) {
    return index.keys().stream().anyMatch(Key::servesPatterns)
        && !statement.evidence().generic()
        && statement.predicates().stream()
            .anyMatch(
                each ->
                    each.isLike()
                        && each.table().equals(index.table())
                        && PredicateSelectivity.realValues(statement, each).isEmpty());
  }

  /**
   * The statement must name the columns of its predicate or, without one, those of its first key.
   */
  @Override
  public boolean mayMatch(Index index, PlannedStatement statement) {
    Table table = index.table();
    Set<Column> named = new HashSet<>();
    statement.accesses().stream()
        .filter(access -> access.table().equals(table))
        .forEach(
            access -> {
              named.addAll(access.read());
              access.uses().forEach(use -> named.add(use.column()));
            });
    statement.predicates().stream()
        .filter(each -> each.table().equals(table))
        .forEach(each -> named.addAll(each.key().columns(table)));
    Key needed =
        index.predicate().map(sql -> Key.of(sql, Optional.empty())).orElse(index.keys().get(0));
    return index.conditions().isEmpty() || named.containsAll(needed.columns(table));
  }

  @Override
  public String limit() {
    return "its predicate would run with the rights of a role that you lack";
  }

  @Override
  public Function<ExplainClient, ExplainClient.HypotheticalPlan> prepare(
      ExecutionRole actor, String sql, List<Index> indexes, List<Long> hidden) {
    Map<String, Index> names = new HashMap<>();
    ObjectNode setting = setting(indexes, names);
    hidden.forEach(oid -> setting.withArrayProperty("hidden").add(oid.toString()));
    String whatIf = setting.toString();
    return planner ->
        new ExplainClient.HypotheticalPlan(planner.planThroughHook(actor, sql, whatIf), names);
  }

  @Override
  public boolean canHide() {
    return true;
  }

  @Override
  public void check(Index index) {
    if (!index.method().matches("btree|hash|brin|gin|gist")) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "amaze cannot size an index of access method " + Phrases.quoted(index.method()),
          null);
    }
    ObjectNode whatIf = Json.object().put("run", run);
    whatIf
        .putArray("indexes")
        .add(definition(index).put("name", "checked").put("bytes_per_row", "1").put("share", "1"));
    server.planner().planThroughHook(readers.of(index), "SELECT", whatIf.toString());
  }

  @Override
  public Set<Index> updateSizes() {
    Set<Index> misjudged = new HashSet<>();
    shown.forEach(
        (index, earlier) -> {
          double factor =
              ((double) sizes.guess(index).value() + FEW_BYTES)
                  / ((double) earlier.size().value() + FEW_BYTES);
          if (Math.abs(Math.log(factor)) > Math.log(SIZE_TOLERANCE)) {
            misjudged.add(index);
          }
        });
    shown.keySet().removeAll(misjudged);
    return misjudged;
  }

  private ObjectNode setting(List<Index> indexes, Map<String, Index> names) {
    ObjectNode whatIf = Json.object().put("run", run);
    for (Index index : indexes) {
      String name = "<amaze " + names.size() + ">";
      names.put(name, index);
      whatIf
          .withArrayProperty("indexes")
          .add(
              shown
                  .computeIfAbsent(index, this::describe)
                  .definition()
                  .deepCopy()
                  .put("name", name));
    }
    return whatIf;
  }

  private Shown describe(Index index) {
    Table table = index.table();
    double rows = Math.max(1, table.storage().rows());
    Bytes size = sizes.guess(index);
    ObjectNode json =
        definition(index)
            .put("bytes_per_row", Double.toString((double) size.value() / rows))
            .put("share", Double.toString(sizes.share(index)));
    // As for a built index, the planner ignores the statistics of a partial one.
    if (!index.isPlain() && index.predicate().isEmpty()) {
      ArrayNode samples = json.put("table_rows", Double.toString(rows)).putArray("samples");
      index.keys().forEach(key -> samples.add(sample(index, key).orElse(null)));
    }
    return new Shown(json, size);
  }

  private ObjectNode definition(Index index) {
    String ddl = "CREATE INDEX ON " + index.definition();
    ObjectNode json =
        Json.object().put("table", Long.toString(index.table().oid())).put("ddl", ddl);
    for (Part chunk : index.table().storage().layout().chunks()) {
      json.withArrayProperty("chunks").add(Long.toString(chunk.oid()));
    }
    if (index.hasOwnSql()) {
      ExecutionRole reader = readers.of(index);
      json.put("role", server.sandbox().roleFor(reader.role(), ddl))
          .put("search_path", reader.searchPath());
    }
    return json;
  }

  /** It is tried first, since an expression that fails on some row would end the plan. */
  private Optional<String> sample(Index index, Key key) {
    if (key.column().isPresent()) {
      return Optional.empty();
    }
    String value =
        (readers.isUserSupplied(index) ? selectivity.deparsed(index.table(), key) : key).sql();
    if (server.session().snapshot().isPresent()) {
      return standInSample(index, key, value);
    }
    return server
        .probe()
        .width(readers.of(index).role(), index.table(), value)
        .map(any -> SelectivitySampler.values(index.table(), value));
  }

  /**
   * Without rows, texts that repeat as often as production's did. A statement's constant is none of
   * them, which would mislead about a common value or a range of numbers.
   */
  private Optional<String> standInSample(Index index, Key key, String value) {
    Table table = index.table();
    return server
        .probe()
        .rowsPerValue(readers.of(index).role(), table, value)
        .map(repeats -> Math.round(table.storage().rows() / repeats))
        .filter(distinct -> distinct >= MANY_VALUES && selectivity.type(table, key).equals("text"))
        .map(
            distinct ->
                "SELECT pg_catalog.md5((pg_catalog.abs(pg_catalog.hashint4(n)::bigint) % "
                    + distinct
                    + ")::text) AS v FROM pg_catalog.generate_series(1, "
                    + SelectivitySampler.ROWS
                    + ") AS n");
  }
}
