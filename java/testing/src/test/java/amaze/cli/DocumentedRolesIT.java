package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Roles with the rights that the docs give them and no others, where PUBLIC has none. */
class DocumentedRolesIT {
  private static final Pattern SQL_BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");

  @AutoClose private Client dba;

  @BeforeEach
  void lockDown() throws IOException {
    dba = Client.ofEmptyDatabase(Cluster.shared());
    run(
        "REVOKE ALL ON DATABASE shop FROM PUBLIC",
        "REVOKE ALL ON SCHEMA public FROM PUBLIC",
        "CREATE ROLE shop_owner LOGIN",
        "CREATE ROLE web LOGIN",
        "CREATE SCHEMA sales",
        "SET search_path = sales",
        Client.ORDERS,
        "ALTER TABLE orders OWNER TO shop_owner",
        "GRANT CONNECT ON DATABASE shop TO web",
        "GRANT USAGE ON SCHEMA sales TO web",
        "GRANT SELECT ON orders TO web");
    runDocumented("managed.md", ".*");
    dba.run(
        "SELECT extensions.pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = current_database()");
    try (Client web = dba.as(named("web"))) {
      web.repeat(20, "SELECT * FROM sales.orders WHERE customer_id = %d");
    }
  }

  @Test
  void theAdvisorAdvisesAndTheOwnerRunsATuningRun() {
    assertThat(as("advisor", "recommend", "--budget=1GB", "--format=sql").text())
        .contains("ON sales.orders (customer_id)");

    as("shop_owner", "init").text();
    run("REVOKE CREATE ON DATABASE shop FROM shop_owner");
    assertThat(as("shop_owner", "check").text()).contains("sees the statements of all roles");
    as("shop_owner", "tune", "--budget=1GB").text();

    assertThat(dba.column("SELECT indexdef FROM pg_indexes WHERE schemaname = 'sales'"))
        .anyMatch(definition -> definition.contains("btree (customer_id)"));
    assertThat(as("advisor", "check").text()).contains("can only advise", "runs are not kept");
  }

  @Test
  void checkGivesTheGrantThatIsMissing() {
    run("REVOKE ALL ON SCHEMA extensions, sales FROM shop_owner");

    Outcome check = as("shop_owner", "check");

    assertThat(check.exitCode()).isEqualTo(1);
    Pattern.compile("Run (GRANT .*)\\.")
        .matcher(check.out())
        .results()
        .forEach(fix -> dba.run(fix.group(1)));
    assertThat(as("shop_owner", "check").exitCode()).isZero();
  }

  @Test
  void theExtensionsRolesAdviseBuildAndMonitor() throws IOException {
    run(
        "CREATE EXTENSION amaze SCHEMA extensions",
        "CREATE ROLE analyst LOGIN",
        "CREATE ROLE monitor LOGIN",
        "GRANT CONNECT ON DATABASE shop TO analyst, monitor",
        "SET search_path = extensions");
    runDocumented("security.md", "GRANT .*");
    runDocumented("nightly.md", "GRANT .*");

    try (Client analyst = dba.as(named("analyst"));
        Client owner = dba.as(named("shop_owner"));
        Client monitor = dba.as(named("monitor"))) {
      assertThat(analyst.column("SELECT ddl FROM extensions.amaze_recommend('1GB')")).hasSize(1);
      owner.run("CALL extensions.amaze_tune('1GB')");
      assertThat(monitor.value("SELECT indexes FROM amaze.status")).isEqualTo("1");
    }
  }

  /** The expression is checked as the application's role, which may not use HypoPG's schema. */
  @Test
  void aSuperuserIsAdvisedAnExpressionIndex() {
    try (Client web = dba.as(named("web"))) {
      web.repeat(20, "SELECT * FROM sales.orders WHERE abs(shop_id) = %d");
    }

    assertThat(as("postgres", "recommend", "--budget=1GB", "--format=sql").text())
        .contains("abs(shop_id)");
  }

  private void runDocumented(String page, String wanted) throws IOException {
    List<String> statements =
        SQL_BLOCK
            .matcher(Files.readString(Cluster.ROOT.resolve("docs").resolve(page)))
            .results()
            .flatMap(block -> Script.statements(block.group(1)).stream())
            .filter(statement -> statement.strip().matches("(?s)" + wanted))
            .toList();
    assertThat(statements).as(page).isNotEmpty();
    statements.forEach(this::run);
  }

  private void run(String... statements) {
    for (String statement : statements) {
      dba.run(named(statement));
    }
  }

  /** Roles belong to the whole cluster, which other tests share. */
  private String named(String text) {
    return text.replaceAll("\\b(advisor|shop_owner|web|analyst|monitor)\\b", "$1_" + dba.database())
        .replaceAll("\\bshop\\b", dba.database());
  }

  private Outcome as(String role, String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.add("user=" + named(role));
    return Cluster.shared().amaze(dba.database(), all.toArray(String[]::new));
  }
}
