package amaze.ingest;

import static java.util.Objects.requireNonNull;

import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipException;

/**
 * What the paths of --workload hold.
 *
 * @param scripts the text of each file of SQL
 * @param statements those of the logs and exports, as {@link amaze.workload.JsonStatementSource}
 *     takes them
 */
public record Sources(List<String> scripts, ArrayNode statements) {
  /** Each name is a file, a folder, or - for standard input. */
  public static Sources read(List<String> names, EventListener events) {
    Loaded reading = new Loaded(events);
    names.forEach(reading::add);
    return reading.finish();
  }

  /** Why a file could not be read or written. */
  public static String why(Exception failure) {
    return failure instanceof NoSuchFileException
        ? "there is no such file"
        : failure instanceof AccessDeniedException
            ? "permission denied"
            : String.valueOf(failure.getMessage());
  }

  private static final class Loaded {
    private final EventListener events;
    private final List<String> scripts = new ArrayList<>();
    private final TopStatements top =
        new TopStatements(TopStatements.MOST_STATEMENTS, TopStatements.MOST_CHARACTERS);

    /** One for all logs, since a session goes on in the next file. */
    private final LogSessions sessions = new LogSessions(top);

    private boolean recorded;

    Loaded(EventListener events) {
      this.events = events;
    }

    void add(String name) {
      String current = name;
      try {
        if (name.equals("-")) {
          current = "standard input";
          add(current, System.in, 0);
          return;
        }
        Path path = Path.of(name);
        for (Path file : Files.isDirectory(path) ? Folder.files(path, events) : List.of(path)) {
          current = file.toString();
          try (InputStream in = Files.newInputStream(file)) {
            add(current, in, Files.size(file));
          }
        }
      } catch (UncheckedIOException failure) {
        throw unreadable(current, requireNonNull(failure.getCause()));
      } catch (IOException | InvalidPathException failure) {
        throw unreadable(current, failure);
      }
    }

    private void add(String name, InputStream in, long size) throws IOException {
      Input input =
          new Input(
              name,
              in,
              count -> {
                if (count >> 20 > 0) {
                  int total = size == 0 ? 0 : (int) (Math.max(size, count) >> 20);
                  events.progress("reading the workload, MB", (int) (count >> 20), total);
                }
              });
      InputFormat kind = InputFormat.of(input, false);
      recorded |= kind != InputFormat.SQL;
      switch (kind) {
        case SQL -> scripts.add(SqlFiles.read(input));
        case EXPORT -> StatisticsExport.read(input, top);
        case CSVLOG -> CsvLog.read(input, sessions::add, top::skip);
        case JSONLOG, JSON_DOWNLOAD, CSV_DOWNLOAD, LINES ->
            LogLines.read(input, kind, sessions::add, top::skip);
      }
    }

    Sources finish() {
      sessions.finish();
      ArrayNode statements = top.finish(events);
      if (recorded && statements.isEmpty()) {
        String problem = "no log or export of the workload holds a query";
        String hint =
            "An export needs a SELECT, INSERT, UPDATE, DELETE or MERGE in its column query. A server logs them with log_min_duration_statement = 0, and lc_messages must be English.";
        if (scripts.isEmpty()) {
          throw new AmazeException(SqlState.FILE, problem, hint);
        }
        events.warning(problem, hint);
      }
      long timed = statements.valueStream().filter(each -> each.has("total_ms")).count();
      if (timed > 0 && (timed < statements.size() || !scripts.isEmpty())) {
        events.notice(
            "part of the workload has no durations, so its time is guessed from planner costs",
            "A statement of a .sql file counts once for each time that it is written. A log has every duration with log_min_duration_statement = 0.");
      }
      return new Sources(scripts, statements);
    }

    private static AmazeException unreadable(String name, Exception failure) {
      if (failure instanceof ZipException || failure instanceof EOFException) {
        return Input.unreadable(
            name,
            "its gzip data is damaged or cut short",
            "Copy it again, or pipe what zcat can read of it to --workload -.");
      }
      return Input.unreadable(name, why(failure), Input.KINDS);
    }
  }
}
