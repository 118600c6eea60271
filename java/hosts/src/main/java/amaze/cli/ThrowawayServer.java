package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.cli.connect.ConnectionSettings;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A PostgreSQL server for one snapshot, on a private socket. throwaway-server.sh runs it. */
final class ThrowawayServer implements AutoCloseable {
  private static final String HINT =
      "Install PostgreSQL and HypoPG, as with the package postgresql-%d-hypopg, or set PG_CONFIG. Or name an empty database.";

  /** Where Debian, Red Hat, Alpine and Homebrew put a server's programs. */
  private static final List<String> FOLDERS =
      List.of(
          "/usr/lib/postgresql/%d/bin",
          "/usr/pgsql-%d/bin", "/usr/libexec/postgresql%d", "/opt/homebrew/opt/postgresql@%d/bin");

  private static final int OLDEST = 14;
  private static final int NEWEST = 30;

  private record Installation(Path programs, int version, boolean hasHypopg) {}

  private final Process script;
  private final String folder;

  /** Of production's version and collation, or else of the nearest ones here. */
  ThrowawayServer(JsonNode production) {
    int version = production.path("version").asInt();
    String hint = HINT.formatted(version);
    Installation chosen =
        installations()
            .min(
                Comparator.comparing((Installation each) -> !each.hasHypopg())
                    .thenComparingInt(each -> Math.abs(each.version() - version)))
            .orElseThrow(
                () -> failure("no PostgreSQL server is installed to load the snapshot into", hint));
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    command.addAll(
        List.of(
            "sh",
            "-c",
            Resources.text(ThrowawayServer.class, "throwaway-server.sh"),
            "amaze",
            chosen.programs().toString()));
    String collation = production.path("collation").asText();
    command.addAll(
        ScratchDatabase.isC(collation)
            ? List.of("C")
            : Stream.of(collation, "C.UTF-8", "en_US.UTF-8")
                .filter(name -> name.matches("\\w[\\w.@-]*"))
                .toList());
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH", "LD_LIBRARY_PATH"));
    try {
      script = builder.start();
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
      String answer = String.valueOf(script.inputReader(UTF_8).readLine());
      if (!answer.startsWith("ready ")) {
        close();
        throw failure("cannot start the server in " + chosen.programs() + ": " + answer, hint);
      }
      folder = answer.substring("ready ".length());
    } catch (IOException cause) {
      throw failure("cannot start a server: " + cause.getMessage(), hint);
    }
  }

  /** No PG* variable applies, since those may name production. */
  ConnectionSettings settings() {
    return new ConnectionSettings(
        "", Map.of(), Map.of("host", folder, "port", "5432", "user", "postgres"));
  }

  @Override
  public void close() {
    try {
      script.getOutputStream().close();
      script.waitFor();
    } catch (IOException ended) {
      // The script has removed the server already.
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private static Stream<Installation> installations() {
    String named = System.getenv("PG_CONFIG");
    List<String> programs = new ArrayList<>(List.of(named == null ? "pg_config" : named));
    for (int version = OLDEST; named == null && version <= NEWEST; version++) {
      for (String folder : FOLDERS) {
        programs.add(folder.formatted(version) + "/pg_config");
      }
    }
    return programs.stream()
        .filter(program -> !program.startsWith("/") || Files.isExecutable(Path.of(program)))
        .flatMap(program -> describe(program).stream());
  }

  private static Optional<Installation> describe(String pgConfig) {
    try {
      List<String> lines =
          new ProcessBuilder(pgConfig, "--bindir", "--sharedir", "--version")
              .start()
              .inputReader(UTF_8)
              .lines()
              .toList();
      Matcher version =
          Pattern.compile("PostgreSQL (\\d+)").matcher(lines.size() == 3 ? lines.get(2) : "");
      return version.find() && Files.isExecutable(Path.of(lines.get(0), "initdb"))
          ? Optional.of(
                  new Installation(
                      Path.of(lines.get(0)),
                      Integer.parseInt(version.group(1)),
                      Files.exists(Path.of(lines.get(1), "extension", "hypopg.control"))))
              .filter(found -> found.version() >= OLDEST)
          : Optional.empty();
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  private static AmazeException failure(String message, String hint) {
    return new AmazeException(SqlState.MISSING_PREREQUISITE, message, hint);
  }
}
