package amaze.cli;

import amaze.command.Result;
import amaze.pipeline.AdvisorChoice;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of each subcommand. Each has the name of the SQL function's argument. */
final class Subcommands {
  private Subcommands() {}

  /** For the help and the shells' completion. */
  static final class AdvisorNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return AdvisorChoice.names().iterator();
    }
  }

  /** A subcommand that has an advisor choose indexes. */
  abstract static class OfAdvisor extends Subcommand {
    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();

    @Option(
        names = "--budget",
        required = true,
        paramLabel = "SIZE",
        description = "A size such as 2GB, or a share of the tables' size such as 10%%.")
    private String budget = "";

    @Mixin private WorkloadFlags workload = new WorkloadFlags();

    @Option(
        names = "--advisor",
        paramLabel = "NAME",
        completionCandidates = AdvisorNames.class,
        description = "The advisor: ${COMPLETION-CANDIDATES} (default: amaze).")
    private String advisor = "amaze";

    @Option(names = "--max-indexes", paramLabel = "N", description = "At most this many indexes.")
    private @Nullable Integer maxIndexes;

    @Option(
        names = "--time-limit",
        paramLabel = "TIME",
        description = "When to return the best answer so far (default: 5min).")
    private @Nullable String timeLimit;

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments
          .put("budget", budget)
          .put("advisor", advisor)
          .put("max_indexes", maxIndexes)
          .put("time_limit", timeLimit);
      workload.describe(arguments);
    }
  }

  @Command(
      name = "recommend",
      description = "The indexes that save the most time within a budget.",
      footer = {
        "  amaze recommend --budget 2GB shop",
        "  amaze recommend --budget 10%% --workload queries/ postgresql://dba@db/shop",
        "  amaze recommend --budget 2GB --format sql service=shop > indexes.sql",
        "  amaze recommend --budget 2GB --format rails --output db/migrate service=shop",
        "  amaze recommend --budget 2GB --options '{\"skip_tables\": [\"audit_log\"]}'"
      })
  static final class Recommend extends OfAdvisor {
    @Mixin MigrationFlags migration = new MigrationFlags();
    @Mixin SnapshotFlag snapshot = new SnapshotFlag();

    @Option(
        names = "--statistics",
        description = "End with the planner calls and a model's use, as JSON on standard error.")
    private boolean statistics;

    @Option(
        names = "--model-file",
        paramLabel = "FILE",
        description = "A regression indicator, in place of the stored or the shipped one.")
    private @Nullable File modelFile;

    @Option(
        names = "--all-databases",
        description = "For each database of the cluster, within one budget for all.")
    private boolean allDatabases;

    @Mixin private ModelFlags model = new ModelFlags();

    @Override
    boolean isForAllDatabases() {
      return allDatabases;
    }

    @Override
    boolean showsStatistics() {
      return statistics;
    }

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments.put("model_file", modelFile == null ? null : modelFile.getPath());
      super.describe(request, arguments);
      model.describe(request);
    }
  }

  @Command(
      name = "assess",
      description = "How much of the advice's saving survives when the statements drift.",
      footer = {
        "  amaze assess --budget 2GB shop",
        "  amaze assess --budget 10%% --workload queries/ --format json shop",
        "  amaze assess --budget 2GB --options '{\"drift\": \"value only\", \"epsilon\": 2}'"
      })
  static final class Assess extends OfAdvisor {}

  @Command(
      name = "evaluate",
      description = "What each of your own indexes would save.",
      footer = {
        "  amaze evaluate --indexes 'CREATE INDEX ON orders (customer_id)' shop",
        "  amaze evaluate --indexes \"$(cat indexes.sql)\" --workload report.sql shop"
      })
  static final class Evaluate extends Subcommand {
    @Mixin MigrationFlags migration = new MigrationFlags();
    @Mixin SnapshotFlag snapshot = new SnapshotFlag();

    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();

    @Option(
        names = "--indexes",
        required = true,
        paramLabel = "SQL",
        description = "CREATE INDEX or DROP INDEX statements. Can be repeated.")
    private List<String> indexes = new ArrayList<>();

    @Mixin private WorkloadFlags workload = new WorkloadFlags();

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments.set("indexes", Json.array(indexes));
      workload.describe(arguments);
    }
  }

  @Command(
      name = "candidates",
      description = "The columns that the workload filters, joins, groups or sorts by.",
      footer = {
        "  amaze candidates shop",
        "  amaze candidates --queries 'SELECT * FROM orders WHERE shop_id = 7' shop"
      })
  static final class Candidates extends Subcommand {
    @Mixin SnapshotFlag snapshot = new SnapshotFlag();

    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();

    @Mixin private WorkloadFlags workload = new WorkloadFlags();

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      workload.describe(arguments);
    }
  }

  @Command(
      name = "diagnose",
      description = "Why each expensive statement is so, with the evidence and a fix.",
      footer = {"  amaze diagnose shop", "  amaze diagnose --format sql shop > fixes.sql"})
  static final class Diagnose extends Subcommand {
    @Mixin MigrationFlags migration = new MigrationFlags();

    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();

    @Mixin private WorkloadFlags workload = new WorkloadFlags();

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      workload.describe(arguments);
    }
  }

  /** A subcommand that reads one run from the history. */
  abstract static class OfRun extends Subcommand {
    @Option(names = "--run-id", paramLabel = "ID", description = "The run (default: your latest).")
    private @Nullable Long runId;

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments.put("run_id", runId);
    }
  }

  @Command(
      name = "explain",
      description = "What a run found for each statement.",
      footer = {"  amaze explain shop", "  amaze explain --run-id 12 --format json shop"})
  static final class Explain extends OfRun {}

  @Command(
      name = "steps",
      description = "What each agent did at each step of a run.",
      footer = {"  amaze steps shop", "  amaze steps --run-id 12 shop"})
  static final class Steps extends OfRun {}

  @Command(
      name = "prompts",
      description = "What a language model was asked in a run, and what it answered.",
      footer = {"  amaze prompts --format json shop", "  amaze prompts --run-id 17 shop"})
  static final class Prompts extends OfRun {}

  @Command(
      name = "report",
      description = "A run and the tuning history, as one HTML page.",
      footer = {
        "  amaze report shop > report.html",
        "  amaze report --run-id 12 shop > report.html"
      })
  static final class Report extends OfRun {

    @Override
    String render(Format chosen, Result result) {
      return chosen == Format.JSON
          ? chosen.render(result)
          : result.rows().get(0).path("html").asText();
    }
  }

  @Command(
      name = "unused",
      description = "The indexes worth dropping, with the evidence.",
      footer = {
        "  amaze unused shop",
        "  amaze unused --options '{\"min_age\": \"400 days\"}' --format sql shop > drop.sql"
      })
  static final class Unused extends Subcommand {
    @Mixin MigrationFlags migration = new MigrationFlags();

    @Mixin ReplicaFlags replicas = new ReplicaFlags();
  }

  @Command(
      name = "redesign",
      description = "The steps to the best set of all secondary indexes.",
      footer = {
        "  amaze redesign shop",
        "  amaze redesign --budget 20GB --format sql shop > redesign.sql"
      })
  static final class Redesign extends Subcommand {
    @Mixin MigrationFlags migration = new MigrationFlags();

    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();

    @Option(
        names = "--budget",
        paramLabel = "SIZE",
        description = "For all secondary indexes together (default: what they take today).")
    private @Nullable String budget;

    @Mixin private WorkloadFlags workload = new WorkloadFlags();

    @Option(
        names = "--time-limit",
        paramLabel = "TIME",
        description = "When to return the best answer so far (default: 5min).")
    private @Nullable String timeLimit;

    @Option(
        names = "--statistics",
        description = "End with the planner calls, as JSON on standard error.")
    private boolean statistics;

    @Override
    boolean showsStatistics() {
      return statistics;
    }

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments.put("budget", budget).put("time_limit", timeLimit);
      workload.describe(arguments);
    }
  }

  @Command(
      name = "check",
      description = "Each prerequisite, with the fix for one that is missing.",
      footer = {
        "  amaze check shop",
        "  amaze check 'host=db.example.com dbname=shop sslmode=verify-full'",
        "  amaze check --llm-url http://127.0.0.1:8080/v1 --llm-model qwen3 shop"
      })
  static final class Check extends Subcommand {
    @Mixin ReplicaFlags replicas = new ReplicaFlags();

    @Mixin private ModelFlags model = new ModelFlags();

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      model.describe(request);
    }

    @Override
    int exitCode(Result result) {
      return result.rows().stream().allMatch(row -> row.path("ok").asBoolean()) ? 0 : Main.FAILED;
    }
  }

  @Command(
      name = "init",
      description = "Keep runs and saved workloads without the extension, or update their tables.",
      footer = {"  amaze init shop", "  amaze init postgresql://owner@db/shop"})
  static final class Init extends Subcommand {}

  @Command(
      name = "train",
      description = "Adapt the regression indicator to what verification has measured.",
      footer = {"  amaze train shop"})
  static final class Train extends Subcommand {}
}
