package amaze.cli;

import amaze.llm.LlmSettings;
import amaze.text.Durations;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import picocli.CommandLine.Option;

/** The flags that stand for the extension's amaze.llm_* settings. */
final class ModelFlags {
  @Option(
      names = "--llm-url",
      paramLabel = "URL",
      description = "Base URL of a model's API. Without it, no model is used.")
  private String url = "";

  @Option(names = "--llm-model", paramLabel = "NAME", description = "The model.")
  private String model = "";

  @Option(
      names = "--llm-provider",
      paramLabel = "NAME",
      description = "The URL's API: openai (the default), azure or anthropic.")
  private String provider = "openai";

  @Option(
      names = "--llm-api-key-file",
      paramLabel = "FILE",
      description = "A file that holds the key.")
  private File keyFile = new File("");

  @Option(
      names = "--llm-ca-file",
      paramLabel = "FILE",
      description = "The certificate authorities to trust, in place of Java's.")
  private File caFile = new File("");

  @Option(names = "--llm-proxy", paramLabel = "URL", description = "An HTTP proxy to go through.")
  private String proxy = "";

  @Option(names = "--llm-send-values", description = "Let the model see values from tables.")
  private boolean sendValues;

  @Option(
      names = "--llm-hide-names",
      description = "Give the model aliases for tables and columns.")
  private boolean hideNames;

  @Option(
      names = "--llm-timeout",
      paramLabel = "TIME",
      description = "How long one reply may take (default: 30s).")
  private String timeout = "30s";

  @Option(
      names = "--llm-context",
      paramLabel = "N",
      description = "The tokens of the model's context (default: 8192).")
  private int context = LlmSettings.USUAL_CONTEXT;

  @Option(
      names = "--llm-max-tokens",
      paramLabel = "N",
      description = "The most tokens that a run may spend (default: 200000).")
  private int maxTokens = LlmSettings.USUAL_MAX_TOKENS;

  void describe(ObjectNode request) {
    request
        .putObject("llm")
        .put("url", url)
        .put("model", model)
        .put("provider", provider)
        .put("api_key_file", keyFile.getPath())
        .put("ca_file", caFile.getPath())
        .put("proxy", proxy)
        .put("send_values", sendValues)
        .put("hide_names", hideNames)
        .put("timeout_ms", Durations.parse("--llm-timeout", timeout).toMillis())
        .put("context", context)
        .put("max_tokens", maxTokens);
  }
}
