package amaze.cli;

import static amaze.cli.ScriptedModel.choosing;
import static amaze.cli.ScriptedModel.picking;
import static amaze.cli.ScriptedModel.saying;
import static amaze.cli.ScriptedModel.sensible;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.cli.ScriptedModel.Question;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The agents with an LLM, over real HTTP. A script proves the protocol and the guards, never
 * quality.
 */
@OnEveryHost
class ModelIT {
  private static final List<String> BEST =
      List.of("public.orders (customer_id)", "public.orders (shop_id, placed)");

  @AutoClose private static Client dba;

  private List<Question> questions;
  private List<String> warnings;
  private List<String> messages;

  @BeforeAll
  static void runWorkload() {
    dba = Client.withAmaze(Client.ORDERS);
    dba.repeat(20, "SELECT * FROM orders WHERE customer_id = %d");
    dba.repeat(20, "SELECT * FROM orders WHERE shop_id = %d ORDER BY placed LIMIT 3");
  }

  @AfterEach
  void forgetSettings() {
    dba.run("RESET ALL");
  }

  @Test
  void aGoodConversationPassesThroughAllFiveAgents() throws IOException {
    Iterator<String> plan =
        List.of("Selection", "Selection", "Combination", "Revision", "Stop").iterator();
    Iterator<String> columns =
        List.of("(customer_id)", "(shop_id)", "(shop_id, placed)").iterator();

    List<String> advice =
        advise(
            "'2GB'",
            question ->
                switch (question.agent()) {
                  case "planning" ->
                      saying(
                          "<think>{hm}</think>```json\n{\"action\": \"" + plan.next() + "\"}\n```");
                  case "selection", "combination" -> picking(question.idOf(columns.next()));
                  default -> sensible(question);
                });

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings).isEmpty();
    assertThat(
            dba.column(
                "SELECT step || ' ' || agent || ': ' || action FROM amaze_steps() WHERE mind = 'llm' AND agent <> 'reflection'"))
        .containsExactly(
            "1 planning: Selection",
            "1 selection: added public.orders (customer_id)",
            "2 planning: Selection",
            "2 selection: added public.orders (shop_id)",
            "3 planning: Combination",
            "3 combination: added public.orders (shop_id, placed) by rule K1 sort order, in place of public.orders (shop_id)",
            "4 planning: Revision",
            "4 revision: kept every index",
            "5 planning: Stop");
    assertThat(dba.value("SELECT sum(input_tokens) FROM amaze_steps() WHERE model = 'scripted'"))
        .isEqualTo(Integer.toString(13 * ScriptedModel.INPUT_TOKENS));
    assertThat(questions)
        .hasSize(13)
        .allMatch(question -> question.request().getTarget().equals("/v1/chat/completions"));
  }

  @Test
  void anInventedColumnIsNotTaken() throws IOException {
    List<String> advice =
        advise(
            "'2GB'",
            question ->
                question.agent().equals("selection")
                    ? picking("orders.made_up); DROP TABLE orders; --")
                    : sensible(question));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings)
        .isNotEmpty()
        .allMatch(
            warning -> warning.contains("selection agent") && warning.contains("not a candidate"));
    assertThat(
            dba.column(
                "SELECT mind || ' ' || (correction IS NULL) FROM amaze_steps() WHERE step = 1 AND agent = 'selection'"))
        .containsExactly("llm false", "built-in true");
    assertThat(dba.rows("SELECT * FROM amaze_steps()").toString()).doesNotContain("made_up");
  }

  @Test
  void anIndexOverBudgetIsNotTaken() throws IOException {
    String queries =
        ", ARRAY['SELECT * FROM orders WHERE customer_id = 1', 'SELECT * FROM orders WHERE placed = ''2020-02-02''']";
    AtomicReference<String> large = new AtomicReference<>();
    advise(
        "'2GB'" + queries,
        question -> {
          if (question.agent().equals("selection") && large.get() == null) {
            large.set(question.idOf("(customer_id)"));
          }
          return sensible(question);
        });

    List<String> advice =
        advise(
            "'420kB'" + queries,
            question ->
                question.agent().equals("selection") ? picking(large.get()) : sensible(question));

    assertThat(advice).containsExactly("public.orders (placed)");
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("it chose public.orders (customer_id), but it does not fit the budget of 420 kB");
  }

  @Test
  void anInvalidActionIsNotTaken() throws IOException {
    List<String> advice =
        advise(
            "'2GB'",
            question ->
                question.agent().equals("planning")
                    ? choosing("action", "Vacuum")
                    : sensible(question));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings)
        .isNotEmpty()
        .allMatch(warning -> warning.contains("its answer is not an action"));
  }

  @Test
  void endlessRevisionEnds() throws IOException {
    List<String> advice =
        advise(
            "'2GB'",
            question ->
                question.agent().equals("planning")
                    ? choosing("action", "Revision")
                    : sensible(question));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings)
        .isNotEmpty()
        .allMatch(warning -> warning.contains("Revision, which has nothing left to do"));
    assertThat(questions).hasSizeLessThanOrEqualTo(30);
  }

  @Test
  void whatRevisionRemovesStaysRemoved() throws IOException {
    Iterator<String> plan = List.of("Selection", "Revision", "Stop").iterator();

    List<String> advice =
        advise(
            "'2GB'",
            question ->
                switch (question.agent()) {
                  case "planning" -> choosing("action", plan.next());
                  case "selection" -> picking(question.idOf("(customer_id)"));
                  case "revision" ->
                      saying("{\"remove\": [\"" + question.choices().get(0) + "\"]}");
                  default -> sensible(question);
                });

    assertThat(advice).containsExactly("public.orders (shop_id, placed)");
    assertThat(messages).anyMatch(message -> message.contains("of the built-in policy's saving"));
  }

  @Test
  void aMuchWorseSetGivesWayToTheBuiltInOne() throws IOException {
    dba.run("CREATE TABLE copy AS SELECT * FROM orders ORDER BY md5(id::text)", "ANALYZE copy");
    String queries =
        "SELECT * FROM copy WHERE id = 1;".repeat(3)
            + "SELECT * FROM copy WHERE customer_id = 1; SELECT * FROM copy WHERE placed = '2020-02-02';"
                .repeat(2);

    // The index on id fills the budget, and neither of the others alone is worth more.
    List<String> advice =
        advise(
            "'1200kB', ARRAY[$$" + queries + "$$]",
            question ->
                question.agent().equals("selection")
                    ? picking(question.idOf("(id)"))
                    : sensible(question));

    assertThat(advice)
        .containsExactlyInAnyOrder("public.copy (customer_id)", "public.copy (placed)");
    assertThat(warnings).isEmpty();
    assertThat(messages.get(0)).contains("so the built-in policy's are returned");
  }

  @Test
  void aModelThatStopsAtOnceCostsNothing() throws IOException {
    assertThat(advise("'2GB'", question -> choosing("action", "Stop")))
        .containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(dba.column("SELECT DISTINCT mind FROM amaze_steps() WHERE action LIKE 'added%'"))
        .containsExactly("built-in");
  }

  @Test
  void brokenJsonCostsAWarningEachUntilTheModelIsGivenUp() throws IOException {
    assertThat(advise("'2GB'", question -> saying("{\"action\": \"Sel")))
        .containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings)
        .hasSize(5)
        .allMatch(warning -> warning.contains("not a JSON object"))
        .last()
        .asString()
        .contains("all the rest");
  }

  @Test
  void aTimeoutCostsAWarning() throws IOException {
    dba.run("SET amaze.llm_timeout = '300ms'");

    List<String> advice =
        advise(
            "'2GB'",
            question -> sensible(question).newBuilder().headersDelay(2, TimeUnit.SECONDS).build());

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings)
        .hasSize(2)
        .allMatch(warning -> warning.contains("did not answer within 300 ms"));
  }

  @Test
  void aModelThatIsDownCostsAWarning() throws IOException {
    try (ScriptedModel model = new ScriptedModel(ScriptedModel::sensible)) {
      dba.run("SET amaze.llm_url = '" + model.url() + "'");
    }

    assertThat(dba.advice("'2GB'")).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(dba.messages().get(0)).startsWith("WARNING").contains("could not be reached");
  }

  @Test
  void oneAnswerMayNameSeveralAndOnlyTheBadOnesAreLeftOut() throws IOException {
    List<String> advice =
        advise(
            "'2GB', options => '{\"one_call\": true, \"fill\": false}'",
            question ->
                picking(
                    question.idOf("(shop_id, placed)"),
                    question.idOf("(shop_id)"),
                    question.idOf("(customer_id)")));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(questions).hasSize(1);
    assertThat(dba.value("SELECT correction FROM amaze_steps()"))
        .contains("(shop_id), but it duplicates");
  }

  @Test
  void withoutFillAndSafetyNetTheModelStandsAlone() throws IOException {
    String options = "'2GB', options => '{\"fill\": false, \"safety_net\": %s}'";

    assertThat(advise(options.formatted(false), question -> choosing("action", "Stop"))).isEmpty();
    assertThat(advise(options.formatted(true), question -> choosing("action", "Stop")))
        .containsExactlyInAnyOrderElementsOf(BEST);
  }

  @Test
  void theCapOnTokensEndsTheModelsWork() throws IOException {
    dba.run("SET amaze.llm_max_tokens = 100");

    assertThat(advise("'2GB'", ScriptedModel::sensible)).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(questions).isEmpty();
    assertThat(warnings).singleElement().asString().contains("Raise amaze.llm_max_tokens");
  }

  private List<String> advise(String arguments, Function<Question, MockResponse> script)
      throws IOException {
    try (ScriptedModel model = new ScriptedModel(script)) {
      dba.run("SET amaze.llm_url = '" + model.url() + "'; SET amaze.llm_model = 'scripted'");
      List<String> advice = dba.advice(arguments);
      messages = dba.messages();
      warnings = messages.stream().filter(message -> message.startsWith("WARNING")).toList();
      questions = model.questions();
      return advice;
    }
  }
}
