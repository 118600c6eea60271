package amaze.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The language model of the rows that use one. The flags are the amaze command's. */
final class ModelFlags {
  @Option(
      names = "--llm-stand-in",
      description =
          "In place of a model, a script that takes the first offers. It shows the tokens of a run.")
  boolean standIn;

  @Option(
      names = "--llm-replies",
      paramLabel = "FOLDER",
      description =
          "In place of a model, write each prompt to a file and wait for a file with its reply.")
  @Nullable Path replies;

  /** Each with its value, as given. */
  private final Map<String, String> given = new TreeMap<>(Map.of("--llm-timeout", "10min"));

  @Option(
      names = "--llm-url",
      paramLabel = "URL",
      description = "The model's API, as for amaze. So are the next flags.")
  void url(String url) {
    given.put("--llm-url", url);
  }

  @Option(names = "--llm-model", paramLabel = "NAME")
  void model(String name) {
    given.put("--llm-model", name);
  }

  @Option(names = "--llm-provider", paramLabel = "NAME")
  void provider(String name) {
    given.put("--llm-provider", name);
  }

  @Option(names = "--llm-api-key-file", paramLabel = "FILE")
  void keyFile(String file) {
    given.put("--llm-api-key-file", file);
  }

  @Option(names = "--llm-ca-file", paramLabel = "FILE")
  void caFile(String file) {
    given.put("--llm-ca-file", file);
  }

  @Option(names = "--llm-proxy", paramLabel = "URL")
  void proxy(String url) {
    given.put("--llm-proxy", url);
  }

  @Option(names = "--llm-context", paramLabel = "N")
  void context(int tokens) {
    given.put("--llm-context", Integer.toString(tokens));
  }

  @Option(names = "--llm-max-tokens", paramLabel = "N")
  void maxTokens(int tokens) {
    given.put("--llm-max-tokens", Integer.toString(tokens));
  }

  @Option(
      names = "--llm-timeout",
      paramLabel = "TIME",
      description = "For one reply (default: 10min).")
  void timeout(String time) {
    given.put("--llm-timeout", time);
  }

  boolean isSet() {
    return standIn || replies != null || given.containsKey("--llm-url");
  }

  /**
   * Advice is asked for again when this changes. It holds no URL, which may have a password or a
   * new port.
   */
  String terms() {
    return Stream.of("--llm-model", "--llm-context", "--llm-max-tokens")
        .map(flag -> given.getOrDefault(flag, ""))
        .collect(joining(" ", standIn ? "stand-in " : "", replies == null ? "" : " " + replies));
  }

  /** What answers a row's questions, unless a real model does or none is asked. */
  Optional<StubLlmServer.Answers> answers(BenchmarkedAdvisor advisor, String budget) {
    if (advisor.script().isPresent() || (advisor.hasModel() && standIn)) {
      return Optional.of(
          new ScriptedAnswers(
              advisor.script().orElse(ScriptedAnswers.Script.STAND_IN), budget.hashCode()));
    }
    // Under a time limit nobody is waited for, so that row replays the replies of amaze+llm.
    boolean replays = advisor.measures();
    String row = replays ? "amaze+llm" : advisor.name();
    String name = (given.getOrDefault("--llm-model", "") + " model-written").strip();
    return Optional.ofNullable(replies)
        .filter(any -> advisor.hasModel())
        .map(folder -> new WrittenAnswers(folder.resolve(row).resolve(budget), name, !replays));
  }

  /** With a server of the benchmark's, only those that say how much to send. */
  List<String> arguments(boolean ownServer) {
    return given.entrySet().stream()
        .filter(flag -> !ownServer || flag.getKey().matches("--llm-(context|max-tokens)"))
        .map(flag -> flag.getKey() + "=" + flag.getValue())
        .toList();
  }
}
