package amaze.command;

import amaze.advisor.Budget;
import amaze.catalog.Bytes;
import amaze.pipeline.Demand;
import amaze.pipeline.Demand.Use;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * recommend or tune in each database of a cluster, within one budget. It asks each what it could
 * save with how many bytes, divides the budget, and then runs the command in each with its part.
 * One database is worked on at a time, so neither connections nor memory grow with their number.
 */
public final class AllDatabases {
  /** The first column of each row. */
  public static final String COLUMN = "database";

  /** This many databases record the whole division, for the night on which another is down. */
  private static final int RECORDS = 3;

  /**
   * How a host runs one of the {@link Engine}'s requests, and closes its connections afterwards.
   */
  public interface Host {
    /** With no database, in the one that the user has named. */
    Result execute(JsonNode request, Optional<String> database, EventListener events);
  }

  /** The rows of the databases that have succeeded, and the error to end with if one has not. */
  public record Outcome(Result result, Optional<AmazeException> failure) {}

  private final DatabaseRequests requests;
  private final Host host;
  private final EventListener events;
  private final AtomicInteger plannerCalls = new AtomicInteger();
  private final Set<String> failed = new TreeSet<>();
  private final Map<String, Result> results = new TreeMap<>();

  /** The bytes of amaze's indexes in each database. They count only in a tuning run. */
  private final Map<String, Long> owned = new HashMap<>();

  /** The same for their tables, so that a budget in percent does not shrink while one is down. */
  private final Map<String, Long> tables = new HashMap<>();

  private AllDatabases(JsonNode request, Host host, EventListener events) {
    this.requests = new DatabaseRequests(request);
    this.host = host;
    this.events = events;
  }

  public static Outcome execute(JsonNode request, Host host, EventListener events) {
    return request.path("command").asText().equals("metrics")
        ? new Outcome(Metrics.ofCluster(request, host, events), Optional.empty())
        : new AllDatabases(request, host, events).run();
  }

  private Outcome run() {
    List<ClusterDatabase> databases = inventory();
    Budget given = Budget.parse(requests.arguments().text("budget").orElse(null));
    long budget = given.resolve(() -> new Bytes(sum(tables))).value();
    Map<ClusterDatabase, Demand> demands = new LinkedHashMap<>();
    for (ClusterDatabase database : databases) {
      attempt(database.name(), requests.demand(database, budget), true)
          .map(result -> result.rows().get(0))
          .ifPresent(
              row -> {
                demands.put(database, Demand.of(row));
                owned.put(database.name(), row.path("owned").asLong());
              });
    }
    Map<String, Long> elsewhere = new TreeMap<>(owned);
    demands.keySet().forEach(database -> elsewhere.remove(database.name()));
    Map<ClusterDatabase, Use> parts = divide(demands, budget - sum(elsewhere));
    if (requests.tunes()) {
      tune(parts, elsewhere, budget);
    } else {
      parts.forEach(this::recommend);
    }
    events.notice(summary(budget), null);
    return new Outcome(rows(), failure());
  }

  /** Those that have tables. It notes what amaze owns in them, and in those that do not answer. */
  private List<ClusterDatabase> inventory() {
    List<ObjectNode> listed =
        chosen(host.execute(requests.list(), Optional.empty(), events).rows());
    List<ClusterDatabase> answered = new ArrayList<>();
    for (ObjectNode row : listed) {
      String name = row.path("name").asText();
      if (row.path("open").asBoolean()
          || requests.options().texts(DatabaseRequests.ONLY).isPresent()) {
        attempt(name, requests.inventory(), true)
            .ifPresent(
                result ->
                    answered.add(
                        new ClusterDatabase(name, row.path("oid").asText(), result.rows().get(0))));
      } else {
        eventsOf(name, false).notice("left out, because you may not connect to it", null);
      }
    }
    JsonNode division =
        answered.stream()
            .map(ClusterDatabase::inventory)
            .max(Comparator.comparingDouble(each -> each.path("divided_at").asDouble()))
            .orElse(Json.object())
            .path(DatabaseInventory.DIVISION);
    if (requests.tunes()) {
      for (ObjectNode row : listed) {
        String name = row.path("name").asText();
        owned.put(name, division.path(name).path(0).asLong());
        tables.put(name, division.path(name).path(1).asLong());
      }
    }
    answered.forEach(each -> tables.put(each.name(), each.tableBytes()));
    answered.stream()
        .filter(each -> requests.tunes() && each.inventory().has("owned"))
        .forEach(each -> owned.put(each.name(), each.inventory().path("owned").asLong()));
    List<ClusterDatabase> databases =
        answered.stream().filter(each -> each.inventory().path("has_tables").asBoolean()).toList();
    DatabaseInventory.NAMING.forEach(option -> requireKnown(option, databases));
    return databases;
  }

