package amaze.lab.trap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ai.djl.ndarray.NDManager;
import amaze.bench.Client;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.catalog.Table;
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
          "A drifted workload counts if its advisor or one of these helps it (default: all of the run).")
  private @Nullable List<String> referees;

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

  @Option(
      names = "--studies",
      description = "Add the ablations and sweeps against Extend, and the bound on amaze's IUDR.")
  private boolean studies;

  @Mixin private ExperimentSizeOptions experimentSize = new ExperimentSizeOptions();
  @Mixin private LabClusterOptions clusterOptions = new LabClusterOptions("build/drift");

  @Override
  public Integer call() throws IOException {
    Torch.requirePlatform();
    experimentSize.check();
    List<String> all =
        Stream.concat(advisors.stream(), requireNonNullElse(referees, advisors).stream()).toList();
    AdvisorRegistry.check(all);
    Path folder =
        Files.createDirectories(
            clusterOptions.work().resolve("drift/" + database + "/" + experimentSize.key()));
    try (NDManager manager = Torch.open(clusterOptions.work().resolve("djl"))) {
      AdvisorRegistry registry =
          new AdvisorRegistry(all, clusterOptions.models(database.toString()), manager);
      AdviceCache adviceCache = new AdviceCache(folder.resolve("answers.jsonl"), registry);
      try (OwnCluster cluster = clusterOptions.start()) {
        Target target = clusterOptions.load(database, cluster);
        AdvisorSession.at(target, session -> run(folder, target, session, adviceCache, manager));
      }
    }
    return 0;
  }

  private Path run(
      Path folder,
      Target target,
      AdvisorSession session,
      AdviceCache adviceCache,
      NDManager manager)
      throws IOException {
    Corpus corpus = experimentSize.generation().corpus(database, target, session, 1);
    List<List<LearnedTimeModel.Pair>> timings;
    try (Client client = target.connect()) {
      timings =
          Timings.collect(
              folder.resolve("timings.jsonl"),
              adviceCache.registry(),
              session,
              client,
              corpus,
              experimentSize);
    }
    List<Table> tables =
        database.references().stream()
            .flatMap(each -> Stream.of(each.table(), each.parent()))
            .distinct()
            .map(session::table)
            .toList();
    Trainer trainer =
        new Trainer(folder, manager, new Vocabulary(tables), corpus.training(), experimentSize);
    String accuracy = LearnedTimeModel.accuracy(timings);
    Log.say("%s", accuracy);
    try (LearnedTimeModel model =
            new LearnedTimeModel(timings.stream().flatMap(List::stream).toList());
        Policy pretrained = trainer.pretrain(session::tree)) {
      UtilityEvaluator evaluator = new UtilityEvaluator(session, adviceCache, model);
      Experiment experiment =
          new Experiment(
              target,
              evaluator,
              trainer,
              pretrained,
              corpus.test(),
              requireNonNullElse(referees, advisors));
      List<Cell> cells = new ArrayList<>();
      methods.forEach(
          method ->
              constraints.forEach(
                  constraint ->
                      advisors.forEach(
                          advisor -> cells.add(new Cell(advisor, constraint, method)))));
      Grid grid =
          new Grid(
              advisors, constraints, methods, experiment.run(cells.stream().distinct().toList()));
      String text =
          accuracy
              + "\n\n"
              + Tables.ofGrid(grid)
              + (studies
                  ? Tables.ofAblations(experiment.run(Experiment.ablations()))
                      + Tables.ofSweeps(experiment.sweep())
                      + "With the best advice of any advisor after drift, amaze's IUDR would be "
                      + IudrStatistics.number(experiment.bestOfAll())
                      + ".\n"
                  : "");
      Path plot =
          Files.writeString(folder.resolve("figure-6.svg"), BarChart.of(database.toString(), grid));
      Files.writeString(folder.resolve("figure-6.md"), text);
      System.out.writeBytes(text.getBytes(UTF_8));
      System.out.flush();
      Log.say("The plot is in %s", plot);
      return plot;
    }
  }
}
