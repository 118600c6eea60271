package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/** A real HTTP server that speaks OpenAI's chat completions, and answers from a script. */
final class ScriptedModel implements AutoCloseable {
  static final int INPUT_TOKENS = 100;

  /** One request, as the script sees it. */
  record Question(String agent, String situation, List<String> choices, RecordedRequest request) {
    /** Those of the chosen indexes, and then of the offers. */
    List<String> ids() {
      return Pattern.compile("(?m)^([im]\\d+)\\|")
          .matcher(situation)
          .results()
          .map(found -> found.group(1))
          .toList();
    }

    /** The id of the listed index that is on these columns. */
    String idOf(String columns) {
      Matcher line =
          Pattern.compile("(?m)^([im]\\d+)\\|\\S+ " + Pattern.quote(columns)).matcher(situation);
      assertThat(line.find()).as("%s in %s", columns, situation).isTrue();
      return line.group(1);
    }
  }

  private final MockWebServer server = new MockWebServer();
  private final List<Question> questions = new CopyOnWriteArrayList<>();

  ScriptedModel(Function<Question, MockResponse> script) throws IOException {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            Question question = read(request);
            questions.add(question);
            return script.apply(question);
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  String url() {
    return "http://127.0.0.1:" + server.getPort() + "/v1";
  }

  List<Question> questions() {
    return questions;
  }

  static MockResponse saying(String content) {
    ObjectNode body = Json.object();
    body.putArray("choices")
        .addObject()
        .put("finish_reason", "stop")
        .putObject("message")
        .put("content", content);
    body.putObject("usage").put("prompt_tokens", INPUT_TOKENS).put("completion_tokens", 7);
    return new MockResponse.Builder().body(body.toString()).build();
  }

  static MockResponse choosing(String member, String choice) {
    return saying(Json.object().put(member, choice).toString());
  }

  static MockResponse picking(String... ids) {
    return saying(Json.object().set("indexes", Json.array(List.of(ids))).toString());
  }

  static MockResponse changing(List<String> add, List<String> remove) {
    return saying(
        Json.object()
            .<ObjectNode>set("indexes", Json.array(add))
            .set("remove", Json.array(remove))
            .toString());
  }

  /** Takes one step of the combination agent, and stops. */
  static Function<Question, MockResponse> once(Function<Question, MockResponse> step) {
    return question ->
        switch (question.agent()) {
          case "planning" ->
              choosing(
                  "action", question.situation().contains("first:\nnone") ? "Combination" : "Stop");
          case "combination" -> step.apply(question);
          default -> sensible(question);
        };
  }

  static MockResponse sensible(Question question) {
    return saying(sensibleAnswer(question));
  }

  /** Each action once, the first offer, and nothing to remove. */
  static String sensibleAnswer(Question question) {
    String offers = question.situation().replaceFirst("(?s).*?(\nOffers |$)", "");
    return switch (question.agent()) {
      case "planning" ->
          "{\"action\": \"%s\"}"
              .formatted(
                  question.choices().stream()
                      .filter(
                          choice ->
                              !question
                                  .situation()
                                  .matches("(?s).*\n" + choice + " (took|changed).*"))
                      .findFirst()
                      .orElseThrow());
      case "revision" -> "{\"remove\": []}";
      case "reflection" -> "{\"suggestion\": \"S3\"}";
      default ->
          Json.object()
              .set(
                  "indexes",
                  Json.array(
                      question.ids().stream()
                          .filter(id -> offers.contains("\n" + id + "|"))
                          .limit(1)
                          .toList()))
              .toString();
    };
  }

  private static Question read(RecordedRequest request) {
    JsonNode body = Json.parse(request.getBody().utf8());
    return new Question(
        body.at("/messages/1/content")
            .asText()
            .replaceFirst("(?s).*You are the (\\w+) agent.*", "$1"),
        body.at("/messages/1/content").asText(),
        Json.texts(body.at("/response_format/json_schema/schema").findPath("enum")),
        request);
  }

  @Override
  public void close() {
    server.close();
  }
}
