package amaze.lab.learned;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ai.djl.ndarray.NDManager;
import amaze.advisor.Budget;
import amaze.baseline.SizeSource;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Queries;
import amaze.bench.Target;
import amaze.lab.AdvisorSession;
import amaze.lab.BenchmarkDatabase;
import amaze.lab.Corpus;
import amaze.lab.LabClusterOptions;
import amaze.lab.Torch;
import amaze.lab.WorkloadGenerationOptions;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that trains the learning advisors, and evaluates them. */
@Command(
    name = "learn",
    description =
        "Trains learning advisors, and tests them on unseen workloads. It goes on where it stopped.")
public final class Learn implements Callable<Integer> {
  private static final String MCTS = "mcts";
  private static final int MOST_GIVEN = 50;

  /** On the drift test's one pool, an advisor would learn the statements by heart. */
  private static final int POOLS = 4;

  private static final Budget ALL = Budget.parse("100%");

  @Option(
      names = "--advisors",
      split = ",",
      paramLabel = "NAME",
      description =
          "swirl, balance, dqn, drlindex and mcts (the default), or one with +coarse, +fine or +unpruned.")
  private List<String> advisors =
      Stream.concat(AdvisorVariant.published().stream(), Stream.of(MCTS)).toList();

  @Option(
      names = "--site",
      paramLabel = "NAME",
      description = "tpch (the default), tpcds or shop, with drawn statements.")
  private BenchmarkDatabase site = BenchmarkDatabase.TPCH;

  @Option(
      names = "--database",
      paramLabel = "CONNECTION",
      description = "Your own database instead, named as for amaze. Nothing is run or built in it.")
  private @Nullable String database;

  @Option(
      names = "--queries",
      paramLabel = "FOLDER",
      description = "The .sql files to train on, in place of drawn statements.")
  private @Nullable Path queries;

  @Option(
      names = "--unseen",
      paramLabel = "FOLDER",
      description = "Those to test on (default: other mixes of --queries).")
  private @Nullable Path unseen;

  @Option(names = "--sizes", paramLabel = "WHOSE", description = "amaze (the default) or hypopg.")
  private SizeSource sizes = SizeSource.AMAZE;

  @Option(
      names = "--games",
      paramLabel = "N",
      description = "To train each advisor on (default: ${DEFAULT-VALUE}).")
  private int episodes = 6_400;

  @Option(
      names = "--exam",
      paramLabel = "N",
      description = "Workloads to test on, or 0 (default: ${DEFAULT-VALUE}).")
  private int evaluation = 120;

  @Option(names = "--again", description = "Train anew where there is a model already.")
  private boolean again;

  @Option(
      names = "--models",
      paramLabel = "FOLDER",
      description = "Where they go (default: learned/SITE in the work folder).")
  private @Nullable Path models;

  @Mixin private WorkloadGenerationOptions generation = new WorkloadGenerationOptions();
  @Mixin private LabClusterOptions clusterOptions = new LabClusterOptions("build/drift");

  @Override
  public Integer call() throws IOException {
    Torch.requirePlatform();
    generation.check();
    List<AdvisorVariant> variants =
        advisors.stream()
            .filter(name -> !name.equals(MCTS))
            .distinct()
            .map(AdvisorVariant::named)
            .toList();
    if (episodes < 1 || evaluation < 0 || evaluation == 1) {
      throw AmazeException.invalid(
          "a count is too small", "Give --games at least 1, and --exam 0 or at least 2.");
    }
    if (queries == null && (database != null || unseen != null)) {
      throw AmazeException.invalid(
          "--database and --unseen need --queries", "Name a folder of .sql files.");
    }
    Optional<Corpus> given =
        queries == null
            ? Optional.empty()
            : Optional.of(
                new Corpus(
                    Queries.read(queries).texts(),
                    Queries.read(requireNonNullElse(unseen, queries)).texts()));
    if (database != null) {
      return run(new Target(database, false), given, variants);
    }
    try (OwnCluster cluster = clusterOptions.start()) {
      return run(clusterOptions.load(site, cluster), given, variants);
    }
  }

  private int run(Target target, Optional<Corpus> given, List<AdvisorVariant> variants)
      throws IOException {
    Path folder =
        Files.createDirectories(
            requireNonNullElse(
                models, clusterOptions.models(database == null ? site.toString() : "database")));
    try (NDManager manager = Torch.open(clusterOptions.work().resolve("djl"))) {
      return AdvisorSession.at(
          target,
          session -> {
            Corpus corpus = given.orElseGet(() -> generation.corpus(site, target, session, POOLS));
            int most = given.isPresent() ? MOST_GIVEN : generation.statements();
            // Each advisor has a cache of its own, so that no training time profits from another's.
            Supplier<AdvisorTrainer> trainers =
                () ->
                    new AdvisorTrainer(
                        TrainingStatements.of(session.problem(corpus.training(), ALL), sizes, most),
                        sizes,
                        manager,
                        folder,
                        generation.seed(),
                        episodes);
            List<Model> trained = new ArrayList<>();
            for (AdvisorVariant variant : variants) {
              trained.add(model(variant, folder, trainers));
            }
            if (evaluation > 0) {
              examine(
                  new AdvisorEvaluator(
                      trainers.get(),
                      TrainingStatements.of(session.problem(corpus.test(), ALL), sizes, most),
                      evaluation),
                  trained);
            }
            return 0;
          });
    }
  }

  private Model model(AdvisorVariant variant, Path folder, Supplier<AdvisorTrainer> trainers)
      throws IOException {
    Path file = Model.file(folder, variant.name());
    if (Files.exists(file) && !again) {
      Log.say("Keeping %s. --again would train it anew.", file);
      return Model.read(file);
    }
    Model model = trainers.get().train(variant);
    Log.say("Trained %s in %.0f s. Its learning curve is beside it.", file, model.seconds());
    return model;
  }

  private void examine(AdvisorEvaluator evaluator, List<Model> trained) {
    trained.forEach(evaluator::add);
    if (advisors.contains(MCTS)) {
      evaluator.addMcts();
    }
    System.out.writeBytes(evaluator.table().getBytes(UTF_8));
    System.out.flush();
  }
}
