package amaze.llm;

import java.util.Map;
import java.util.Set;
import okhttp3.HttpUrl;

/** Azure OpenAI: a resource's address, its v1 API, or one deployment's dated API. */
final class Azure extends OpenAi {
  /** The first with structured output that reasoning models accept too. */
  private static final String VERSION = "2024-12-01-preview";

  @Override
  public HttpUrl url(HttpUrl base) {
    HttpUrl url =
        super.url(
            base.encodedPath().equals("/") ? Provider.below(base, "openai/v1").build() : base);
    return url.pathSegments().contains("deployments") && url.queryParameter("api-version") == null
        ? url.newBuilder().addQueryParameter("api-version", VERSION).build()
        : url;
  }

  @Override
  public Map<String, String> headers(String key) {
    return key.isEmpty() ? Map.of() : Map.of("api-key", key);
  }

  @Override
  public Set<Quirk> quirks(HttpUrl url) {
    return Set.of(Quirk.OTHER_LIMIT, Quirk.NO_BOUNDS);
  }
}
