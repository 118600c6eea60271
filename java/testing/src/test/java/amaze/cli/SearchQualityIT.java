package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The search against two published ones, whose sets amaze's own model then judges. */
class SearchQualityIT {
  /** The search gives up a little of the prediction for a safer or a simpler set. */
  private static final double POINTS_FOR_PREFERENCES = 1;

  @ParameterizedTest
  @CsvSource({"skewed, 25%", "transactional, 10%"})
  void neitherExtendNorDb2AdvisFindsASetThatPredictsMore(String database, String budget)
      throws IOException {
    Path folder = Cluster.ROOT.resolve("bench/databases").resolve(database);
    String queries =
        "ARRAY[" + Quoting.literal(Files.readString(folder.resolve("queries.sql"))) + "]";
    try (Client dba =
        Client.withAmaze(
            "SET bench.scale = 0.02",
            Files.readString(folder.resolve("load.sql")),
            "VACUUM ANALYZE")) {

      ToDoubleFunction<String> saving =
          advisor ->
              Double.parseDouble(
                  dba.value(
                      "SELECT coalesce(sum(saving_pct), 0) FROM amaze_recommend('%s', queries => %s, advisor => '%s', options => '{\"sizes\": \"amaze\"}')"
                          .formatted(budget, queries, advisor)));
      double own = saving.applyAsDouble("amaze");

      assertThat(own).isPositive();
      for (String peer : List.of("extend", "db2advis")) {
        assertThat(saving.applyAsDouble(peer))
            .as(peer)
            .isLessThanOrEqualTo(own + POINTS_FOR_PREFERENCES);
      }
    }
  }
}
