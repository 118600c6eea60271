package amaze.lab.learned;

import ai.djl.ndarray.NDManager;
import amaze.baseline.Query;
import amaze.baseline.SizeSource;
import amaze.bench.JsonLinesStore;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.lab.WholeFile;
import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A trained advisor, or a checkpoint on the way to one, as its file holds it: JSON, gzipped for the
 * sake of the checksum.
 *
 * @param sizes whose sizes it has counted its budgets in
 * @param seconds what the training has taken, with that of any sources
 * @param best the networks that have done best on the validation workloads, in base 64
 * @param latest in a checkpoint the networks as they are, with the state of Adam
 */
public record Model(
    int format,
    String advisor,
    SizeSource sizes,
    Schema schema,
    OperatorEmbeddings operatorEmbeddings,
    double seconds,
    List<Model.Point> curve,
    String best,
    String latest) {
  static final int FORMAT = 1;

  /**
   * One point of the learning curve. Savings are shares of the planner's cost.
   *
   * @param training the mean of the episodes since the last point, in which it also explores
   */
  public record Point(int games, long moves, double seconds, double training, double validation) {}

  /** One that sees no plans yet, and has learned nothing. */
  static Model blank(String advisor, SizeSource sizes, List<Query> statements) {
    return new Model(
        FORMAT,
        advisor,
        sizes,
        Schema.of(statements),
        OperatorEmbeddings.NONE,
        0,
        List.of(),
        "",
        "");
  }

  public static Path file(Path folder, String advisor) {
    return folder.resolve(advisor + ".model");
  }

  public static Model read(Path file) throws IOException {
    String hint = "Train it with \"make learn\".";
    if (!Files.isRegularFile(file)) {
      throw AmazeException.invalid("there is no model " + file, hint);
    }
    byte[] bytes = Files.readAllBytes(file);
    try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      Model model =
          JsonLinesStore.MAPPER
              .readerFor(Model.class)
              .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
              .readValue(json.readAllBytes());
      if (model != null && model.format() == FORMAT) {
        return model;
      }
    } catch (IOException damaged) {
      // The parser's words would tell a user no more than those below.
    }
    throw AmazeException.invalid(
        file + " is damaged, or is no model of a learning advisor", "Delete it. " + hint);
  }

  Model with(OperatorEmbeddings words) {
    return new Model(format, advisor, sizes, schema, words, seconds, curve, best, latest);
  }

  /** The same at a later time of its training. */
  Model at(double time, List<Point> points, String bestSoFar, String now) {
    return new Model(
        format, advisor, sizes, schema, operatorEmbeddings, time, points, bestSoFar, now);
  }

  void write(Path file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    JsonLinesStore.MAPPER.writeValue(new GZIPOutputStream(bytes), this);
    WholeFile.write(file, bytes.toByteArray());
  }

  /**
   * The environment for this problem, whose database must have the columns that it was trained on.
   */
  VectorizedEnvironment environment(TrainingProblem problem) {
    List<Index> singles =
        schema.singles(
            problem.problem().server().catalog(), lack -> foreign("this database lacks " + lack));
    List<Table> large =
        problem.problem().workload().tables().stream().filter(Schema::isLarge).toList();
    if (!large.isEmpty() && singles.stream().map(Index::table).noneMatch(large::contains)) {
      throw foreign("it knows none of the workload's large tables");
    }
    return new VectorizedEnvironment(
        AdvisorVariant.named(advisor), problem, singles, operatorEmbeddings);
  }

  /** The best ones. */
  Networks networks(VectorizedEnvironment environment, NDManager manager) {
    Networks networks = environment.networks(manager, new Random(0));
    networks.weights().decode(Base64.getDecoder().decode(best));
    return networks;
  }

  private AmazeException foreign(String why) {
    return AmazeException.invalid(
        "the model of " + advisor + " was trained on another schema: " + why,
        "Train one on this database, with \"make learn\" and --database.");
  }
}
