package amaze.cli;

import amaze.spi.AmazeException;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** amaze workload, and the flags of its subcommands. */
@Command(
    name = "workload",
    description = "Workloads that outlive a statistics reset.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "  amaze workload save week shop",
      "  amaze workload list shop",
      "  amaze workload save --help"
    },
    subcommands = {
      WorkloadSubcommands.Save.class,
      WorkloadSubcommands.Add.class,
      WorkloadSubcommands.Drop.class,
      WorkloadSubcommands.ListAll.class
    })
final class WorkloadSubcommands {
  private WorkloadSubcommands() {}

  /** A subcommand that changes one workload. */
  abstract static class OfWorkload extends Subcommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The saved workload.")
    private String name = "";

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments.put("name", name);
    }
  }

  @Command(
      name = "save",
      description = "Add what pg_stat_statements has counted since the last save, or files.",
      footer = {
        "  amaze workload save week shop",
        "  amaze workload save week --from 'host=replica dbname=shop' shop",
        "  amaze workload save reports --workload queries/ shop"
      })
  static final class Save extends OfWorkload {
    @Option(
        names = "--from",
        paramLabel = "CONNECTION",
        description = "Read the pg_stat_statements of this server, which may be a replica.")
    private @Nullable String from;

    @Mixin private WorkloadFlags workload = new WorkloadFlags();

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      super.describe(request, arguments);
      workload.describe(arguments);
      if (arguments.hasNonNull("workload")) {
        throw AmazeException.invalid(
            "one saved workload cannot be saved in another",
            "To use several at once, name them all: amaze recommend --saved-workload one,two.");
      }
      if (from == null) {
        return;
      }
      if (arguments.has("queries") || arguments.has("statements")) {
        throw AmazeException.invalid(
            "--from does not go with --workload or --queries",
            "Save one and then the other, under the same name.");
      }
      arguments.set(
          "reading", execute(Json.object().put("command", "workload_read"), from).rows().get(0));
    }
  }

  @Command(
      name = "add",
      description = "Add a statement.",
      footer = {"  amaze workload add week --query 'SELECT * FROM t WHERE a = 7' --calls 50 shop"})
  static final class Add extends OfWorkload {
    @Option(names = "--query", required = true, paramLabel = "SQL", description = "The statement.")
    private String query = "";

    @Option(names = "--calls", paramLabel = "N", description = "How often it runs (default: 1).")
    private long calls = 1;

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      super.describe(request, arguments);
      arguments.put("query", query).put("calls", calls);
    }
  }

  @Command(
      name = "drop",
      description = "Remove a saved workload.",
      footer = {"  amaze workload drop week shop"})
  static final class Drop extends OfWorkload {}

  @Command(
      name = "list",
      description = "The saved workloads.",
      footer = {"  amaze workload list shop"})
  static final class ListAll extends Subcommand {}
}
