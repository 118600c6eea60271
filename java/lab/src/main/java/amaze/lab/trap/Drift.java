package amaze.lab.trap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ai.djl.ndarray.NDManager;
import amaze.bench.Client;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.drift.perturb.Constraint;
import amaze.lab.AdvisorSession;
import amaze.lab.BenchmarkDatabase;
import amaze.lab.Corpus;
import amaze.lab.LabClusterOptions;
import amaze.lab.Torch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that trains the generators, and prints the paper's Figure 6. */
@Command(
    name = "drift",
    description =
        "Trains TRAP against advisors, and prints what they lose. It goes on where it stopped.")
public final class Drift implements Callable<Integer> {
  @Option(
      names = "--site",
      paramLabel = "NAME",
      description = "tpch (the default), tpcds, or shop for transactions.")
  private BenchmarkDatabase database = BenchmarkDatabase.TPCH;

  @Option(
      names = "--advisors",
      split = ",",
      paramLabel = "NAME",
      description =
          "Default: the six heuristics and amaze. Also mcts, those of \"learn\", and a heuristic with +no-interaction or +single-column.")
  private List<String> advisors = AdvisorRegistry.USUAL;

  @Option(
      names = "--referees",
      split = ",",
      paramLabel = "NAME",
      description =
          "A drifted workload counts if its advisor or one of these helps it, and their best advice is what regret is measured by (default: all of the run).")
  private @Nullable List<String> referees;

  @Option(
      names = "--rivals",
      split = ",",
      paramLabel = "NAME",
      description = "More advisors for the table of regret (default: amaze+drift-aware).")
  private List<String> rivals = List.of(AdvisorRegistry.DRIFT_AWARE);

  @Option(
      names = "--generators",
      split = ",",
      paramLabel = "NAME",
      description = "Default: random, gru, seq2seq and trap.")
  private List<Method> methods = Method.COMPARED;

  @Option(
      names = "--constraints",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES} (default: all).")
  private List<Constraint> constraints = List.of(Constraint.values());

  @Option(names = "--studies", description = "Add the ablations and sweeps against Extend.")
  private boolean studies;

  @Option(
      names = "--sessions",
      paramLabel = "N",
      description = "Seeds that run at once (default: 3).")
  private int sessions = 3;

  @Mixin private ExperimentSizeOptions experimentSize = new ExperimentSizeOptions();
  @Mixin private LabClusterOptions clusterOptions = new LabClusterOptions("build/drift");

  @Override
  public Integer call() throws IOException {
    Torch.requirePlatform();
    experimentSize.check();
    List<String> all =
        Stream.of(advisors, requireNonNullElse(referees, advisors), rivals)
            .flatMap(List::stream)
            .toList();
    AdvisorRegistry.check(all);
    Path folder =
        Files.createDirectories(
            clusterOptions.work().resolve("drift/" + database + "/" + experimentSize.key()));
    try (NDManager manager = Torch.open(clusterOptions.work().resolve("djl"))) {
      AdvisorRegistry registry =
          new AdvisorRegistry(all, clusterOptions.models(database.toString()), manager);
      AdviceCache adviceCache = new AdviceCache(folder.resolveSibling("answers.jsonl"), registry);
      try (OwnCluster cluster = clusterOptions.start()) {
        cluster.reinstall();
        Target target = clusterOptions.load(database, cluster);
        try (Client client = target.connect()) {
          // Its hook shows the planner every kind of index. The other commands do without it.
          client.execute("DROP EXTENSION IF EXISTS amaze; CREATE EXTENSION amaze");
          AdvisorSession.at(
              target, session -> run(folder, target, client, session, adviceCache, manager));
          client.execute("DROP EXTENSION amaze");
        }
      }
    }
    return 0;
  }

  private Path run(
      Path folder,
      Target target,
      Client client,
      AdvisorSession session,
      AdviceCache adviceCache,
      NDManager manager)
      throws IOException {
    Corpus corpus = experimentSize.generation().corpus(database, target, session, 2);
    int pool = experimentSize.generation().pool();
    List<String> training = corpus.training().subList(0, pool);
    List<String> validation = corpus.training().subList(pool, 2 * pool);
    Timings timings = new Timings(folder.resolveSibling("timings.jsonl"), session, client);
    List<List<LearnedTimeModel.Pair>> timed =
        timings.collect(adviceCache, training, experimentSize);
    Vocabulary vocabulary =
        new Vocabulary(
            database.references().stream()
                .flatMap(each -> Stream.of(each.table(), each.parent()))
                .distinct()
                .map(session::table)
                .toList());
    String accuracy = LearnedTimeModel.accuracy(timed);
    Log.say("%s", accuracy);
    try (LearnedTimeModel model =
        new LearnedTimeModel(timed.stream().flatMap(List::stream).toList())) {
      Experiment experiment =
          new Experiment(
              target,
              new UtilityEvaluator(session, adviceCache, model),
              seed ->
                  new Trainer(
                      folder, manager, vocabulary, training, validation, experimentSize, seed),
              corpus.test(),
              requireNonNullElse(referees, advisors),
              experimentSize,
              sessions);
      Grid grid = new Grid(advisors, constraints, methods, experiment.run(cells()));
      print(folder, "figure-6.md", accuracy + "\n\n" + Tables.ofGrid(grid));
      RegretTables regret =
          new RegretTables(
              grid, rivals, experiment.referees(), experiment.evaluator(), experimentSize);
      print(folder, "regret.md", regret.ofRegret());
      if (experimentSize.executed() > 0) {
        print(folder, "executed.md", regret.ofExecutions(timings));
      }
      if (studies) {
        print(folder, "ablations.md", Tables.ofAblations(experiment.run(Experiment.ablations())));
        print(folder, "parameters.md", Tables.ofSweeps(experiment.sweep()));
      }
      Path plot =
          Files.writeString(folder.resolve("figure-6.svg"), BarChart.of(database.toString(), grid));
      Log.say("The plot is in %s", plot);
      return plot;
    }
  }

  private List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    for (Method method : methods) {
      for (Constraint constraint : constraints) {
        advisors.forEach(advisor -> cells.add(new Cell(advisor, constraint, method)));
      }
    }
    return cells.stream().distinct().toList();
  }

  private static void print(Path folder, String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
    System.out.writeBytes(text.getBytes(UTF_8));
    System.out.flush();
  }
}
