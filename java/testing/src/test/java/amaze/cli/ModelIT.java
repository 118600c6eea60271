package amaze.cli;

import static amaze.cli.ScriptedModel.changing;
import static amaze.cli.ScriptedModel.choosing;
import static amaze.cli.ScriptedModel.once;
import static amaze.cli.ScriptedModel.picking;
import static amaze.cli.ScriptedModel.saying;
import static amaze.cli.ScriptedModel.sensible;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.cli.ScriptedModel.Question;
import amaze.llm.TokenCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The agents with an LLM, over real HTTP. A script proves the protocol and the guards, never
 * quality.
 */
@OnEveryHost
class ModelIT {
  private static final List<String> BEST =
      List.of("public.orders (customer_id)", "public.orders (shop_id, placed)");

  private static final String GIVEN =
      ", ARRAY['SELECT * FROM orders WHERE customer_id = 1', 'SELECT * FROM orders WHERE shop_id = 1 ORDER BY placed LIMIT 3']";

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
  void underThePapersMethodAGoodConversationPassesThroughAllFiveAgents() throws IOException {
    Iterator<String> plan =
        List.of("Selection", "Selection", "Combination", "Revision", "Stop").iterator();
    Iterator<String> columns =
        List.of("(customer_id)", "(shop_id)", "(shop_id, placed)").iterator();

    List<String> advice =
        advise(
            "'2GB', options => '{\"paper\": true, \"fill\": false, \"safety_net\": false}'",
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
                "SELECT agent || ': ' || action FROM amaze_steps() WHERE mind = 'llm' AND agent <> 'reflection'"))
        .containsExactly(
            "planning: Selection",
            "selection: added public.orders (customer_id)",
            "planning: Selection",
            "selection: added public.orders (shop_id)",
            "planning: Combination",
            "combination: added public.orders (shop_id, placed); removed public.orders (shop_id)",
            "planning: Revision",
            "revision: kept every index",
            "planning: Stop");
    assertThat(dba.value("SELECT sum(input_tokens) FROM amaze_steps() WHERE model = 'scripted'"))
        .isEqualTo(Integer.toString(13 * ScriptedModel.INPUT_TOKENS));
    assertThat(questions)
        .hasSize(13)
        .allMatch(question -> question.request().getTarget().equals("/v1/chat/completions"))
        .noneMatch(question -> question.situation().contains("SELECT"));
  }

  @Test
  void withoutAModelTheStepsAreTheSearchs() {
    dba.advice("'2GB', max_indexes => 1");

    assertThat(dba.column("SELECT DISTINCT agent || ' ' || mind FROM amaze_steps()"))
        .containsExactly("search built-in");
    assertThat(dba.column("SELECT action FROM amaze_steps()"))
        .anyMatch(step -> step.startsWith("the best set within"))
        .anyMatch(step -> step.matches("added .* by rule .+"))
        .anyMatch(step -> step.matches("left out .* does not fit beside the others"));
  }

  @Test
  void aHostileModelChangesNothing() throws IOException {
    Iterator<String> plan =
        List.of("Revision", "Combination", "Revision", "Selection", "Stop").iterator();

    List<String> advice =
        advise(
            "'2GB'",
            question ->
                switch (question.agent()) {
                  case "planning" -> choosing("action", plan.next());
                  case "reflection" -> sensible(question);
                  default -> changing(List.of("orders (placed, id, shop_id)"), question.ids());
                });

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(dba.column("SELECT action FROM amaze_steps() WHERE agent = 'revision'").get(0))
        .contains("removed " + BEST.get(0), "removed " + BEST.get(1));
    assertThat(messages).anyMatch(message -> message.contains("built-in policy's are returned"));
  }

  @ParameterizedTest
  @CsvSource({"1, 2GB", "2, 1500kB"})
  void aRandomModelChangesNothing(int seed, String budget) throws IOException {
    String arguments = "'" + budget + "'" + GIVEN;
    List<String> builtIn = dba.advice(arguments);
    Random random = new Random(seed);
    List<String> columns = new ArrayList<>(List.of("id", "customer_id", "shop_id", "placed"));
    Supplier<String> index =
        () -> {
          Collections.shuffle(columns, random);
          return "orders (" + String.join(", ", columns.subList(0, 1 + random.nextInt(3))) + ")";
        };

    List<String> advice =
        advise(
            arguments,
            question ->
                switch (question.agent()) {
                  case "planning" -> choosing("action", question.choices().get(random.nextInt(2)));
                  case "reflection" -> sensible(question);
                  default ->
                      changing(
                          Stream.generate(index).limit(3).toList(),
                          question.ids().stream().filter(any -> random.nextBoolean()).toList());
                });

    assertThat(advice).isNotEmpty().containsExactlyInAnyOrderElementsOf(builtIn);
    assertThat(dba.column("SELECT action FROM amaze_steps() WHERE mind = 'llm'"))
        .anyMatch(action -> action.startsWith("added"));
  }

  @Test
  void aSetThatOnlyTiesDoesNotDisplaceTheBuiltInOne() throws IOException {
    List<String> advice =
        advise("'2GB'" + GIVEN, once(question -> picking("orders (customer_id, id)")));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(dba.value("SELECT action FROM amaze_steps() WHERE agent = 'combination'"))
        .startsWith("added public.orders (customer_id, id)");
  }

  @Test
  void nothingMakesRoomForAnIndexThatIsRefused() throws IOException {
    List<String> advice =
        advise(
            "'2GB'" + GIVEN + ", options => '{\"fill\": false, \"safety_net\": false}'",
            once(question -> changing(List.of("orders (id)"), BEST)));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(dba.value("SELECT correction FROM amaze_steps() WHERE agent = 'combination'"))
        .contains("an existing index covers it");
  }

  @Test
  void aProposalIsLookedUpAndNeverPassedOn() throws IOException {
    advise(
        "'900kB', options => '{\"fill\": false}'",
        once(
            question ->
                picking(
                    "orders (made_up); DROP TABLE orders; --",
                    "pg_authid (rolname)",
                    "orders ((made_up(id)))",
                    "orders (shop_id) WHERE status = 'made_up'",
                    "orders (id)",
                    "orders (shop_id, note)",
                    "orders (placed, id, shop_id, customer_id)",
                    "orders (shop_id, id) INCLUDE (placed, customer_id)",
                    "orders (placed) WHERE note IS NULL",
                    "",
                    "orders ()",
                    "orders (id,",
                    "orders (placed DESC NULLS) INCLUDE",
                    "orders (placed) WHERE",
                    "CREATE \"")));

    assertThat(dba.value("SELECT correction FROM amaze_steps() WHERE agent = 'combination'"))
        .contains(
            "entry 1 has a key that is no sortable column",
            "entry 2 names no table",
            "entry 3 has a key",
            "entry 4 has a condition",
            "entry 15 is not a candidate",
            "an existing index covers it",
            "it has a hazard",
            "may have 3 keys",
            "does not fit the limits",
            "no plan uses it");
    assertThat(dba.rows("SELECT * FROM amaze_steps()").toString()).doesNotContain("made_up");
    assertThat(questions.get(2).situation()).contains("Combination changed nothing; its entry 1");
  }

  /** No rule indexes a comparison of two columns, so the search has no candidate at all. */
  @Test
  void aModelIsAskedWithoutCandidatesAndNeedNotNameTheSchema() throws IOException {
    dba.run(
        "CREATE SCHEMA plant",
        "CREATE TABLE plant.meters AS SELECT g % 97 AS low, g % 89 AS high, repeat('m', 900) AS pad FROM generate_series(1, 20000) g",
        "VACUUM ANALYZE plant.meters");
    String arguments = "'2GB', ARRAY['SELECT count(*) FROM plant.meters WHERE low + 80 < high']";
    assertThat(dba.advice(arguments)).isEmpty();

    assertThat(advise(arguments, once(question -> picking("meters (low, high)"))))
        .containsExactly("plant.meters (low, high)");
  }

  /** No rule proposes a predicate that most rows pass, so the search has no index that fits. */
  @Test
  void aProposalThatIsClearlyBetterIsAdvised() throws IOException {
    dba.run(
        "CREATE TABLE notes AS SELECT g AS n, g % 5 < 3 AS open, g % 5 AS kind, repeat('n', 100) AS pad FROM generate_series(1, 29000) g ORDER BY hashint4(g)",
        "ANALYZE notes", "SET amaze.llm_hide_names = on");
    String arguments =
        "'480kB', ARRAY['SELECT * FROM notes WHERE n = 7 AND open', 'SELECT count(*) FROM notes WHERE kind = 1']";
    assertThat(dba.advice(arguments)).noneMatch(index -> index.contains("(n"));

    assertThat(
            advise(arguments, once(question -> picking("CREATE INDEX x ON t1 (C2) WHERE (c3);"))))
        .containsExactly("public.notes (n) WHERE open");
  }

  @Test
  void anInvalidActionIsNotTaken() throws IOException {
    assertThat(advise("'2GB'", question -> choosing("action", "Vacuum")))
        .containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(warnings)
        .isNotEmpty()
        .allMatch(warning -> warning.contains("its answer is not an action"));
  }

  @Test
  void anEndlessModelKeepsWithinThePapersTokens() throws IOException {
    advise(
        "'2GB'",
        question ->
            question.agent().equals("planning")
                ? choosing("action", "Revision")
                : sensible(question));

    assertThat(questions.stream().mapToInt(question -> TokenCount.of(question.situation())).sum())
        .isLessThan(16_000);
    assertThat(questions).hasSizeBetween(6, 29);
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
        .contains("not asked again");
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
            "'2GB', options => '{\"one_call\": true, \"paper\": true, \"fill\": false}'",
            question ->
                picking(
                    question.idOf("(shop_id, placed)"),
                    question.idOf("(shop_id)"),
                    question.idOf("(customer_id)")));

    assertThat(advice).containsExactlyInAnyOrderElementsOf(BEST);
    assertThat(questions).hasSize(1);
    assertThat(dba.value("SELECT correction FROM amaze_steps() WHERE mind = 'llm'"))
        .contains("(shop_id), but it duplicates");
  }

  @Test
  void withoutFillAndSafetyNetTheModelStandsAlone() throws IOException {
    String options = "'2GB', options => '{\"paper\": true, \"fill\": false, \"safety_net\": %s}'";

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
