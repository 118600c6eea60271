package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.cli.connect.JdbcHost;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.plan.Plan;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.workload.DatabaseContext;
import amaze.workload.ExecutedPlans;
import amaze.workload.PlannedStatement;
import amaze.workload.ReplayedCall;
import amaze.workload.SqlTextSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What the stages hand on, and what they must not show. */
class PipelineIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = 7";

  /** The candidate search has ended in time, and the safe forms of its candidates are left out. */
  @Test
  void candidatesThatLackTheirSafeFormsAreMarkedAsCutShort() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      TuningProblem problem =
          JdbcHost.inSession(
              () -> PlannedTexts.connect(Cluster.shared(), dba.database(), "postgres"),
              session -> {
                Deadline deadline = Deadline.after(Duration.ofSeconds(6));
                Pipeline pipeline =
                    new Pipeline(
                        DatabaseContext.of(session),
                        deadline,
                        waitingAtTheTrigramNotice(deadline.share(0.9)));
                List<String> queries =
                    List.of(BY_CUSTOMER, "SELECT * FROM orders WHERE note LIKE '%abcdef%'");
                PlannedWorkload plans =
                    pipeline.plan(InputWorkload.of(SqlTextSource.of(queries, "postgres")));
                return pipeline.candidates(plans, new Bytes(1 << 30));
              });

      assertThat(problem.cutShort()).isTrue();
    }
  }

  /** No sample runs sign(), and the planner takes the two conditions for rare and independent. */
  @Test
  void theActualRowsOfATrialCorrectThePrediction() {
    String sql =
        "SELECT count(b.note) FROM orders a JOIN orders b ON b.id = a.id"
            + " WHERE sign(a.id) = 1 AND sign(a.customer_id) = 1";
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      Plan executed = Plan.parse(dba.value("EXPLAIN (ANALYZE, FORMAT JSON) " + sql));
      JdbcHost.inSession(
          () -> PlannedTexts.connect(Cluster.shared(), dba.database(), "postgres"),
          session -> {
            Pipeline pipeline =
                new Pipeline(
                    DatabaseContext.of(session),
                    Deadline.NEVER,
                    waitingAtTheTrigramNotice(Deadline.NEVER));
            InputWorkload input = InputWorkload.of(SqlTextSource.of(List.of(sql), "postgres"));
            PlannedStatement guessed = pipeline.plan(input).workload().planned().get(0);
            ExecutedPlans trials = new ExecutedPlans();
            trials.add(new ReplayedCall(guessed.actor(), guessed.sql(), 1), executed);

            PlannedStatement counted =
                pipeline.planByFamily(input, trials).workload().planned().get(0);

            assertThat(guessed.currentPlan().underestimate()).isLessThan(10);
            return assertThat(counted.currentPlan().underestimate()).isGreaterThan(100);
          });
    }
  }

  @Test
  void anErrorOnARowOfATableDoesNotQuoteThatRow() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.run("UPDATE orders SET note = 'secret'", "ANALYZE orders");

      dba.advice(
          "'1GB', ARRAY['"
              + BY_CUSTOMER.replace("*", "note::int")
              + "'], options => '{\"measure\": \"all\"}'");

      assertThat(dba.messages())
          .anyMatch(message -> message.contains("could not be measured: invalid input syntax"))
          .noneMatch(message -> message.contains("secret"));
    }
  }

  /** That notice is the last thing that the candidate search does. */
  private static EventListener waitingAtTheTrigramNotice(Deadline until) {
    return new EventListener() {
      @Override
      public void progress(String phase, int done, int total) {}

      @Override
      public void notice(String message, String hint) {
        while (message.contains("trigram") && !until.passed()) {
          LockSupport.parkNanos(until.remaining().toNanos());
        }
      }

      @Override
      public void warning(String message, String hint) {}
    };
  }
}
