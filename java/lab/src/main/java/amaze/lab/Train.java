package amaze.lab;

import amaze.bench.Log;
import amaze.indicator.ModelFile;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that makes a model file. */
@Command(name = "train", description = "Trains the model. The same measurements give the same one.")
final class Train implements Callable<Integer> {
  private static final String SHIPPED =
      "java/core/src/main/resources/amaze/indicator/shipped.model";

  @Mixin private Measurements measurements = new Measurements();

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "NAME",
      description = "Databases to leave out, for a fair benchmark on them.")
  private List<BenchmarkDatabase> without = List.of();

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The model (default: the shipped one).")
  private Path out = Path.of(SHIPPED);

  @Override
  public Integer call() throws IOException {
    List<Query> queries =
        measurements.queries().stream()
            .filter(query -> !query.isOnlyReported())
            .filter(
                query ->
                    without.stream()
                        .noneMatch(database -> database.toString().equals(query.site())))
            .toList();
    if (queries.isEmpty()) {
      throw AmazeException.invalid(
          "there is nothing to train on", "Run \"collect\", or leave fewer databases out.");
    }
    Files.write(out, ModelFile.write(Training.of(queries).model(Training.FOREST_WEIGHT)));
    Log.say("Wrote %s, from %d plans", out, Query.outcomes(queries).size());
    return 0;
  }
}
