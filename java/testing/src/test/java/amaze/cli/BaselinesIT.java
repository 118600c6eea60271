package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.cli.connect.JdbcHost;
import amaze.spi.EventListener;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The published heuristics, with the real planner. Most run in this JVM, which saves its start. */
class BaselinesIT implements EventListener {
  private static final List<String> QUERIES =
      List.of(
          "SELECT 1 FROM orders WHERE customer_id = 7",
          "SELECT 1 FROM orders WHERE placed = '2020-02-02'",
          "SELECT 1 FROM orders WHERE id = 7",
          "SELECT 1 FROM skipped WHERE id = 7");
  private static final List<String> BOTH =
      List.of("public.orders (customer_id)", "public.orders (placed)");

  @AutoClose private static Client dba;
  private final List<String> messages = new ArrayList<>();

  @BeforeAll
  static void createTables() {
    dba =
        Client.withAmaze(
            Client.ORDERS,
            "CREATE TABLE skipped AS SELECT id FROM orders LIMIT 5000",
            "CREATE TABLE wide AS SELECT md5(id::text) AS body FROM skipped",
            "INSERT INTO wide SELECT string_agg(body, '') FROM wide",
            "CREATE TABLE log (id int) PARTITION BY RANGE (id)",
            "CREATE TABLE log_rest PARTITION OF log DEFAULT",
            "INSERT INTO log SELECT id FROM orders",
            "ANALYZE skipped, wide, log");
  }

  /** Built, each of the two takes under 500 kB. HypoPG gives each over 1 MB. */
  @ParameterizedTest
  @ValueSource(
      strings = {"extend", "db2advis", "autoadmin", "drop", "relaxation", "anytime", "mcts"})
  void countsTheBudgetInEitherSizes(String advisor) {
    assertThat(advice(advisor, "1500kB", null, QUERIES)).hasSize(1).isSubsetOf(BOTH);
    assertThat(advice(advisor, "1500kB", "amaze", QUERIES)).hasSameElementsAs(BOTH);

    assertThat(messages).allMatch(message -> message.contains("would save"));
    assertThat(dba.column("SELECT reason FROM amaze.run_indexes"))
        .allMatch(reason -> reason.startsWith("Replaces a scan"));
    assertThat(dba.column("SELECT concat(agent, model, ' ', action) FROM amaze.run_steps"))
        .allMatch(step -> step.startsWith("none "))
        .anyMatch(step -> step.startsWith("none " + advisor + " returns 2 indexes"));
  }

  @Test
  void leavesOutAColumnWithAValueThatIsTooWide() {
    assertThat(advice("extend", "1GB", null, List.of("SELECT 1 FROM wide WHERE body = 'x'")))
        .isEmpty();
  }

  @Test
  void doesNotTakeAPartitionedTableForEmpty() {
    List<String> query = List.of("SELECT 1 FROM log WHERE id = 7");

    assertThat(advice("extend", "500kB", null, query)).isEmpty();
    assertThat(advice("extend", "5MB", null, query)).containsExactly("public.log (id)");
  }

  /** Together the two are worth more than either, which the switch hides. */
  @Test
  void canIgnoreThatIndexesInteract() {
    String call =
        "'1GB', ARRAY['SELECT note FROM orders WHERE customer_id = 7 OR shop_id = 7'], options => '{%s}', advisor => '%s'";
    assertThat(dba.advice(call.formatted("", "drop"))).hasSize(2);
    assertThat(dba.advice(call.formatted("\"interaction\": false", "drop"))).isEmpty();
    assertThat(
            dba.error(
                    "SELECT amaze_recommend("
                        + call.formatted("\"interaction\": false", "amaze")
                        + ")")
                .getMessage())
        .contains("is for a heuristic");
  }

  @Test
  void saysWhyItAdvisesNothing() {
    assertThat(dba.advice("'8kB', ARRAY['" + QUERIES.get(0) + "'], advisor => 'Drop'")).isEmpty();
    assertThat(dba.messages()).anyMatch(message -> message.contains("because drop found none"));
  }

  @Override
  public void progress(String phase, int done, int total) {}

  @Override
  public void notice(String message, @Nullable String hint) {
    messages.add(message);
  }

  @Override
  public void warning(String message, @Nullable String hint) {
    messages.add(message);
  }

  private List<String> advice(
      String advisor, String budget, @Nullable String sizes, List<String> queries) {
    ObjectNode request = Json.object().put("command", "recommend");
    ObjectNode arguments = request.putObject("arguments");
    arguments.put("advisor", advisor).put("budget", budget).set("queries", Json.array(queries));
    ObjectNode options = arguments.putObject("options").put("sizes", sizes);
    options.putArray("skip_tables").add("skipped");
    if (dba.serverVersion() >= 18) {
      // A skip scan would serve both columns from one index.
      options.put("max_columns", 1);
    }
    return JdbcHost.execute(request, login -> connect(), this).rows().stream()
        .map(row -> row.path("ddl").asText().replaceFirst(".*? ON (.*);", "$1"))
        .toList();
  }

  private static Connection connect() {
    try {
      return Cluster.shared().connect(dba.database(), "postgres");
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
