package amaze.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The language model of the rows that use one. The flags are the amaze command's. */
final class ModelFlags {
  @Option(
      names = "--llm-stand-in",
      description =
          "In place of a model, a server that answers as the built-in policy would, and counts tokens.")
  boolean standIn;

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
    return standIn || given.containsKey("--llm-url");
  }

  /**
   * Advice is asked for again when this changes. It holds no URL, which may have a password or a
   * new port.
   */
  String terms() {
    return Stream.of("--llm-model", "--llm-context", "--llm-max-tokens")
        .map(flag -> given.getOrDefault(flag, ""))
        .collect(joining(" "));
  }

  List<String> arguments() {
    return given.entrySet().stream().map(flag -> flag.getKey() + "=" + flag.getValue()).toList();
  }
}
