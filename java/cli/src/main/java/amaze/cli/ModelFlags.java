package amaze.cli;

import amaze.text.Durations;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import picocli.CommandLine.Option;

/** The flags that stand for the extension's amaze.llm_* settings. */
final class ModelFlags {
  @Option(
      names = "--llm-url",
      paramLabel = "URL",
      description = "Base URL of an OpenAI-compatible API. Without it, the built-in mind advises.")
  private String url = "";

  @Option(names = "--llm-model", paramLabel = "NAME", description = "The model.")
  private String model = "";

  @Option(
      names = "--llm-provider",
      paramLabel = "NAME",
      description = "The API that the URL speaks (default: openai).")
  private String provider = "openai";

  @Option(
      names = "--llm-api-key-file",
      paramLabel = "FILE",
      description = "A file that holds the key.")
  private File keyFile = new File("");

  @Option(names = "--llm-send-values", description = "Let the model see values from tables.")
  private boolean sendValues;

  @Option(
      names = "--llm-timeout",
      paramLabel = "TIME",
      description = "How long one reply may take (default: 30s).")
  private String timeout = "30s";

  void describe(ObjectNode request) {
    request
        .putObject("llm")
        .put("url", url)
        .put("model", model)
        .put("provider", provider)
        .put("api_key_file", keyFile.getPath())
        .put("send_values", sendValues)
        .put("timeout_ms", Durations.parse("--llm-timeout", timeout).toMillis());
  }
}
