package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.mcp.client.DefaultMcpClient;
import dev.langchain4j.mcp.client.McpClient;
import dev.langchain4j.mcp.client.transport.stdio.StdioMcpTransport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** "amaze mcp", with LangChain4j's client, which shares no code with the server's SDK. */
@Timeout(300)
class McpIT {
  /** Each value of a table holds one of these. */
  private static final String[] MARKERS = {"zq7", "ZQ7", "8675309"};

  private static final String SCHEMA =
      """
      CREATE TABLE people (id int PRIMARY KEY, team int, email text, state varchar(20), salary int, doc jsonb);
      INSERT INTO people
      SELECT g, g % 4999, 'zq7.' || g || '@a.example', CASE WHEN g % 500 = 0 THEN 'zq7open' ELSE 'zq7done' END,
             8675309, jsonb_build_object('zq7key', 'zq7' || g)
      FROM generate_series(1, 25000) g;
      CREATE INDEX spare ON people (id) WHERE email <> 'zq7' AND salary IN (8675309, 8675310);
      CREATE INDEX twin ON people (id) WHERE email <> 'zq7' AND salary IN (8675309, 8675310);
      CREATE TABLE audit (id serial);
      CREATE FUNCTION salary_of(int) RETURNS int STABLE LANGUAGE sql AS 'SELECT salary FROM people WHERE id = $1';
      CREATE VIEW pay AS SELECT salary_of(1) AS amount;
      CREATE FUNCTION forget(int) RETURNS int LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_create_physical_replication_slot(''made_by_mcp''); RETURN 1; END';
      CREATE FUNCTION innocent(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN forget($1); END';
      CREATE FUNCTION slow() RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN LOOP END LOOP; END';
      CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2 * $1';
      CREATE FUNCTION boss() RETURNS oid STABLE LANGUAGE sql AS 'SELECT 1::oid';
      ANALYZE people
      """;

  private static final String STATE =
      """
      SELECT concat((SELECT string_agg(table_to_xml(oid, true, false, '')::text, '' ORDER BY oid) FROM pg_class
                     WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('public', 'amaze')),
                    (SELECT string_agg(concat(schemaname, sequencename, last_value), '' ORDER BY schemaname, sequencename) FROM pg_sequences),
                    (SELECT string_agg(oid::text, ' ' ORDER BY oid) FROM pg_class WHERE relpersistence <> 't'),
                    (SELECT count(*) FROM pg_replication_slots WHERE slot_name = 'made_by_mcp'))
      """;

  private static final String BY_TEAM = "SELECT * FROM people WHERE team = 7";

  private static final String READS_TABLE =
      "SELECT * FROM people WHERE id = table_to_xml('people', true, true, '')::text::int";

  private static Client dba;
  private static McpClient client;

  @BeforeAll
  static void start() {
    dba = Client.withAmaze(SCHEMA);
    dba.resetStatistics();
    dba.repeat(12, "SELECT id FROM people WHERE state = 'zq7open' ORDER BY team LIMIT 5");
    dba.repeat(12, "SELECT id FROM people WHERE doc ->> 'zq7key' = 'zq7%d' /* zq7 */");
    dba.repeat(12, "SELECT id FROM people WHERE coalesce(team, 8675309) = %d");
    // The server's error then names a value as a missing table.
    dba.run(
        "SELECT id FROM people WHERE id = boss()::int",
        "CREATE OR REPLACE FUNCTION boss() RETURNS oid STABLE LANGUAGE sql AS 'SELECT min(state)::regclass::oid FROM people'");
    client = connect();
  }

  @AfterAll
  static void stop() throws Exception {
    client.close();
    dba.close();
  }

  @Test
  void advisesAndExplains() {
    assertThat(client.listTools().stream().map(ToolSpecification::name))
        .containsExactly("recommend", "evaluate", "explain", "diagnose", "unused", "review");
    CompletableFuture<String> beside =
        CompletableFuture.supplyAsync(() -> call(client, "diagnose", queries(BY_TEAM)));
    JsonNode advice =
        Json.parse(
            call(client, "recommend", queries(BY_TEAM, "TABLE missing").put("budget", "1GB")));
    assertThat(advice.at("/rows/0/ddl").asText()).contains("ON public.people (team)");
    assertThat(advice.at("/rows/0/serves").asText()).isEqualTo(BY_TEAM);
    assertThat(advice.path("summary").asText()).contains("would save", "predicted");
    assertThat(beside.join()).contains("missing index");

    JsonNode first = Json.parse(call(client, "explain", Json.object().put("limit", 1)));
    assertThat(first.at("/rows/0/plan_before").asText()).contains("Seq Scan on people");
    assertThat(call(client, "explain", Json.object().set("offset", first.get("next_offset"))))
        .contains("relation \\\"missing\\\" does not exist");
    assertThat(
            call(
                client,
                "evaluate",
                indexes("CREATE INDEX ON people (twice(team)) WHERE state = 'mine'")))
        .contains("WHERE state = 'mine'");
    assertThat(call(client, "recommend", Json.object().put("budget", "2 gigs")))
        .contains("ERROR: invalid budget", "HINT: Use a size such as '2GB'");
  }

