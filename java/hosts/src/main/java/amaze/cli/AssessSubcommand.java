package amaze.cli;

import picocli.CommandLine.Command;

/** The flags of amaze assess. */
@Command(
    name = "assess",
    description = "How much of the advice's saving survives when the statements drift.",
    footer = {
      "  amaze assess --budget 2GB shop",
      "  amaze assess --budget 10%% --workload queries/ --format json shop",
      "  amaze assess --budget 2GB --options '{\"drift\": \"value only\", \"epsilon\": 2}'"
    })
final class AssessSubcommand extends Subcommands.OfAdvisor {
  AssessSubcommand() {
    super("assess");
  }
}
