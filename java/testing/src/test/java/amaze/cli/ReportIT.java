package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** amaze_report, as a browser sees it. */
@OnEveryHost
class ReportIT {
  private static final String MARKUP =
      "</pre><img src=/leak onerror=alert(1)><script>fetch(`/leak`)</script>{}$0 Zo\u00eb";
  private static final String TABLE = "<img src=/leak>&amp;";

  /** Lays the page out in a frame as wide as a phone, and writes down what it finds there. */
  private static final String INSPECTOR =
      """
      <!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,"><output></output>
      <iframe src="/report" width="400" onload="
        const page = this.contentDocument, count = selector => page.querySelectorAll(selector).length;
        page.querySelectorAll('details').forEach(each => each.open = true);
        document.querySelector('output').textContent = encodeURIComponent(JSON.stringify({
          text: page.body.innerText, foreign: count('img, script, iframe, [onerror], [src]'),
          curve: page.querySelector('#curve .line').getBBox().height, plans: count('.plans pre'),
          bars: count('#nights svg .predicted'),
          overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth}))"></iframe>
      """;

  @Test
  void showsARunWithItsTextAsTextAndAsksForNothing(@TempDir Path profile) throws IOException {
    String browser =
        Outcome.of(
                List.of("sh", "-c", "command -v chromium-headless-shell || command -v chromium"),
                Map.of(),
                "")
            .out()
            .strip();
    assumeTrue(!browser.isEmpty(), "Chromium is not installed");
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server = serve(Map.of("/", INSPECTOR, "/report", page()), requests);
    try {
      String dom =
          Outcome.of(
                  List.of(
                      browser,
                      "--headless",
                      "--no-sandbox",
                      "--disable-gpu",
                      "--disable-background-networking",
                      "--no-proxy-server",
                      "--user-data-dir=" + profile,
                      "--dump-dom",
                      "http://127.0.0.1:" + server.getAddress().getPort() + "/"),
                  Map.of(),
                  "")
              .text();
      JsonNode seen =
          Json.parse(
              URLDecoder.decode(dom.replaceFirst("(?s).*<output>(.*)</output>.*", "$1"), UTF_8));
      assertThat(requests).containsExactly("/", "/report");
      assertThat(seen.path("foreign").asInt(-1)).isZero();
      assertThat(seen.path("overflow").asInt(-1)).isZero();
      assertThat(seen.path("curve").asDouble()).isGreaterThan(20);
      assertThat(seen.path("plans").asInt()).isEqualTo(2);
      assertThat(seen.path("bars").asInt()).isEqualTo(1);
      assertThat(seen.path("text").asText())
          .contains(
              MARKUP,
              "1 index is built, to save",
              "predicted from plans, with the statements as written",
              "Seq Scan on " + TABLE,
              "using amaze_",
              "would raise the saving",
              "risk of a slowdown",
              "by rule column",
              "The edits that hurt most",
              " becomes ",
              "\"missing\" does not exist",
              "not verified yet");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void hidesWhatOtherRolesHaveBuilt() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      String role = "reader_" + dba.database();
      dba.run(
          "CREATE ROLE " + role + " LOGIN",
          "GRANT SELECT ON orders TO " + role,
          "GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO " + role);
      String run = Builds.apply(dba, "secret_plan ON orders (shop_id)");
      assertThat(dba.value("SELECT amaze_report()")).contains("secret_plan");
      try (Client reader = dba.as(role)) {
        assertThat(reader.error("SELECT amaze_report(" + run + ")").getMessage())
            .contains("another role's");
        reader.run("SELECT amaze_recommend('1GB')");
        assertThat(reader.value("SELECT amaze_report()"))
            .contains("Build no index", "workload is empty")
            .doesNotContain("secret_plan");
      }
    }
  }

  @Test
  void showsWhatToDropAndWhatWaitsForApproval() {
    try (Client dba = Client.withAmaze(Client.ORDERS, "CREATE INDEX spare ON orders (placed)")) {
      dba.resetStatistics();
      dba.repeat(20, "SELECT * FROM orders WHERE note > 'x' ORDER BY note LIMIT 3");
      dba.run("CALL amaze_tune('1GB')", "SELECT amaze_evaluate(ARRAY['DROP INDEX spare'])");
      assertThat(dba.value("SELECT amaze_report()"))
          .containsSubsequence(
              "<h1>Dropping 1 index would",
              "1 index waits for your approval",
              "Indexes to drop",
              "CREATE INDEX CONCURRENTLY spare",
              "Held for your approval",
              "public.orders (note)",
              "Hazard entry_size",
              "CALL amaze_apply(1, ");
    }
  }

  private static String page() {
    String table = Quoting.name(TABLE);
    try (Client dba = Client.withAmaze(Client.ORDERS, "ALTER TABLE orders RENAME TO " + table)) {
      String queries =
          Stream.of(
                  "SELECT * FROM "
                      + table
                      + " WHERE customer_id = 7 AND note <> "
                      + Quoting.literal(MARKUP),
                  "SELECT * FROM "
                      + table
                      + " WHERE placed = '2020-02-02' AND note <> "
                      + Quoting.literal(MARKUP),
                  "TABLE missing")
              .map(Quoting::literal)
              .collect(joining(", "));
      String run =
          dba.value(
              "SELECT run_id FROM amaze_assess('700kB', ARRAY["
                  + queries
                  + "], options => '{\"drift\": \"shared table\"}')");
      dba.run("CALL amaze_apply(" + run + ")");
      return dba.value("SELECT amaze_report(" + run + ")");
    }
  }

  private static HttpServer serve(Map<String, String> pages, List<String> requests)
      throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().getPath());
          byte[] body = pages.getOrDefault(exchange.getRequestURI().getPath(), "?").getBytes(UTF_8);
          exchange.getResponseHeaders().set("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    return server;
  }
}
