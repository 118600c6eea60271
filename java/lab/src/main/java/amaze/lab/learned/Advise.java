package amaze.lab.learned;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.djl.ndarray.NDManager;
import amaze.advisor.Budget;
import amaze.advisor.TuningProblem;
import amaze.bench.JsonLinesStore;
import amaze.bench.Log;
import amaze.bench.Queries;
import amaze.bench.Target;
import amaze.index.Index;
import amaze.lab.AdvisorSession;
import amaze.lab.Torch;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command that asks a trained advisor. It prints what the benchmark reads from amaze's own. */
@Command(name = "advise", description = "Prints a trained advisor's indexes, as JSON.")
public final class Advise implements Callable<Integer> {
  @Option(names = "--model", required = true, paramLabel = "FILE", description = "From \"learn\".")
  private Path file = Path.of("");

  @Option(
      names = "--workload",
      required = true,
      paramLabel = "FOLDER",
      description = "Its .sql files.")
  private Path workload = Path.of("");

  @Option(
      names = "--budget",
      required = true,
      paramLabel = "SIZE",
      description = "Or a share of the tables' size.")
  private String budget = "";

  @Option(
      names = "--work",
      paramLabel = "FOLDER",
      description = "Where PyTorch is unpacked (default: ${DEFAULT-VALUE}).")
  private Path work = Path.of("build/drift");

  @Parameters(
      paramLabel = "CONNECTION",
      arity = "0..1",
      description = "The database, named as for amaze.")
  private String connection = "";

  @Override
  public Integer call() throws IOException {
    Torch.requirePlatform();
    Budget limit = Budget.parse(budget);
    Model model = Model.read(file);
    List<String> statements = Queries.read(workload).texts();
    try (NDManager manager = Torch.open(work.resolve("djl"))) {
      return AdvisorSession.at(
          new Target(connection, false),
          session -> print(model, manager, session.problem(statements, limit)));
    }
  }

  private static int print(Model model, NDManager manager, TuningProblem problem) {
    ArrayNode rows = JsonLinesStore.MAPPER.createArrayNode();
    for (Index index : new LearnedAdvisor(model, manager).advise(problem).indexes()) {
      rows.addObject()
          .put("ddl", "CREATE INDEX CONCURRENTLY ON " + index.definition() + ";")
          .put("size_bytes", problem.sizes().size(index).expected().value());
    }
    System.out.writeBytes((rows.toPrettyString() + "\n").getBytes(UTF_8));
    System.out.flush();
    Log.say(
        "STATISTICS:  %s",
        Json.object()
            .put("planner_calls", problem.server().planner().allCalls())
            .put("training_seconds", model.seconds()));
    return 0;
  }
}