  private List<ObjectNode> chosen(List<ObjectNode> all) {
    List<String> names = all.stream().map(row -> row.path("name").asText()).toList();
    List<String> only = requests.options().texts(DatabaseRequests.ONLY).orElse(names);
    List<String> skipped = requests.options().texts(DatabaseRequests.SKIPPED).orElse(List.of());
    for (List<String> given : List.of(only, skipped)) {
      for (String name : given) {
        if (!names.contains(name)) {
          throw AmazeException.invalid(
              "database " + Phrases.quoted(name) + " does not exist, or is a template",
              "The databases are " + Phrases.some(names, 10) + ".");
        }
      }
    }
    return all.stream()
        .filter(
            row ->
                only.contains(row.path("name").asText())
                    && !skipped.contains(row.path("name").asText()))
        .toList();
  }

  /** A name that no database has is a mistake, unless it may be in one that has failed. */
  private void requireKnown(String option, List<ClusterDatabase> databases) {
    for (String name : requests.options().texts(option).orElse(List.of())) {
      if (databases.stream()
          .noneMatch(
              each -> Json.texts(each.inventory().at("/options/" + option)).contains(name))) {
        AmazeException unknown =
            AmazeException.invalid(
                option + ": no database has " + Phrases.quoted(name),
                "Correct the name. It applies in each database that has it.");
        if (failed.isEmpty()) {
          throw unknown;
        }
        events.warning(unknown);
      }
    }
  }

  /** What none has a use for today is room to grow, so it goes by the size of their tables. */
  private Map<ClusterDatabase, Use> divide(Map<ClusterDatabase, Demand> demands, long budget) {
    int mostIndexes =
        requests.arguments().integer("max_indexes", 0, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE);
    List<Use> uses = BudgetDivision.of(List.copyOf(demands.values()), budget, mostIndexes);
    long spare = Math.max(0, budget - uses.stream().mapToLong(Use::bytes).sum());
    double sizes = demands.keySet().stream().mapToDouble(each -> each.tableBytes() + 1.0).sum();
    long left = spare;
    Map<ClusterDatabase, Use> parts = new LinkedHashMap<>();
    for (ClusterDatabase database : demands.keySet()) {
      Use use = uses.get(parts.size());
      long extra = Math.min(left, (long) ((double) spare * (database.tableBytes() + 1.0) / sizes));
      left -= extra;
      parts.put(database, new Use(use.bytes() + extra, use.indexes(), use.saving()));
    }
    return parts;
  }

  private void recommend(ClusterDatabase database, Use part) {
    ObjectNode request = requests.within(database, part.bytes());
    if (requests.arguments().text("max_indexes").isPresent()) {
      request.withObjectProperty("arguments").put("max_indexes", part.indexes());
    }
    attempt(database.name(), request, false)
        .ifPresent(result -> results.put(database.name(), result));
  }

