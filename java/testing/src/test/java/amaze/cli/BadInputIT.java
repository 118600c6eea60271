package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.util.ServerErrorMessage;

@OnEveryHost
class BadInputIT {
  @AutoClose private static Client dba;

  @BeforeAll
  static void connect() {
    dba = Client.withAmaze(Client.ORDERS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          amaze_recommend('2 gigs')                                   | invalid budget "2 gigs"    | '2GB'
          amaze_recommend('-1GB')                                     | is negative                | '2GB'
          amaze_recommend(NULL)                                       | must not be NULL           | '2GB'
          amaze_recommend('1GB', advisor => 'magic')                  | unknown advisor "magic"    | amaze
          amaze_recommend('1GB', options => '{"tabels": []}')         | unknown option "tabels"    | skip_tables
          amaze_recommend('1GB', options => '[]')                     | must be a JSON object      | skip_tables
          amaze_recommend('1GB', options => '{"max_columns": "two"}') | invalid max_columns        | 1 to 8
          amaze_recommend('1GB', options => '{"sizes": "real"}')      | invalid sizes              | hypopg
          amaze_recommend('1GB', options => '{"sizes": "hypopg"}')    | cannot count its budget    | baseline
          amaze_recommend('1GB', options => '{"tables": ["nope"]}')   | "nope" does not exist      | Name a table
          amaze_recommend('1GB', max_indexes => -1)                   | invalid max_indexes -1     | from 0
          amaze_recommend('1GB', time_limit => '-5 s')                | invalid time_limit "-5 s"  | positive
          amaze_recommend('1GB', workload => 'monday')                | no saved workload "monday" | queries
          amaze_evaluate(ARRAY['DROP TABLE orders'])                  | not one CREATE INDEX       | CREATE INDEX ON
          amaze_evaluate(ARRAY['CREATE INDEX ON orders (nope)'])      | column "nope"              | quotes
          amaze_evaluate(NULL)                                        | no index to evaluate       | CREATE INDEX ON
          amaze_explain(999999)                                       | run 999999 does not exist  | member
          amaze_unused('{"min_age": "soon"}')                         | invalid min_age "soon"     | its unit
          amaze_workload_save(NULL)                                   | invalid workload name      | 1 to 200
          amaze_workload_add('w', 'DROP TABLE orders')                | is no query                | SELECT
          amaze_workload_add('w', 'TABLE orders', 0)                  | invalid calls 0            | from 1
          amaze_check('{"x": 1}')                                     | unknown option "x"         | no options
          """)
  void namesTheCauseAndGivesAHint(String call, String cause, String hint) {
    ServerErrorMessage error = dba.error("SELECT * FROM " + call);

    assertThat(error.getMessage()).contains(cause);
    assertThat(error.getHint()).contains(hint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LOCK TABLE orders                 | holds a lock on public.orders
          CREATE INDEX ON orders (shop_id)  | holds a lock on public.orders
          LOCK amaze.runs IN EXCLUSIVE MODE | holds a lock on amaze.runs
          CREATE TABLE fresh (id int)       | uses "fresh", which this transaction has created
          """)
  void asksForACommitWhereTheSidecarWouldWaitOrBeBlind(String statement, String cause) {
    dba.run("BEGIN", "SET LOCAL amaze.host = sidecar", statement);
    ServerErrorMessage error =
        dba.error("SELECT amaze_recommend('1GB', ARRAY['TABLE orders', 'TABLE fresh'])");
    dba.run("ROLLBACK");

    assertThat(error.getMessage()).contains(cause);
    assertThat(error.getHint()).startsWith("COMMIT first");
  }

  @Test
  void worksInATransactionThatIsNotInItsWay() {
    dba.run(
        "BEGIN",
        "UPDATE orders SET note = '' WHERE id = 1",
        "CREATE TABLE kept AS SELECT * FROM amaze_recommend('1GB', ARRAY['SELECT * FROM orders WHERE customer_id = 1', 'TABLE missing'])");

    assertThat(dba.column("SELECT index_name FROM kept"))
        .containsExactly("amaze_orders_customer_id");
    dba.run("ROLLBACK");
  }

  @Test
  void asksForACommitOfTheExtensionItself() {
    try (Client hasty = Client.ofEmptyDatabase(Cluster.shared())) {
      hasty.run("BEGIN", "CREATE EXTENSION amaze CASCADE");

      assertThat(hasty.error("SELECT amaze_recommend('1GB')").getHint()).startsWith("COMMIT first");
    }
  }
}
