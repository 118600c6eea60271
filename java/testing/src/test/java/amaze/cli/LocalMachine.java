package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A throwaway server from scripts/cluster, with amaze as it was just built. */
final class LocalMachine implements Machine {
  private final String home;
  private final String port;

  LocalMachine(List<String> settings) {
    home = cluster(Stream.concat(Stream.of("start"), settings.stream()).toList(), "").text();
    port =
        settings.stream()
            .filter(setting -> setting.startsWith("port="))
            .map(setting -> setting.substring("port=".length()))
            .reduce("5432", (earlier, later) -> later);
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("PGHOST", home, "PGPORT", port, "PGUSER", "postgres");
  }

  @Override
  public Outcome shell(String script, String input) {
    return cluster(List.of("enter", home, "sh", "-ec", script), input);
  }

  @Override
  public String log() {
    try {
      return new String(Files.readAllBytes(Path.of(home, "server.log")), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void addExtensionScript(String name, String content) {
    try {
      Files.writeString(
          Path.of(shell("pg_config --sharedir", "").text(), "extension", name), content);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public String addressOf(int port) {
    return "127.0.0.1:" + port;
  }

  @Override
  public void close() {
    cluster(List.of("stop", home), "");
  }

  private static Outcome cluster(List<String> arguments, String input) {
    return Outcome.of(
        Stream.concat(Stream.of(Cluster.ROOT + "/scripts/cluster"), arguments.stream()).toList(),
        QuickJava.ENVIRONMENT,
        input);
  }
}
