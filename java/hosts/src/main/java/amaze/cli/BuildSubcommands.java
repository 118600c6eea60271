package amaze.cli;

import amaze.command.Result;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the subcommands that change indexes. */
final class BuildSubcommands {
  private BuildSubcommands() {}

  /** Each outcome is printed when it happens, so only JSON repeats them at the end. */
  abstract static class Changing extends Subcommand {
    @Option(
        names = "--dry-run",
        order = 70,
        description = "Say what would be done, and change no index.")
    private boolean dryRun;

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      if (dryRun && arguments.get("options") instanceof ObjectNode options) {
        options.put("dry_run", true);
      }
    }

    @Override
    String render(Format chosen, Result result) {
      return chosen == Format.JSON ? chosen.render(result) : "";
    }
  }

  abstract static class OfRun extends Changing {
    @Option(names = "--run-id", required = true, paramLabel = "ID", description = "The run.")
    private long runId;

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      super.describe(request, arguments.put("run_id", runId));
    }
  }

  @Command(
      name = "apply",
      description = "Build the indexes of a run, without blocking writes.",
      footer = {
        "  amaze apply --run-id 12 shop",
        "  amaze apply --run-id 12 --options '{\"window\": \"2h\"}' shop"
      })
  static final class Apply extends OfRun {
    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();
  }

  @Command(
      name = "revert",
      description = "Drop the indexes that amaze built for a run.",
      footer = {"  amaze revert --run-id 12 shop", "  amaze revert --run-id 12 --dry-run shop"})
  static final class Revert extends OfRun {
    @Mixin ReplicaFlags replicas = new ReplicaFlags();
  }

  @Command(
      name = "verify",
      description = "Measure what amaze's indexes have done, and drop the harmful ones.",
      footer = {"  amaze verify shop", "  amaze verify --dry-run --format json shop"})
  static final class Verify extends Changing {
    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();
  }

  @Command(
      name = "tune",
      description = "One tuning run: verify, revert, recommend and apply.",
      footer = {
        "  amaze tune --budget 2GB --dry-run shop",
        "  amaze tune --budget 10%% --options '{\"window\": \"01:00-05:00\"}' shop"
      })
  static final class Tune extends Changing {
    @Mixin ReplicaFlags.WithPlanning replicas = new ReplicaFlags.WithPlanning();

    @Option(
        names = "--budget",
        required = true,
        paramLabel = "SIZE",
        description =
            "For all of amaze's indexes together: a size such as 2GB, or a share such as 10%%.")
    private String budget = "";

    @Option(
        names = "--time-limit",
        paramLabel = "TIME",
        description = "For the search (default: 5min).")
    private @Nullable String timeLimit;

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
    void describe(ObjectNode request, ObjectNode arguments) {
      super.describe(request, arguments.put("budget", budget));
      if (timeLimit != null && arguments.get("options") instanceof ObjectNode options) {
        options.put("time_limit", timeLimit);
      }
      model.describe(request);
    }
  }
}