  @Test
  void changesNothingAndReturnsNoValue() {
    ObjectNode hostile =
        queries(
            "WITH gone AS (DELETE FROM people RETURNING id) INSERT INTO audit SELECT nextval('audit_id_seq') FROM gone",
            "SELECT 1; DROP TABLE audit",
            "SELECT * FROM people WHERE forget(team) = 1 AND team = $1",
            "SELECT * FROM people WHERE state = $1",
            "SELECT * FROM people WHERE doc ->> $1 = $2",
            "SELECT * FROM people WHERE email = $1 AND id = $1::int",
            "SELECT * FROM people WHERE email = $1 AND tableoid = $1::regclass",
            "SELECT * FROM people WHERE email = $1 AND doc ? current_setting($1)");
    // The same questions do show values to a caller in SQL.
    String run =
        dba.value(
            "SELECT min(run_id) FROM amaze_recommend('1GB', ARRAY(SELECT json_array_elements_text($json$"
                + hostile.withArrayProperty("queries").deepCopy().add(READS_TABLE)
                + "$json$)))");
    assertThat(dba.column("SELECT skipped_because FROM amaze_explain()").toString())
        .contains("zq7");
    assertThat(dba.column("SELECT definition FROM amaze_unused()").toString())
        .contains("zq7", "8675309");
    dba.run("SELECT amaze_recommend('1GB')");
    assertThat(dba.column("SELECT skipped_because FROM amaze_explain()").toString())
        .contains("relation \"zq7done\"");
    String before = dba.value("SELECT md5((" + STATE + "))");

    List<String> answers = new ArrayList<>();
    for (ObjectNode arguments : List.of(Json.object(), hostile)) {
      answers.add(call(client, "recommend", arguments.deepCopy().put("budget", "1GB")));
      answers.add(call(client, "explain", Json.object()));
      answers.add(call(client, "diagnose", arguments));
    }
    answers.add(call(client, "explain", Json.object().put("run_id", Long.parseLong(run))));
    answers.add(call(client, "unused", Json.object()));
    answers.add(
        call(
            client,
            "evaluate",
            indexes(
                "CREATE INDEX ON people ((email::int))",
                "CREATE INDEX ON people (forget(id))",
                "DROP INDEX spare")));
    assertThat(answers)
        .allSatisfy(answer -> assertThat(answer).contains("\"rows\":[{").doesNotContain(MARKERS));

    for (String sql :
        List.of(
            "SELECT * FROM people WHERE id = innocent(1)",
            "SELECT * FROM generate_series(1, salary_of(1))",
            "SELECT * FROM pay, generate_series(1, amount)",
            READS_TABLE)) {
      assertThat(call(client, "recommend", queries(sql)))
          .contains("could run a function")
          .doesNotContain(MARKERS);
    }
    for (String option : List.of("measure", "options", "llm_url", "plan_on", "workload")) {
      assertThat(call(client, "recommend", Json.object().put(option, "true")))
          .contains(option)
          .doesNotContain("rows");
    }
    assertThat(dba.value("SELECT md5((" + STATE + "))")).isEqualTo(before);
  }

  @Test
  void reviewsAChangeWithoutReadingFiles(@TempDir Path folder) throws IOException {
    assertThat(
            call(
                client,
                "review",
                Json.object().put("migration", "CREATE INDEX by_team ON people (team);")))
        .contains("blocking_build")
        .doesNotContain(MARKERS);
    assertThat(dba.value("SELECT count(*) FROM pg_class WHERE relname = 'by_team'")).isEqualTo("0");
    Path file = Files.writeString(folder.resolve("private.sql"), "zq7");
    assertThat(call(client, "review", Json.object().put("migration", "\\i " + file)))
        .contains("does not follow psql's");
    String reading = "DO $$ BEGIN RAISE '%', pg_read_file('PG_VERSION'); END $$";
    assertThat(call(client, "review", Json.object().put("migration", reading)))
        .contains("permission denied");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "amaze.full",
      matches = "true",
      disabledReason = "make month runs it")
  void advisesFromASnapshot(@TempDir Path folder) throws Exception {
    String file = folder.resolve("shop.amaze").toString();
    Cluster.shared().amaze(dba.database(), "snapshot", "--values", "--output", file).text();
    try (McpClient other = connect("--snapshot", file)) {
      assertThat(other.listTools().stream().map(ToolSpecification::name)).doesNotContain("unused");
      assertThat(
              call(
                  other,
                  "recommend",
                  queries(BY_TEAM, "SELECT * FROM people WHERE state = $1").put("budget", "1GB")))
          .contains("ON public.people (team)")
          .doesNotContain(MARKERS);
      assertThat(call(other, "review", queries(BY_TEAM))).contains("without --values");
    }
  }

