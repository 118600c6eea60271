package amaze.lab;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.cost.Operation;
import amaze.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The built jar, on a small database. */
class CollectIT {
  @TempDir Path folder;

  @AfterEach
  void deleteCluster() throws Exception {
    collect("--delete-cluster");
  }

  @Test
  void measuresARoundOnce() throws Exception {
    collect("--plans=1");
    String rounds = Files.readString(folder.resolve("rounds.jsonl"));
    collect("--plans=1");

    assertThat(folder.resolve("rounds.jsonl")).hasContent(rounds);
    Measurements measurements = new Measurements();
    new CommandLine(measurements).parseArgs("--measurements", folder.resolve("all.gz").toString());
    assertThat(Query.outcomes(measurements.queries()))
        .anyMatch(outcome -> outcome.ratio() < 0.5 && outcome.promised() < 0.5);
  }

  @Test
  void fitsPricesAndScoresEachDatabaseWithoutIt() throws Exception {
    Path prices = folder.resolve("prices.json");
    String report =
        new Lab(folder).run("prices", "--sites=shop,fleet", "--plans=1", "--out=" + prices);

    assertThat(report)
        .contains("| shop |", "| fleet |", "| The planner's cost |", "| SampledJoin |");
    assertThat(Json.parse(Files.readString(prices))).hasSize(Operation.values().length);
  }

  private void collect(String flag) throws Exception {
    new Lab(folder)
        .run("collect", "--sites=shop", "--measurements=" + folder.resolve("all.gz"), flag);
  }
}
