package amaze.pipeline;

import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.history.History;
import amaze.history.TrainingDataStore;
import amaze.indicator.ModelFile;
import amaze.indicator.RegressionIndicator;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Which regression indicator is used: a file that the command names, this database's, or the
 * shipped one.
 */
public final class IndicatorSource {
  public static final String OPTION = "indicator";

  private static final String STORED = "the model in amaze.model";
  private static final String FIX = "Call amaze_train() for a new one, or DELETE FROM amaze.model.";

  private final boolean wanted;
  private final Optional<String> file;

  public IndicatorSource(Arguments arguments, Arguments options) {
    wanted = options.flag(OPTION, true);
    file = arguments.text("model_file");
  }

  public DatabaseContext addTo(DatabaseContext server, EventListener events) {
    if (!wanted) {
      return server;
    }
    Optional<RegressionIndicator> own =
        file.isPresent()
            ? usable(
                () -> read(file.get()),
                "the model file " + Phrases.quoted(file.get()),
                "Make it again, or leave --model-file out.",
                events)
            : stored(server.session()).flatMap(model -> usable(model, events));
    return server.with(own.orElseGet(ModelFile::shipped));
  }

  public static Optional<RegressionIndicator> usable(
      TrainingDataStore.Stored model, EventListener events) {
    return usable(model::read, STORED, FIX, events);
  }

  /** There is nothing to check in a database that has no model of its own. */
  public static Optional<Prerequisite> check(Session session) {
    try {
      return stored(session)
          .map(TrainingDataStore.Stored::read)
          .map(any -> Prerequisite.met(OPTION, STORED + " is used"));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.of(
          new Prerequisite(
              OPTION, STORED + " cannot be used: " + failure.message(), Optional.of(FIX)));
    }
  }

  private static Optional<RegressionIndicator> usable(
      Supplier<RegressionIndicator> model, String name, String hint, EventListener events) {
    try {
      return Optional.of(model.get());
    } catch (AmazeException failure) {
      events.warning(
          name + " cannot be used, so the shipped one is used: " + failure.message(), hint);
      return Optional.empty();
    }
  }

  /** What is wrong with the history is told when the run is stored. */
  private static Optional<TrainingDataStore.Stored> stored(Session session) {
    return History.ifUsable(session, any -> new TrainingDataStore(session).model())
        .flatMap(model -> model);
  }

  private static RegressionIndicator read(String file) {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      return ModelFile.read(in.readNBytes(ModelFile.LARGEST));
    } catch (NoSuchFileException failure) {
      throw new AmazeException(SqlState.FILE, "it does not exist", null);
    } catch (IOException | InvalidPathException failure) {
      throw new AmazeException(SqlState.FILE, "it could not be read", null);
    }
  }
}
