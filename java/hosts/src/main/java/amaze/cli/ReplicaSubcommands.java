package amaze.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** amaze replica, and the arguments of its subcommands. */
@Command(
    name = "replica",
    description = "The replicas whose statements and index scans count.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {"  amaze replica add east 'host=db-east' shop", "  amaze replica list shop"},
    subcommands = {
      ReplicaSubcommands.Add.class,
      ReplicaSubcommands.Drop.class,
      ReplicaSubcommands.ListAll.class
    })
final class ReplicaSubcommands {
  private ReplicaSubcommands() {}

  /** A subcommand that changes one replica. */
  abstract static class OfReplica extends Subcommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The replica's name.")
    private String name = "";

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      arguments.put("name", name);
    }
  }

  @Command(
      name = "add",
      description = "Register a replica.",
      footer = {
        "  amaze replica add east 'host=db-east passfile=/etc/amaze/pgpass' shop",
        "  amaze replica add west service=shop-west shop"
      })
  static final class Add extends OfReplica {
    @Parameters(
        index = "1",
        paramLabel = "CONNINFO",
        description = "How to reach the replica, without a password.")
    private String conninfo = "";

    @Override
    void describe(ObjectNode request, ObjectNode arguments) {
      super.describe(request, arguments.put("conninfo", conninfo));
    }
  }

  @Command(
      name = "drop",
      description = "Remove a registered replica.",
      footer = {"  amaze replica drop east shop"})
  static final class Drop extends OfReplica {}

  @Command(
      name = "list",
      description = "The registered replicas, each with its state.",
      footer = {"  amaze replica list shop"})
  static final class ListAll extends Subcommand {}
}