  /**
   * As within one database, new indexes are built before old ones go. A database that must give up
   * bytes comes last, and keeps those that the others have not used.
   */
  private void tune(Map<ClusterDatabase, Use> parts, Map<String, Long> elsewhere, long budget) {
    ObjectNode division = Json.object();

    Map<String, Long> taken = new HashMap<>(elsewhere);
    parts.forEach((database, part) -> taken.put(database.name(), part.bytes()));
    taken.forEach(
        (name, part) ->
            division
                .putArray(name)
                .add(Math.max(part, owned.getOrDefault(name, 0L)))
                .add(tables.getOrDefault(name, 0L)));
    List<Map.Entry<ClusterDatabase, Use>> order = new ArrayList<>(parts.entrySet());
    order.sort(Comparator.comparing(each -> ownedBy(each.getKey()) > each.getValue().bytes()));
    for (Map.Entry<ClusterDatabase, Use> each : order) {
      ClusterDatabase database = each.getKey();
      String name = database.name();
      taken.remove(name);
      long part =
          Math.max(each.getValue().bytes(), Math.min(ownedBy(database), budget - sum(taken)));
      ObjectNode request = requests.within(database, part);
      if (results.size() < RECORDS) {
        request.withObjectProperty("arguments").set(DatabaseInventory.DIVISION, division);
      }
      attempt(name, request, false).ifPresent(result -> results.put(name, result));
      long now =
          requests.options().flag("dry_run")
              ? part
              : attempt(name, requests.inventory(), true)
                  .map(result -> result.rows().get(0).path("owned").asLong(part))
                  .orElse(Math.max(part, ownedBy(database)));
      taken.put(name, now);
      owned.put(name, now);
    }
  }

  private long ownedBy(ClusterDatabase database) {
    return owned.getOrDefault(database.name(), 0L);
  }

  /** None if it fails, which only a call for an end lets stop the others. */
  private Optional<Result> attempt(String database, JsonNode request, boolean quiet) {
    if (events.stop().isRequested()) {
      throw new AmazeException(SqlState.CANCELED, "the call was canceled", null);
    }
    DatabaseEvents its = eventsOf(database, quiet);
    try {
      return Optional.of(host.execute(request, Optional.of(database), its));
    } catch (AmazeException failure) {
      if (failed.add(database)) {
        its.failed(failure);
      }
      return Optional.empty();
    }
  }

  private DatabaseEvents eventsOf(String database, boolean quiet) {
    return new DatabaseEvents(events, database, quiet, new CopyOnWriteArrayList<>(), plannerCalls);
  }

  private String summary(long budget) {
    String databases = Phrases.count(results.size(), "database", "databases");
    if (!requests.tunes()) {
      List<ObjectNode> rows =
          results.values().stream().flatMap(result -> result.rows().stream()).toList();
      Bytes size = new Bytes(rows.stream().mapToLong(row -> row.path("size_bytes").asLong()).sum());
      return "advised %s of %s for %s, within the budget of %s"
          .formatted(Phrases.indexes(rows.size()), size, databases, new Bytes(budget));
    }
    return requests.options().flag("dry_run")
        ? "[dry run] divided the budget of %s among %s".formatted(new Bytes(budget), databases)
        : "tuned %s. amaze's indexes take %s in all, %s the budget of %s"
            .formatted(
                databases,
                new Bytes(sum(owned)),
                sum(owned) > budget ? "over" : "within",
                new Bytes(budget));
  }

  private Result rows() {
    List<String> columns = new ArrayList<>(List.of(COLUMN));
    results.values().stream().limit(1).forEach(result -> columns.addAll(result.columns()));
    List<ObjectNode> rows = new ArrayList<>();
    results.forEach(
        (database, result) -> {
          result.rows().stream()
              .filter(row -> row.has("script"))
              .limit(1)
              .forEach(
                  row -> row.withArrayProperty("script").insert(0, Quoting.psqlConnect(database)));
          result.rows().forEach(row -> rows.add(row.put(COLUMN, database)));
        });
    return new Result(columns, rows);
  }

  private Optional<AmazeException> failure() {
    return Optional.of(
            new AmazeException(
                SqlState.PUT_OFF,
                "amaze has failed in "
                    + Phrases.count(failed.size(), "database", "databases")
                    + ": "
                    + Phrases.some(failed, 10),
                "The warnings above say why. The option skip_databases leaves a database out."))
        .filter(any -> !failed.isEmpty());
  }

  private static long sum(Map<String, Long> bytes) {
    return bytes.values().stream().mapToLong(each -> each).sum();
  }
}
