package amaze.bench;

import static java.util.stream.Collectors.joining;

import amaze.cli.connect.JdbcHost;
import amaze.cli.connect.JdbcLink;
import amaze.command.Result;
import amaze.db.Session;
import amaze.pipeline.WorkloadSource;
import amaze.plan.Plan;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.CancellationToken;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.WarningsOnly;
import amaze.sql.NormalisedText;
import amaze.sql.Script;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.WorkloadPlanner;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command that "make bench-snapshot" runs. */
@Command(
    name = "snapshot",
    description = "Compares the plans and the advice from a snapshot with those on its database.")
final class SnapshotBenchmark implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "CONNECTION",
      description = "Production, as a superuser. Use a clone.")
  private String connection = "";

  @Parameters(index = "1", paramLabel = "SCRATCH", description = "An empty database.")
  private String scratchConnection = "";

  @Option(
      names = "--queries",
      required = true,
      paramLabel = "PATH",
      description = "The statements that are timed.")
  private Path path = Path.of("");

  @Option(
      names = "--recorded",
      description = "Advise for pg_stat_statements, and not for those statements.")
  private boolean recorded;

  @Option(
      names = "--budget",
      paramLabel = "SIZE",
      description = "As for amaze recommend (default: 50%%).")
  private String budget = "50%";

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "For each search and snapshot (default: 30min).")
  private String timeLimit = "30min";

  @Option(
      names = "--cap",
      paramLabel = "SECONDS",
      description = "The most that one statement counts for (default: 30).")
  private int cap = 30;

  private final EventListener events =
      new WarningsOnly(message -> Log.say("%s", message), new CancellationToken());
  private final ObjectNode arguments = Json.object();

  /** The same plan counts with the same time, so that noise tells no two sets apart. */
  private final Map<String, Double> seconds = new HashMap<>();

  @Override
  public Integer call() throws IOException {
    Queries queries = Queries.read(path);
    Target production = new Target(connection, false);
    Target scratch = new Target(scratchConnection, false);
    arguments
        .put("budget", budget)
        .put("time_limit", timeLimit)
        .set("queries", recorded ? null : Json.array(queries.texts()));
    Map<String, List<String>> real =
        JdbcHost.inSession(production::open, session -> plans(session, arguments));
    Map<String, String> equal = new HashMap<>();
    Map<String, Result> advice = new LinkedHashMap<>();
    advice.put("live", execute(production, "recommend", arguments, null));
    for (String kind : List.of("default", "--values")) {
      JsonNode snapshot =
          execute(
                  production,
                  "snapshot",
                  arguments.deepCopy().put("values", !kind.equals("default")),
                  null)
              .rows()
              .get(0);
      Map<String, List<String>> found = plans(scratch, snapshot);
      List<String> others =
          real.keySet().stream()
              .filter(text -> !found.getOrDefault(text, List.of()).equals(real.get(text)))
              .toList();
      others.forEach(
          text ->
              Log.say(
                  "%s: another plan for %s%n  %s%n  %s",
                  kind, text, real.get(text), found.get(text)));
      equal.put(kind, (real.size() - others.size()) + " of " + real.size());
      advice.put(
          kind, execute(scratch, "recommend", arguments.deepCopy().without("queries"), snapshot));
    }
    System.out.print(MarkdownTable.of(measure(production, queries, advice, equal)));
    return 0;
  }

  /** Builds each advice on production, in a transaction that is rolled back. */
  private List<List<String>> measure(
      Target production, Queries queries, Map<String, Result> advice, Map<String, String> equal) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("Advice", "Equal plans", "Indexes", "Built bytes", "Saving", "Of the live saving"));
    try (Client client = production.connect()) {
      client.execute("SET max_parallel_workers_per_gather = 0");
      QueryTimer timer =
          new QueryTimer(
              client,
              new TimingPolicy(Duration.ofSeconds(cap), 3, CpuClock.isUsable(client)),
              true);
      client.execute("BEGIN");
      double before = time(queries, timer, client);
      Map<String, Double> savings = new HashMap<>();
      advice.forEach(
          (kind, result) -> {
            IndexCatalog catalog = new IndexCatalog(client);
            client.execute("ROLLBACK; BEGIN");
            catalog.countRows();
            long bytes = 0;
            for (JsonNode row : result.rows()) {
              for (String ddl : ddl(row)) {
                Log.say("%s: %s", kind, ddl);
                bytes += IndexCatalog.sum(catalog.create(ddl)).bytes();
              }
            }
            double saving = 1 - time(queries, timer, client) / before;
            savings.put(kind, saving);
            rows.add(
                List.of(
                    kind,
                    equal.getOrDefault(kind, ""),
                    Integer.toString(result.rows().size()),
                    Long.toString(bytes),
                    percent(saving),
                    percent(saving / savings.getOrDefault("live", saving))));
          });
    }
    return rows;
  }

  /** As they can run in a transaction. */
  private static List<String> ddl(JsonNode row) {
    return Script.statements(row.path("ddl").asText()).stream()
        .map(sql -> sql.replaceFirst(" CONCURRENTLY ", " "))
        .toList();
  }

  private Result execute(Target target, String command, JsonNode its, @Nullable JsonNode snapshot) {
    ObjectNode request = Json.object().put("command", command);
    request.set("arguments", its);
    if (snapshot != null) {
      request.set("snapshot", snapshot);
    }
    return JdbcHost.execute(request, login -> target.open(), events);
  }

  private Map<String, List<String>> plans(Target scratch, JsonNode snapshot) {
    List<JdbcLink> links = new ArrayList<>();
    try (ScratchDatabase loaded =
        ScratchDatabase.load(
            login -> {
              links.add(new JdbcLink(scratch.open()));
              return links.get(links.size() - 1);
            },
            snapshot,
            events)) {
      return plans(loaded.session(), Json.object());
    } finally {
      links.forEach(JdbcLink::close);
    }
  }

  /**
   * For each statement the plans of its classes of calls: every node's type, join, relation and
   * index.
   */
  private Map<String, List<String>> plans(Session session, JsonNode its) {
    WorkloadSource source = new WorkloadSource(new Arguments(its));
    DatabaseContext server = source.connect(session);
    Map<String, List<String>> plans = new LinkedHashMap<>();
    for (PlannedStatement each :
        WorkloadPlanner.plan(
                server, source.read(session, events).statements(), Deadline.NEVER, events)
            .planned()) {
      Plan plan = server.planner().plan(each.actor(), each.sql());
      List<String> shapes =
          plans.computeIfAbsent(
              NormalisedText.of(each.statement().text()).text().replaceAll("\\$\\d+|\\s+", " "),
              any -> new ArrayList<>());
      String shape =
          plan.nodes().stream()
              .map(
                  node ->
                      (node.typeName()
                              + " "
                              + (node.isJoin() ? node.joinType() : node.alias())
                              + " "
                              + node.index().orElse(""))
                          .strip())
              .collect(joining(", "));
      if (!shapes.contains(shape)) {
        shapes.add(shape);
        shapes.sort(null);
      }
    }
    return plans;
  }

  private double time(Queries queries, QueryTimer timer, Client client) {
    Map<String, String> definitions = new IndexCatalog(client).definitions();
    double total = 0;
    for (Queries.Query query : queries.byName().values()) {
      String key = query.sql() + PlanShape.of(timer.plan(query.sql()), definitions);
      // The plan of a function's call does not show those inside it.
      seconds.keySet().removeIf(known -> !known.contains("Relation Name"));
      total += query.calls() * seconds.computeIfAbsent(key, any -> median(query, timer));
    }
    return total;
  }

  /**
   * Within the transaction that has built the indexes, which the timer's own repeats of a write
   * would end.
   */
  private static double median(Queries.Query query, QueryTimer timer) {
    if (!timer.writes(query)) {
      return timer.time(query).seconds();
    }
    return Stream.generate(() -> timer.once(query).seconds()).limit(5).sorted().toList().get(2);
  }

  private static String percent(double share) {
    return Double.isFinite(share) ? String.format(Locale.ROOT, "%.1f%%", 100 * share) : "";
  }
}