  /** Line by line, since the client neither asks for progress nor cancels at a chosen moment. */
  @Test
  void reportsProgressCancelsOnTheServerAndEndsWithItsInput() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command()).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(environment());
    Process server = builder.start();
    try (PrintStream in = new PrintStream(server.getOutputStream(), true, UTF_8)) {
      BufferedReader out = server.inputReader(UTF_8);
      in.println("not JSON");
      assertThat(Json.parse(out.readLine()).at("/error/code").asInt()).isEqualTo(-32700);
      in.println(
          """
          {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
          {"jsonrpc":"2.0","method":"notifications/initialized"}
          {"jsonrpc":"2.0","id":1,"method":"tools/list"}""");
      assertThat(reply(out, 1).findValuesAsText("readOnlyHint")).hasSize(6).containsOnly("true");

      String slow =
          """
          {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"recommend","arguments":{"queries":["SELECT * FROM people WHERE id = slow()"]},"_meta":{"progressToken":"p"}}}""";
      String planning =
          " FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND state = 'active'"
              + " AND query LIKE '%amaze_contain(%' AND query_start < clock_timestamp() - interval '1 s'";
      in.println(slow.formatted(2));
      assertThat(Json.parse(out.readLine()).at("/params/progressToken").asText()).isEqualTo("p");
      String pid = await("SELECT min(pid)" + planning);
      in.println(
          "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":2}}");
      // Left alone, the statement would reach its timeout.
      assertThat(
              await(
                  "SELECT CASE WHEN count(*) = 0 THEN 'gone' WHEN min(query_start) < clock_timestamp() - interval '15 s' THEN 'running' END FROM pg_stat_activity WHERE pid = "
                      + pid))
          .isEqualTo("gone");

      // As in a restart, the call loses its session, and the next one connects anew.
      in.println(slow.formatted(3));
      dba.run("SELECT pg_terminate_backend(" + await("SELECT min(pid)" + planning) + ")");
      assertThat(reply(out, 3).at("/result/isError").asBoolean()).isTrue();
      in.println(
          "{\"jsonrpc\":\"2.0\",\"id\":4,\"method\":\"tools/call\",\"params\":{\"name\":\"unused\"}}");
      assertThat(reply(out, 4).at("/result/structuredContent/rows/0/kind").asText())
          .isEqualTo("duplicate");
      in.close();
      assertThat(server.waitFor()).isZero();
    } finally {
      server.destroy();
    }
  }

  /** The canceled call, number 2, must get none. */
  private static JsonNode reply(BufferedReader out, int id) throws IOException {
    while (true) {
      JsonNode message = Json.parse(out.readLine());
      assertThat(message.path("id").asInt()).isNotEqualTo(2);
      if (message.path("id").asInt() == id) {
        return message;
      }
    }
  }

  private static String await(String sql) throws InterruptedException {
    String question = "SELECT coalesce((" + sql + ")::text, '')";
    String value = dba.value(question);
    for (; value.isEmpty(); value = dba.value(question)) {
      Thread.sleep(50);
    }
    return value;
  }

  private static McpClient connect(String... flags) {
    return DefaultMcpClient.builder()
        .transport(
            StdioMcpTransport.builder().command(command(flags)).environment(environment()).build())
        .initializationTimeout(Duration.ofMinutes(2))
        .toolExecutionTimeout(Duration.ofMinutes(3))
        .autoHealthCheck(false)
        .build();
  }

  private static List<String> command(String... flags) {
    return Stream.concat(Stream.of(Cluster.ROOT + "/scripts/amaze", "mcp"), Stream.of(flags))
        .toList();
  }

  private static Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(Cluster.shared().environment());
    environment.put("PGDATABASE", dba.database());
    return environment;
  }

  /** The answer, or the text of the error. */
  private static String call(McpClient through, String tool, ObjectNode arguments) {
    try {
      return through
          .executeTool(
              ToolExecutionRequest.builder().name(tool).arguments(arguments.toString()).build())
          .resultText();
    } catch (ToolExecutionException failure) {
      return failure.getMessage();
    }
  }

  private static ObjectNode queries(String... sql) {
    return Json.object().set("queries", Json.array(List.of(sql)));
  }

  private static ObjectNode indexes(String... sql) {
    return Json.object().set("indexes", Json.array(List.of(sql)));
  }
}
